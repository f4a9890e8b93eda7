/// Why a parser gave no remark.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub(crate) message: String,
    pub(crate) is_final: bool,
}

impl Error {
    pub(crate) fn fatal(message: impl ToString) -> Self {
        Self { message: message.to_string(), is_final: true }
    }

    /// Whether the rest of the input is lost. If not, the next read goes on with the next remark.
    pub fn is_final(&self) -> bool {
        self.is_final
    }
}
