//! Why a file, or some of it, is not shown. No message holds text from the file.

use std::fmt;

use super::budget::MAX_UNPACKED;
use super::workbook;

/// Why nothing of a file can be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    #[error("only text, images, Excel, Word, PowerPoint, PDF, draw.io and zip files can be read")]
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
    #[error("its reader failed")]
    ReaderFailed,
    #[error("it is not text (for UTF-16 without a byte order mark, get_file takes an encoding)")]
    NotText,
    #[error("it is no PNG, JPEG, GIF, WebP or BMP image")]
    NotAnImage,
    #[error("its pages hold pictures and no text, as in a scan")]
    Scan,
    #[error("its pages are blank, damaged or too dense to read")]
    NoText,
    #[error("its fonts do not say which characters they draw, so its text cannot be decoded")]
    UndecodableText,
}

/// What the content of a file leaves out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Omission {
    #[error(transparent)]
    Workbook(workbook::Omission),
    #[error("The file has no such part.")]
    NoSuchPart,
    #[error("Nothing that was read holds the keyword.")]
    NoMatch,
    #[error("In an archive, the keyword is looked for in the entries' names only.")]
    KeywordInNamesOnly,
    #[error("The entries are only listed. Each is read when asked for as a part.")]
    Entries,
    #[error("The entries are protected by a password, so they are only listed.")]
    LockedEntries,
    #[error("The pictures are not shown. Each is shown when asked for as a part, such as \"picture 1\".")]
    Pictures,
    #[error("The image is long, so it comes in {count} overlapping pieces. These are not shown: {missing}.")]
    Pieces { count: usize, missing: Numbers },
    #[error(
        "Some bytes are not valid in this encoding and stand as U+FFFD. get_file takes another encoding."
    )]
    InvalidBytes,
    #[error("Some of the document is damaged or too large, and is left out.")]
    Incomplete,
    #[error("Some lines or arrows are not attached to shapes, so what they join is not known.")]
    LooseArrows,
    #[error("Of the drawings, only the labels are read, without the arrows between them.")]
    Arrows,
    #[error("Of a .ppt file, struck-out text looks current.")]
    PptStyles,
    #[error("These pages hold pictures and no text, as in a scan: {0}.")]
    ScannedPages(Numbers),
    #[error("These pages hold pictures or drawings, of which only the labels that are text are read: {0}.")]
    IllustratedPages(Numbers),
    #[error("Some text cannot be decoded and stands as U+FFFD, on these pages: {0}.")]
    UndecodablePages(Numbers),
    #[error("These pages are damaged or too dense to read: {0}.")]
    DamagedPages(Numbers),
    #[error("The file is too long to read at once. These pages are read when asked for as a part: {0}.")]
    LaterPages(Numbers),
}

impl Omission {
    /// Whether it only says how to read the content's marks, and nothing is left out.
    pub fn is_legend(&self) -> bool {
        matches!(self, Self::Workbook(workbook::Omission::Legend(_)))
    }
}

/// Numbers in rising order, written as `1-3,7`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Numbers(pub(super) Vec<usize>);

impl fmt::Display for Numbers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ranges = self.0.chunk_by(|one, next| one + 1 == *next).map(|run| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        });
        f.write_str(&ranges.collect::<Vec<_>>().join(","))
    }
}
