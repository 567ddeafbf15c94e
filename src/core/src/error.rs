//! Why a call failed.

use std::fmt;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The classes of failure that clients tell apart, one for each `af_err`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    NoMemory,
    Driver,
    Runtime,
    InvalidArray,
    Argument,
    Size,
    Type,
    DifferentTypes,
    Batch,
    WrongDevice,
    NotSupported,
    NoDouble,
    NoDisplay,
    NoBackend,
    WrongBackend,
    Internal,
    /// The code that a client's callback returned.
    Callback(i32),
}

/// A kind and a message. Boxed, so that a `Result` stays in registers.
#[derive(Clone, Debug)]
pub struct Error(Box<(ErrorKind, String)>);

impl Error {
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new((kind, message.into())))
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.1)
    }
}

impl std::error::Error for Error {}

/// An [`Error`] of the named kind with a formatted message: `error!(Size, "dims is {shape}")`.
#[macro_export]
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::Error::new($crate::ErrorKind::$kind, format!($($message)+))
    };
}

/// Returns an [`error!`] unless the condition holds.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $($error:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error!($($error)+));
        }
    }};
}
