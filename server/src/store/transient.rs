//! Failures of storage that pass, so that the same request is worth sending again.

use std::io;

use sqlx::Error;

/// A failure of storage that may pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum TransientError {
    #[error("the server's disk is full; try again once its operator has made room")]
    Full,
    #[error("the server's database is busy or out of reach; try again shortly")]
    Unavailable,
    #[error("another request changed the same thing; try again")]
    Overtaken,
}

impl TransientError {
    pub(crate) fn of(error: &Error) -> Option<Self> {
        match error {
            Error::Io(error) => Self::of_file(error).or(Some(Self::Unavailable)),
            Error::PoolTimedOut | Error::PoolClosed | Error::Tls(_) => Some(Self::Unavailable),
            // The player, say, was deleted after the request had found them.
            Error::Database(error) if error.is_foreign_key_violation() => Some(Self::Overtaken),
            Error::Database(error) => Self::of_code(&error.code()?),
            _ => None,
        }
    }

    pub(crate) fn of_file(error: &io::Error) -> Option<Self> {
        matches!(error.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded)
            .then_some(Self::Full)
    }

    /// An error of this kind with the words of `cause`, which cannot be cloned.
    pub(super) fn like(self, cause: &Error) -> Error {
        let kind =
            if self == Self::Full { io::ErrorKind::StorageFull } else { io::ErrorKind::Other };
        Error::Io(io::Error::new(kind, cause.to_string()))
    }

    /// PostgreSQL's codes have five characters, and SQLite's are shorter numbers.
    fn of_code(code: &str) -> Option<Self> {
        match code.as_bytes() {
            // `disk_full`; `SQLITE_FULL`, and no room for the index of the write-ahead log.
            b"53100" | b"13" | b"4874" => Some(Self::Full),
            // A deadlock, or a failure to serialise.
            [b'4', b'0', _, _, _] => Some(Self::Overtaken),
            // The classes for connections, resources and shutting down.
            [b'0', b'8', _, _, _] | [b'5', b'3' | b'7', _, _, _] => Some(Self::Unavailable),
            // A lock that timed out, a standby, a stalled transaction; the kinds of `SQLITE_BUSY`.
            b"55P03" | b"25006" | b"25P03" | b"5" | b"261" | b"517" => Some(Self::Unavailable),
            _ => None,
        }
    }
}
