//! An attachment as something that a model can read.

use base64::prelude::*;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use serde_json::{Value, json};

use super::Reply;
use super::workbook;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Image,
    Workbook,
    /// Text, unless its bytes show otherwise.
    Text,
    Unreadable,
}

pub struct Attachment {
    pub id: u64,
    pub name: String,
    pub size: u64,
    /// The page on which a person finds the file.
    pub url: String,
}

impl Attachment {
    /// A third more as base64, this still fits Lambda's response of 6 MB.
    pub const MAX_BYTES: usize = 4 << 20;

    /// Backlog's metadata has no media type, so the name decides whether to download.
    pub fn kind(&self) -> Kind {
        match self.name.rsplit('.').next().unwrap_or_default().to_ascii_lowercase().as_str() {
            "png" | "jpg" | "jpeg" | "gif" | "webp" => Kind::Image,
            "xlsx" | "xlsm" | "xls" => Kind::Workbook,
            "pdf" | "doc" | "docx" | "ppt" | "pptx" | "xlsb" | "zip" | "gz" | "tgz" | "tar" | "7z"
            | "rar" | "lzh" | "jar" | "exe" | "mp4" | "mov" | "webm" | "mp3" | "wav" | "bmp" | "tif"
            | "tiff" | "heic" | "psd" | "ai" => Kind::Unreadable,
            _ => Kind::Text,
        }
    }

    /// The name, size and link, and why there is no more.
    pub fn unread(&self, reason: &str) -> Reply {
        Reply::new(self.described())
            .noting([format!("The content is not shown: {reason}. A person can open it from the url.")])
    }

    pub fn read(&self, bytes: &[u8]) -> Reply {
        let content = match (image_type(bytes), self.kind()) {
            (Some(media_type), _) => {
                return Reply::new(self.described()).with_image(BASE64_STANDARD.encode(bytes), media_type);
            }
            (None, Kind::Workbook) => workbook::sheets(bytes).map(|(sheets, note)| ("sheets", sheets, note)),
            (None, Kind::Text) => {
                text(bytes).map(|text| ("text", text.into(), Vec::new())).ok_or("it is not text")
            }
            (None, _) => Err("it is no PNG, JPEG, GIF or WebP image"),
        };
        match content {
            Ok((field, content, note)) => {
                let mut body = self.described();
                body[field] = content;
                Reply::new(body).noting(note)
            }
            Err(reason) => self.unread(reason),
        }
    }

    /// The bytes themselves, in the shape that callers of Nulab's server expect.
    pub fn encoded(&self, bytes: &[u8]) -> Reply {
        let media_type = image_type(bytes).unwrap_or("application/octet-stream");
        Reply::new(
            json!({"filename": self.name, "contentType": media_type, "size": bytes.len(), "content": BASE64_STANDARD.encode(bytes)}),
        )
    }

    fn described(&self) -> Value {
        json!({"id": self.id, "name": self.name, "size": self.size, "url": self.url})
    }
}

/// By its first bytes, since a model's API refuses an image that is not what its type says.
fn image_type(bytes: &[u8]) -> Option<&'static str> {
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
