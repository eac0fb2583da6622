//! Plain text, in whichever encoding it was saved.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};

use super::markup::{self, Notation};
use super::{Budget, Unreadable, Wanted, diagram, html, part};
use crate::document::{Document, Layout, Omission, Part};

/// Detection is slow, and this much after the first byte that is not ASCII settles it.
const SAMPLE_BYTES: usize = 256 << 10;
/// It starts Japanese text in ISO-2022-JP.
const ESCAPE: u8 = 0x1B;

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

impl TextEncoding {
    /// The encoding that a file names for itself, unless its bytes are not valid in it.
    pub(super) fn if_fitting(label: &str, bytes: &[u8]) -> Option<Self> {
        let named: Self = label.parse().ok()?;
        // The web reads ASCII as Windows-1252, in which all bytes are valid.
        let is_wrong_ascii =
            label.to_ascii_lowercase().contains("ascii") && (!bytes.is_ascii() || bytes.contains(&ESCAPE));
        (!is_wrong_ascii && !named.0.decode(bytes).2).then_some(named)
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

pub(super) struct Decoded<'a> {
    pub text: Cow<'a, str>,
    encoding: &'static Encoding,
    pub has_invalid_bytes: bool,
}

pub(super) fn decode(bytes: &[u8], named: Option<TextEncoding>) -> Decoded<'_> {
    let (text, encoding, has_invalid_bytes) =
        named.map_or_else(|| detect(bytes), |named| named.0).decode(bytes);
    Decoded { text, encoding, has_invalid_bytes }
}

pub(super) fn read(
    name: &str,
    bytes: &[u8],
    wanted: &Wanted,
    budget: &Budget,
) -> Result<Document, Unreadable> {
    let decoded = decode(bytes, wanted.encoding).without_nuls().ok_or(Unreadable::NotText)?;
    if let Some(diagram) = diagram::read(&decoded.text, wanted.part.as_deref(), budget) {
        return diagram;
    }
    Ok(part::narrowed(decoded.as_lines(Notation::of_file(name)), wanted.part.as_deref()))
}

/// Text under the name of a Word or Excel file: a web page, Office 2003's XML, or values between tabs or commas.
pub(super) fn read_exported(bytes: &[u8], wanted: &Wanted) -> Result<Document, Unreadable> {
    let encoding = wanted.encoding.or_else(|| TextEncoding::if_fitting(declared_charset(bytes)?, bytes));
    let decoded = decode(bytes, encoding).without_nuls().filter(|decoded| !decoded.has_control_characters());
    let decoded = decoded.filter(|decoded| !decoded.text.trim().is_empty()).ok_or(Unreadable::Damaged)?;
    let document = if decoded.text.trim_start().starts_with('<') && !decoded.is_office_xml() {
        let mut omissions = BTreeSet::from_iter(decoded.has_invalid_bytes.then_some(Omission::InvalidBytes));
        let blocks = html::blocks(&decoded.text, &html::Resources::default(), &mut omissions);
        Document::new(Layout::Prose, vec![Part::new("", blocks)]).omitting(omissions)
    } else {
        decoded.as_lines(Notation::Table)
    };
    Ok(part::narrowed(document, wanted.part.as_deref()))
}

/// As in `<meta charset="shift_jis">`, which was read as ASCII and so cannot mean UTF-16.
fn declared_charset(page: &[u8]) -> Option<&str> {
    let start = &page[..page.len().min(2048)];
    let after = &start[memchr::memmem::find(&start.to_ascii_lowercase(), b"charset=")? + "charset=".len()..];
    let label = after.split(|byte| b"\"'; />".contains(byte)).find(|label| !label.is_empty())?;
    Encoding::for_label(label).map(|encoding| encoding.output_encoding().name())
}

impl Decoded<'_> {
    fn as_lines(&self, notation: Notation) -> Document {
        let body = Part::new("", markup::blocks(&self.text, notation));
        Document::new(Layout::Text { encoding: self.encoding.name().into() }, vec![body])
            .omitting(self.has_invalid_bytes.then_some(Omission::InvalidBytes))
            .omitting(self.is_office_xml().then_some(Omission::OfficeXml))
    }

    fn is_office_xml(&self) -> bool {
        const SIGNS: [&str; 3] = ["<Workbook", "<w:wordDocument", "<pkg:package"];
        let start = &self.text[..self.text.floor_char_boundary(2048)];
        start.trim_start().starts_with('<')
            && start.contains("microsoft")
            && SIGNS.iter().any(|sign| start.contains(sign))
    }

    fn has_control_characters(&self) -> bool {
        // All but NUL, white space, the escape that colours a log, and the end-of-file mark of DOS.
        self.text.bytes().any(|byte| matches!(byte, 1..=8 | 0x0E..=0x19 | 0x1C..=0x1F))
    }

    /// A database's export may hold NULs, or be padded with them. Each run of them inside the text becomes one ␀.
    /// `None` where they show that this is a binary file, or UTF-16 without a byte order mark.
    fn without_nuls(self) -> Option<Self> {
        if !self.text.contains('\0') {
            return Some(self);
        }
        let runs = || self.text.split('\0').filter(|run| !run.is_empty());
        let is_like_utf16 =
            self.text.contains("\r\0\n") || runs().map(str::len).sum::<usize>() <= 2 * runs().count();
        if is_like_utf16 || self.has_invalid_bytes || self.has_control_characters() {
            return None;
        }
        let text = Vec::from_iter(runs()).join("␀").into();
        Some(Self { text, ..self })
    }
}

fn detect(bytes: &[u8]) -> &'static Encoding {
    let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    // Fed as an unfinished stream, since a log may end inside a character.
    detector.feed(sample, false);
    detector.guess(Some(b"jp"), Utf8Detection::Allow)
}
