//! What a file is: by its name before it is downloaded, and by its first bytes after.

use std::io::Cursor;

use cfb::CompoundFile;

use super::picture::image_type;
use super::{Unreadable, mail, office, rtf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Image,
    Workbook,
    Word,
    Slides,
    Pdf,
    Archive,
    /// Also a web page that was saved as one file.
    Mail,
    /// Text or a draw.io diagram, unless its bytes show otherwise.
    Text,
    Unreadable,
}

impl Kind {
    /// Backlog's metadata has no media type, so the name decides whether to download.
    pub fn of(name: &str) -> Self {
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        match extension.trim().to_ascii_lowercase().as_str() {
            "png" | "jpg" | "jpeg" | "jfif" | "gif" | "webp" | "bmp" => Self::Image,
            "xlsx" | "xlsm" | "xltx" | "xltm" | "xls" => Self::Workbook,
            "docx" | "docm" | "dotx" | "doc" | "rtf" => Self::Word,
            "pptx" | "pptm" | "ppsx" | "potx" | "ppt" | "pps" => Self::Slides,
            "pdf" => Self::Pdf,
            "eml" | "mbox" | "mht" | "mhtml" => Self::Mail,
            "zip" => Self::Archive,
            "xlsb" | "odt" | "ods" | "odp" | "vsd" | "vsdx" | "msg" | "xdw" | "gz" | "tgz" | "tar" | "7z"
            | "rar" | "lzh" | "jar" | "apk" | "ipa" | "exe" | "mp4" | "mov" | "webm" | "avi" | "wmv"
            | "mp3" | "m4a" | "wav" | "tif" | "tiff" | "heic" | "emf" | "wmf" | "psd" | "ai" | "xd"
            | "fig" | "sketch" => Self::Unreadable,
            _ => Self::Text,
        }
    }

    /// Whether the name is that of something written to be read, as against a log, a key, settings or a dump.
    pub fn is_document(name: &str) -> bool {
        let name = name.trim().to_ascii_lowercase();
        let (stem, extension) = name.rsplit_once('.').unwrap_or_default();
        let has_word =
            |words: &[&str]| stem.split(|c: char| !c.is_ascii_alphabetic()).any(|word| words.contains(&word));
        // Backlog shows a `.txt` file in the browser, so people save anything as one.
        let is_other = has_word(&[
            "log",
            "logs",
            "env",
            "pem",
            "har",
            "dump",
            "stacktrace",
            "rsa",
            "credentials",
            "secrets",
            "accesskeys",
        ]) || stem
            .trim_end_matches(|c: char| !c.is_alphabetic())
            .strip_suffix("ログ")
            .is_some_and(|before| !before.ends_with(['タ', 'ア', 'ク', 'ブ']));
        match extension {
            "txt" | "text" | "csv" | "tsv" => !is_other,
            "md" | "markdown" | "adoc" | "rst" | "rtf" | "html" | "htm" | "mht" | "mhtml" | "eml"
            | "mbox" | "drawio" | "dio" | "puml" | "plantuml" | "mmd" | "feature" | "proto" | "graphql" => {
                true
            }
            "json" | "yaml" | "yml" | "xml" | "svg" => {
                ["openapi", "swagger", "schema", "drawio", "仕様", "定義"]
                    .iter()
                    .any(|word| stem.contains(word))
            }
            _ => matches!(Self::of(&name), Self::Workbook | Self::Word | Self::Slides | Self::Pdf),
        }
    }
}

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
