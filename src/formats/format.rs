//! Which reader a file needs, by its first bytes and then by its name.

use std::io::Cursor;

use cfb::CompoundFile;

use super::picture::image_type;
use super::{Kind, Unreadable, mail, office, rtf};

/// The reader that a file's bytes need.
#[derive(Clone, Copy)]
pub(super) enum Format {
    Image,
    Workbook,
    Office(office::Format),
    Pdf,
    Archive,
    Mail,
    Rtf,
    /// A web page or other text under the name of a Word or Excel file, which those programs open.
    Exported,
    Text,
}

const ZIP: &[u8] = b"PK";
/// The container of `.xls`, `.doc` and `.ppt`, and of any Office file with a password.
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";

/// Without a byte order mark and blank lines before it.
pub(super) fn without_preamble(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes).trim_ascii_start()
}

impl Format {
    /// People rename `.doc` to `.docx`, and systems export a web page as `.xls`, so the bytes count first.
    pub(super) fn of(name: &str, bytes: &[u8]) -> Result<Self, Unreadable> {
        if image_type(bytes).is_some() {
            return Ok(Self::Image);
        }
        if bytes.starts_with(b"%PDF-") {
            return Ok(Self::Pdf);
        }
        if bytes.starts_with(COMPOUND_FILE) {
            return Self::of_compound_file(bytes);
        }
        let is_zip = bytes.starts_with(ZIP);
        let start = without_preamble(bytes);
        if start.starts_with(rtf::START) {
            return Ok(Self::Rtf);
        }
        // Office opens any text under these names, and calls it damaged under today's.
        let has_old_name =
            [".doc", ".xls", ".rtf"].iter().any(|old| name.trim().to_ascii_lowercase().ends_with(old));
        match Kind::of(name) {
            Kind::Image => Ok(Self::Image),
            Kind::Pdf => Ok(Self::Pdf),
            Kind::Archive => Ok(Self::Archive),
            Kind::Mail | Kind::Text | Kind::Word | Kind::Workbook if mail::is_mime(start) => Ok(Self::Mail),
            Kind::Mail if mail::has_headers(start) => Ok(Self::Mail),
            Kind::Mail | Kind::Text => Ok(Self::Text),
            Kind::Workbook if is_zip => Ok(Self::Workbook),
            Kind::Word if is_zip => Ok(Self::Office(office::Format::Docx)),
            Kind::Slides if is_zip => Ok(Self::Office(office::Format::Pptx)),
            Kind::Workbook | Kind::Word if has_old_name || start.starts_with(b"<") => Ok(Self::Exported),
            Kind::Workbook | Kind::Word | Kind::Slides => Err(Unreadable::Damaged),
            Kind::Unreadable => Err(Unreadable::UnknownKind),
        }
    }

    fn of_compound_file(bytes: &[u8]) -> Result<Self, Unreadable> {
        let file = CompoundFile::open(Cursor::new(bytes)).map_err(|_| Unreadable::Damaged)?;
        if file.is_stream("EncryptedPackage") {
            Err(Unreadable::Password)
        } else if file.is_stream("WordDocument") {
            Ok(Self::Office(office::Format::Doc))
        } else if file.is_stream("PowerPoint Document") {
            Ok(Self::Office(office::Format::Ppt))
        } else if file.is_stream("Workbook") || file.is_stream("Book") {
            Ok(Self::Workbook)
        } else {
            Err(Unreadable::UnknownKind)
        }
    }
}
