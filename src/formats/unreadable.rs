//! Why a file is not shown. No message holds text from the file.

use serde::{Deserialize, Serialize};

pub(super) const MAX_UNPACKED: u64 = 128 << 20;

/// Why nothing of a file can be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Unreadable {
    #[error("only text, images, Excel, Word, PowerPoint, PDF, mail, draw.io and zip files can be read")]
    UnknownKind,
    #[error("it is over the limit of {0} bytes")]
    TooLarge(usize),
    #[error("it is damaged, or is not what its name says")]
    Damaged,
    #[error("it is protected by a password")]
    Password,
    #[error("it unpacks to more than {} MiB", MAX_UNPACKED >> 20)]
    UnpacksTooLarge,
    #[error("it is packed by another method than Deflate")]
    UnknownCompression,
    #[error("it holds more than can be read in the function's memory")]
    TooMuchContent,
    #[error("reading it took too long")]
    TooSlow,
    #[error("other files took the time or the memory that it needs, so ask for it alone")]
    Busy,
    #[error("its reader failed")]
    ReaderFailed,
    #[error("it is not text (for UTF-16 without a byte order mark, get_file takes an encoding)")]
    NotText,
    #[error("it is no PNG, JPEG, GIF, WebP or BMP image")]
    NotAnImage,
    #[error("its pages are blank, damaged or too dense to read")]
    NoText,
}
