//! A file's bytes as text or images. Nothing here does I/O.

mod budget;
mod workbook;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

pub use budget::Budget;
pub use workbook::Workbook;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Image,
    Workbook,
    /// Text, unless its bytes show otherwise.
    Text,
    Unreadable,
}

impl Kind {
    /// Backlog's metadata has no media type, so the name decides whether to download.
    pub fn of(name: &str) -> Self {
        match name.rsplit('.').next().unwrap_or_default().to_ascii_lowercase().as_str() {
            "png" | "jpg" | "jpeg" | "gif" | "webp" => Self::Image,
            "xlsx" | "xlsm" | "xls" => Self::Workbook,
            "pdf" | "doc" | "docx" | "ppt" | "pptx" | "xlsb" | "zip" | "gz" | "tgz" | "tar" | "7z"
            | "rar" | "lzh" | "jar" | "exe" | "mp4" | "mov" | "webm" | "mp3" | "wav" | "bmp" | "tif"
            | "tiff" | "heic" | "psd" | "ai" => Self::Unreadable,
            _ => Self::Text,
        }
    }
}

/// Why nothing of a file can be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    #[error("the workbook is damaged, protected by a password, or spread over too many cells")]
    Damaged,
    #[error("it is protected by a password")]
    Password,
    #[error("it unpacks to more than {} MiB", budget::MAX_UNPACKED >> 20)]
    UnpacksTooLarge,
    #[error("it holds more than can be read in the function's memory")]
    TooMuchContent,
    #[error("reading it took too long")]
    TooSlow,
    #[error("it is not text")]
    NotText,
    #[error("it is no PNG, JPEG, GIF or WebP image")]
    NotAnImage,
}

pub enum Extracted {
    /// The bytes as they are, which have this media type.
    Image(&'static str),
    Workbook(Workbook),
    Text(String),
}

pub fn read(name: &str, bytes: &[u8], budget: &mut Budget) -> Result<Extracted, Unreadable> {
    match (image_type(bytes), Kind::of(name)) {
        (Some(media_type), _) => Ok(Extracted::Image(media_type)),
        (None, Kind::Workbook) => {
            let book = workbook::read(bytes, budget);
            budget.check().and(book).map(Extracted::Workbook)
        }
        (None, Kind::Text) => text(bytes).map(Extracted::Text).ok_or(Unreadable::NotText),
        (None, _) => Err(Unreadable::NotAnImage),
    }
}

/// By its first bytes, since a model's API refuses an image that is not what its type says.
pub fn image_type(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0x89, b'P', b'N', b'G', b'\r', b'\n', ..] => Some("image/png"),
        [0xFF, 0xD8, 0xFF, ..] => Some("image/jpeg"),
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Some("image/gif"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some("image/webp"),
        _ => None,
    }
}

fn text(bytes: &[u8]) -> Option<String> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    detector.feed(bytes, true);
    let (text, ..) = detector.guess(Some(b"jp"), Utf8Detection::Allow).decode(bytes);
    (!text.contains('\0')).then(|| text.into_owned())
}
