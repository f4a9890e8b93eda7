use crate::{Dialect, Error, Remark, Storage, bitstream, yaml};

#[derive(Clone, Copy, Debug)]
pub enum Format {
    Yaml(Dialect),
    Bitstream,
}

/// Reads remarks one at a time. The end of the input and a final error both repeat on every later read.
pub struct Parser<'a>(State<'a>);

enum State<'a> {
    Yaml(yaml::Reader<'a>),
    /// Creating a parser cannot fail, so the container is opened by the first read.
    Unopened {
        input: &'a [u8],
        storage: &'a Storage,
        use_scanner: bool,
    },
    Bitstream(bitstream::Reader<'a>),
    Failed(Error),
}

impl<'a> Parser<'a> {
    pub fn new(format: Format, input: &'a [u8], storage: &'a Storage) -> Self {
        Self(match format {
            Format::Yaml(dialect) => State::Yaml(yaml::Reader::new(input, dialect, storage)),
            Format::Bitstream => State::Unopened { input, storage, use_scanner: true },
        })
    }

    /// Leaves out the fast path for compilers' output, so that tests can hold it against the general one.
    pub fn without_scanner(self) -> Self {
        Self(match self.0 {
            State::Yaml(reader) => State::Yaml(reader.without_scanner()),
            State::Unopened { input, storage, .. } => State::Unopened { input, storage, use_scanner: false },
            State::Bitstream(reader) => State::Bitstream(reader.without_scanner()),
            failed @ State::Failed(_) => failed,
        })
    }

    /// Overwrites `remark` with the next one and answers true, or answers false at the end of the input.
    #[inline]
    pub fn read(&mut self, remark: &mut Remark<'a>) -> Result<bool, Error> {
        let outcome = match &mut self.0 {
            State::Yaml(reader) => reader.read(remark),
            State::Bitstream(reader) => reader.read(remark).map_err(Error::fatal),
            &mut State::Unopened { input, storage, use_scanner } => {
                self.open(input, storage, use_scanner);
                return self.read(remark);
            }
            State::Failed(error) => return Err(error.clone()),
        };
        outcome.inspect_err(|error| self.stop_if_final(error))
    }

    #[cold]
    #[inline(never)]
    fn open(&mut self, input: &'a [u8], storage: &'a Storage, use_scanner: bool) {
        self.0 = match bitstream::open(input, storage) {
            Ok(reader) => State::Bitstream(if use_scanner { reader } else { reader.without_scanner() }),
            Err(damage) => State::Failed(Error::fatal(damage)),
        };
    }

    #[cold]
    fn stop_if_final(&mut self, error: &Error) {
        if error.is_final() {
            self.0 = State::Failed(error.clone());
        }
    }
}
