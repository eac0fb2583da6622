//! Files that a text names without a link: 「注文設計書」を参照, or 詳細は注文設計書.xlsxのとおり.

use super::opened::by_document;
use crate::backlog::AllowedFile;
use crate::document::comparable;
use crate::formats::Kind;
use crate::passages::Version;
use crate::passages::names::{is_outdated_folder, is_specification, stem};
use crate::search::folder_of;

const MAX_NAMES: usize = 4;
const MAX_NAME_CHARS: usize = 100;
/// A name that fits more files, such as 「設計書」, names none.
const MAX_FILES_OF_A_NAME: usize = 3;
const EXTENSIONS: [&str; 8] = [".xlsx", ".xlsm", ".xls", ".docx", ".doc", ".pptx", ".ppt", ".pdf"];
/// These tell a document to read from a file that the program is to write, such as 「請求書.pdf」.
const POINTERS: [&str; 9] = ["共有ファイル", "参照", "とおり", "通り", "従", "準拠", "記載", "see ", "refer"];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct NamedFile {
    pub written: String,
    /// Without quotes, prose may run into the name's start.
    is_quoted: bool,
}

impl NamedFile {
    /// Whether a file or a page of this name is meant.
    pub fn is(&self, name: &str) -> bool {
        let (written, name) =
            (comparable(self.written.rsplit('/').next().unwrap_or_default()), comparable(name));
        match (self.is_quoted, stem(&written) == written) {
            (false, _) => written.ends_with(&name) && stem(&name) != name,
            (true, false) => Version::of(&written).base == Version::of(&name).base,
            (true, true) => stem(&name).contains(&written),
        }
    }

    /// The files that it means. Those with just this name rule out those whose names only hold it.
    pub fn among(&self, files: &[AllowedFile]) -> Vec<AllowedFile> {
        let is_kept = |file: &&AllowedFile| {
            !folder_of(file).is_some_and(|folder| folder.names().iter().any(|name| is_outdated_folder(name)))
        };
        let mut meant = Vec::from_iter(files.iter().filter(|file| self.is(file.name())).filter(is_kept));
        let written = comparable(stem(&self.written));
        let surplus = |file: &AllowedFile| comparable(stem(file.name())).len().abs_diff(written.len());
        let least = meant.iter().map(|file| surplus(file)).min();
        if !self.is_quoted || (least == Some(0) && stem(&self.written) == self.written) {
            let exact = meant.iter().filter(|file| Some(surplus(file)) == least);
            let bases = Vec::from_iter(exact.map(|file| Version::of(file.name()).base));
            meant.retain(|file| bases.contains(&Version::of(file.name()).base));
        }
        if by_document(&Vec::from_iter(meant.iter().copied().cloned())).len() > MAX_FILES_OF_A_NAME {
            Vec::new()
        } else {
            meant.into_iter().cloned().collect()
        }
    }
}

pub(super) fn named_files<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<NamedFile> {
    let mut names: Vec<NamedFile> = Vec::new();
    for line in texts.flat_map(str::lines).filter(|line| line.contains(['「', '『', '.', '共'])) {
        let lower = line.to_ascii_lowercase();
        let is_pointed_to = POINTERS.iter().any(|word| lower.contains(word));
        let quoted =
            line.split(['「', '『']).skip(1).filter_map(|rest| Some(rest.split_once(['」', '』'])?.0.trim()));
        let quoted = Vec::from_iter(quoted.take(MAX_NAMES * 10));
        let is_document = |name: &&&str| match EXTENSIONS
            .iter()
            .any(|extension| name.to_ascii_lowercase().ends_with(extension))
        {
            true => is_pointed_to || is_specification(name),
            false if line.contains("共有ファイル") => {
                stem(name) != **name && Kind::is_document(name) || is_specification(name)
            }
            false => {
                name.chars().count() > 3
                    && is_specification(name)
                    && ["書", "標準", "規約"].iter().any(|word| name.ends_with(word))
            }
        };
        let mut found = Vec::from_iter(
            quoted
                .iter()
                .filter(is_document)
                .map(|name| NamedFile { written: (*name).to_owned(), is_quoted: true }),
        );
        for word in line
            .split(|c: char| c.is_whitespace() || "、。「」『』:：`\"".contains(c))
            .filter(|_| !line.contains("://"))
        {
            let lower = word.to_ascii_lowercase();
            let Some(end) =
                EXTENSIONS.iter().find_map(|extension| Some(lower.find(extension)? + extension.len()))
            else {
                continue;
            };
            let name = &word[..end];
            if (is_pointed_to || is_specification(name))
                && !stem(name).is_empty()
                && !quoted.iter().any(|quoted| quoted.contains(name))
            {
                found.push(NamedFile { written: name.to_owned(), is_quoted: false });
            }
        }
        // These words say that a file's name follows, up to the next particle.
        let said = line.split("共有ファイルの").skip(1).filter_map(|rest| {
            rest.trim_start().split(|c: char| c.is_whitespace() || "をのにとがはで、。".contains(c)).next()
        });
        for name in said.filter(|name| {
            !name.contains(['「', '『']) && (is_specification(name) || Kind::is_document(name))
        }) {
            found.retain(|named| named.is_quoted || !named.written.ends_with(name));
            found.push(NamedFile { written: name.to_owned(), is_quoted: true });
        }
        for named in found {
            if names.len() < MAX_NAMES
                && named.written.chars().count() <= MAX_NAME_CHARS
                && !named.written.contains("://")
                && !names.contains(&named)
            {
                names.push(named);
            }
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn documents_are_named_and_outputs_and_screens_are_not() {
        for (text, file) in [
            ("共有ファイルの「注文設計書」のとおり", Some("注文設計書_v2.xlsx")),
            ("『料金表.XLSX』を参照", Some("料金表.xlsx")),
            ("詳細は注文設計書.xlsxをご確認ください", Some("注文設計書.xlsx")),
            ("共有ファイルの返却仕様書を参照", Some("返却仕様書.xlsx")),
            ("共有ファイルの 予約API.md を参照", Some("予約API.md")),
            ("「請求書.pdf」を出力する", None),
            ("「注文一覧」画面の「保存」を押す。README.md を参照", None),
        ] {
            let names = named_files([text].into_iter());
            assert_eq!(names.len(), usize::from(file.is_some()), "{text}");
            assert!(
                names.iter().zip(file).all(|(named, file)| named.is(file) && !named.is("他.xlsx")),
                "{text}"
            );
        }
    }
}
