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
        // Backlog shows a `.txt` file in the browser, so people save anything as one.
        let is_other = names_a_log(stem) || names_keys_or_a_dump(stem);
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

fn latin_words(stem: &str) -> impl Iterator<Item = &str> {
    stem.split(|c: char| !c.is_ascii_alphabetic())
}

/// `errorlog` and `エラーログ(本番)`, but not `catalog`, `ログイン` or `プログラム`.
fn names_a_log(stem: &str) -> bool {
    const NOT_LOGS: [&str; 5] = ["backlog", "catalog", "dialog", "analog", "changelog"];
    let in_english = latin_words(stem).map(|word| word.trim_end_matches('s')).any(|word| {
        word.ends_with("log") && word != "blog" && !NOT_LOGS.iter().any(|other| word.ends_with(other))
    });
    in_english
        || stem.match_indices("ログ").any(|(at, log)| {
            let after = &stem[at + log.len()..];
            !stem[..at].ends_with(['タ', 'ア', 'ク', 'ブ', 'ナ', 'プ'])
                && !["イン", "アウト", "オン", "オフ"].iter().any(|rest| after.starts_with(rest))
        })
}

/// `password` alone is left out, since `password_policy.txt` is a requirement.
fn names_keys_or_a_dump(stem: &str) -> bool {
    const WORDS: &str =
        "env pem har dump stacktrace rsa dsa ecdsa credentials secrets accesskeys passwords passwd";
    const PARTS: &str =
        "ed25519 privatekey private_key private-key 秘密鍵 環境変数 認証情報 アクセスキー パスワード一覧";
    matches!(stem, "password" | "パスワード")
        || latin_words(stem).any(|word| WORDS.split(' ').any(|known| known == word))
        || PARTS.split(' ').any(|part| stem.contains(part))
}

#[cfg(test)]
mod tests {
    use super::Kind;

    #[test]
    fn keys_and_logs_are_not_documents() {
        for (names, is_document) in [
            ("秘密鍵.txt id_ed25519.txt passwords.csv 本番環境変数.txt", false),
            ("errorlog.txt accesslog_0401.csv エラーログ(本番).txt", false),
            ("ログイン.txt ダイアログ一覧.csv プログラム.txt catalog.csv password_policy.txt", true),
        ] {
            for name in names.split(' ') {
                assert_eq!(Kind::is_document(name), is_document, "{name}");
            }
        }
    }
}
