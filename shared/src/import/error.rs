//! Why a chart file or an archive cannot be read.

use std::io;

use super::MAX_CHART_FILE_BYTES;
use super::archive::{MAX_DEPTH, MAX_MEMBER_BYTES, MAX_MEMBERS, MAX_NESTED_ARCHIVES};

/// Why a chart file or an archive cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImportError {
    #[error("the file cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    #[error("the file is empty")]
    Empty,
    #[error("a chart file has at most {} MiB", MAX_CHART_FILE_BYTES >> 20)]
    ChartTooLarge,
    #[error("this is not a chart file for {game}: {problem}")]
    Malformed { game: &'static str, problem: String },
    #[error("this is not a zip archive, or it is damaged: {0}")]
    BadArchive(String),
    #[error("an archive has at most {MAX_MEMBERS} files")]
    TooManyMembers,
    #[error("an archive has folders at most {MAX_DEPTH} deep")]
    TooDeep,
    #[error("archives are at most {MAX_NESTED_ARCHIVES} deep inside one another")]
    TooNested,
    #[error("a file in an archive has at most {} MiB", MAX_MEMBER_BYTES >> 20)]
    MemberTooLarge,
    #[error("the archive's files overlap, or unpack to far more than real ones do")]
    TooCompressed,
    #[error("the archive has a password, or a compression other than Deflate; unpack it first")]
    UnknownCompression,
    #[error("the archive has no such file")]
    NoSuchMember,
}

impl From<rawzip::Error> for ImportError {
    fn from(error: rawzip::Error) -> Self {
        Self::BadArchive(error.to_string())
    }
}
