/// Why a parser gave no remark. The box keeps a result in registers.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    message: String,
    is_final: bool,
}

impl Error {
    pub(crate) fn new(message: String, is_final: bool) -> Self {
        Self(Box::new(Details { message, is_final }))
    }

    #[cold]
    pub(crate) fn fatal(message: impl ToString) -> Self {
        Self::new(message.to_string(), true)
    }

    /// Whether the rest of the input is lost. If not, the next read goes on with the next remark.
    pub fn is_final(&self) -> bool {
        self.0.is_final
    }
}
