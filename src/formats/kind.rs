//! What a file is by its name, which is all that is known before it is downloaded.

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
