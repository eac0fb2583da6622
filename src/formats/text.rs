//! Plain text, in whichever encoding it was saved.

use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};

use super::markup::{self, Notation};
use super::{Budget, Unreadable, Wanted, diagram, part};
use crate::document::{Document, Layout, Omission, Part};

/// Detection is slow, and this much after the first byte that is not ASCII settles it.
const SAMPLE_BYTES: usize = 256 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct TextEncoding(&'static Encoding);

#[derive(Debug, thiserror::Error)]
#[error("encoding must be a name such as UTF-8, Shift_JIS, EUC-JP or UTF-16LE")]
pub struct UnknownEncoding;

impl FromStr for TextEncoding {
    type Err = UnknownEncoding;

    fn from_str(label: &str) -> Result<Self, UnknownEncoding> {
        // What Windows calls Shift_JIS is not among the web's labels.
        let label = if label.trim().eq_ignore_ascii_case("cp932") { "ms932" } else { label };
        Encoding::for_label_no_replacement(label.as_bytes()).map(Self).ok_or(UnknownEncoding)
    }
}

impl TryFrom<String> for TextEncoding {
    type Error = UnknownEncoding;

    fn try_from(label: String) -> Result<Self, UnknownEncoding> {
        label.parse()
    }
}

impl From<TextEncoding> for String {
    fn from(encoding: TextEncoding) -> Self {
        encoding.0.name().into()
    }
}

pub(super) fn read(
    name: &str,
    bytes: &[u8],
    wanted: &Wanted,
    budget: &Budget,
) -> Result<Document, Unreadable> {
    let encoding = wanted.encoding.map_or_else(|| detect(bytes), |named| named.0);
    let (text, encoding, has_invalid_bytes) = encoding.decode(bytes);
    if text.contains('\0') {
        return Err(Unreadable::NotText);
    }
    if let Some(diagram) = diagram::read(&text, wanted.part.as_deref(), budget) {
        return diagram;
    }
    let body = Part::new("", markup::blocks(&text, Notation::of_file(name)));
    let document = Document::new(Layout::Text { encoding: encoding.name().into() }, vec![body]);
    Ok(part::narrowed(
        document.omitting(has_invalid_bytes.then_some(Omission::InvalidBytes)),
        wanted.part.as_deref(),
    ))
}

fn detect(bytes: &[u8]) -> &'static Encoding {
    let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    // Fed as an unfinished stream, since a log may end inside a character.
    detector.feed(sample, false);
    detector.guess(Some(b"jp"), Utf8Detection::Allow)
}
