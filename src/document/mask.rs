//! Masking a document's secrets. A private key runs over many lines and a token over several spans, so the
//! whole text is searched at once.

use std::ops::Range;

use super::{Block, Document, Role};
use crate::text::mask::{Hidden, MASK, PasswordColumns, hidden_parts, masked};

impl Document {
    /// The document without its secrets and invisible characters, or `None` if it has neither.
    pub fn masked(&self) -> Option<Self> {
        let mut whole = String::new();
        for block in self.blocks() {
            whole.extend([&block.plain(), "\n"]);
            let links = block.texts().into_iter().flat_map(|text| text.links());
            links.for_each(|link| whole.extend([link, "\n"]));
        }
        self.part_names.iter().for_each(|name| whole.extend([name, "\n"]));
        let passwords = Vec::from_iter(self.parts.iter().map(|part| passwords_in_tables(&part.blocks)));
        if hidden_parts(&whole).is_empty() && passwords.iter().all(Vec::is_empty) {
            return None;
        }
        let mut document = self.clone();
        for (part, passwords) in document.parts.iter_mut().zip(passwords) {
            for (at, column) in passwords {
                let Block::Row(row) = &mut part.blocks[at] else { continue };
                let cells = row.cells.iter_mut().filter(|cell| cell.column as usize == column);
                cells.for_each(|cell| cell.text = MASK.into());
            }
        }
        let (mut whole, mut places) = (String::new(), Vec::new());
        document.each_string(&mut |string, separator| {
            places.push(whole.len()..whole.len() + string.len());
            whole.extend([string, separator]);
        });
        let hidden = hidden_parts(&whole);
        let mut places = places.into_iter();
        document.each_string(&mut |string, _| {
            *string = shown(&whole, places.next().unwrap_or_default(), &hidden)
        });
        for part in &mut document.parts {
            part.blocks.retain(|block| !matches!(block, Block::Paragraph { text, .. } if text.is_blank()));
        }
        let names = document.parts.iter_mut().map(|part| &mut part.name).chain(&mut document.part_names);
        names.for_each(|name| *name = masked(name).into_owned());
        Some(document)
    }

    /// Visits every string in the order of reading, each with what parts it from the next.
    fn each_string(&mut self, visit: &mut dyn FnMut(&mut String, &str)) {
        for block in self.parts.iter_mut().flat_map(|part| &mut part.blocks) {
            if let Block::Source { line, .. } = block {
                visit(line, "");
                continue;
            }
            let texts = block.texts_mut();
            let last = texts.len().saturating_sub(1);
            for (index, text) in texts.into_iter().enumerate() {
                text.each_string(visit);
                visit(&mut String::new(), if index == last { "\n" } else { "\t" });
            }
        }
    }
}

/// The block and the column of each cell under a password's name. A row leaves out its empty cells, so its text
/// alone does not tell which heading a cell stands under.
fn passwords_in_tables(blocks: &[Block]) -> Vec<(usize, usize)> {
    let (mut found, mut columns) = (Vec::new(), PasswordColumns::default());
    for (at, block) in blocks.iter().enumerate() {
        if matches!(block.role(), Role::Heading(_) | Role::Row { starts_table: true, .. }) {
            columns = PasswordColumns::default();
        }
        let Block::Row(row) = block else { continue };
        let texts = Vec::from_iter(row.filled_cells().map(|cell| (cell.column as usize, cell.text.plain())));
        let cells = Vec::from_iter(texts.iter().map(|(column, text)| (*column, text.trim())));
        let secrets = columns.secrets_in(&cells, row.starts_table || row.is_header);
        found.extend(secrets.into_iter().map(|column| (at, column)));
    }
    found
}

/// What is shown of `place`. A mask stands where its secret starts, or where the text does that it runs on into.
fn shown(whole: &str, place: Range<usize>, hidden: &[Hidden]) -> String {
    let first = hidden.partition_point(|part| part.range.end <= place.start);
    let (mut shown, mut from) = (String::new(), place.start);
    for part in hidden[first..].iter().take_while(|part| part.range.start < place.end) {
        if part.range.start >= place.start {
            shown.extend([&whole[from..part.range.start], part.replacement()]);
        }
        from = part.range.end.min(place.end);
    }
    shown + &whole[from..place.end]
}

#[cfg(test)]
mod tests {
    use crate::document::{Block, Cell, Document, Layout, Marks, Part, Row, Text};

    #[test]
    fn a_cell_is_masked_by_the_heading_of_its_column_whatever_is_empty_beside_it() {
        let table = |rows: &[[&str; 4]]| {
            let row = |(index, texts): (usize, &[&str; 4])| {
                let filled = texts.iter().enumerate().filter(|(_, text)| !text.is_empty());
                Block::Row(Row::in_table(
                    index,
                    filled.map(|(at, text)| Cell::new(at, (*text).into())).collect(),
                ))
            };
            Document::new(Layout::Prose, vec![Part::new("", rows.iter().enumerate().map(row).collect())])
        };
        let accounts = table(&[
            ["環境", "ID", "パスワード", "備考"],
            ["", "taro", "sunshine", ""],
            ["本番", "jiro", "", "later"],
        ]);
        let text = accounts.masked().unwrap().write().parts.remove(0).text;
        assert!(text.contains("taro|[masked-secret]") && text.contains("later"), "{text}");
        let columns = table(&[
            ["No", "項目", "列", "型"],
            ["1", "パスワード", "PASSWORD", "CHAR"],
            ["2", "住所", "ADDRESS", "CHAR"],
        ]);
        assert!(columns.masked().is_none());
    }

    #[test]
    fn a_secret_is_masked_across_spans_and_paragraphs_and_in_a_link() {
        let struck = Marks { is_struck: true, ..Marks::default() };
        let link = Marks { link: Some("https://app:s3cr3tpass@db.example/".into()), ..Marks::default() };
        let body = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj";
        let lines =
            ["-----BEGIN PRIVATE KEY-----", body, body, "-----END PRIVATE KEY-----", "パスワードは8文字以上"];
        let token = Text::joined(
            ["鍵 ghp_0123456789abcdef".into(), Text::marked("ghijABCDEFGHIJ012345", struck)],
            "",
        );
        let texts = lines.map(Text::from).into_iter().chain([token, Text::marked("接続先", link)]);
        let document =
            Document::new(Layout::Prose, vec![Part::new("", texts.map(Block::paragraph).collect())]);
        let masked = document.masked().unwrap();
        let text = masked.write().parts.remove(0).text;
        assert!(
            ["MIIE", "0123456789", "ghij", "s3cr3t"].iter().all(|secret| !text.contains(secret)),
            "{text}"
        );
        assert!(text.contains("パスワードは8文字以上\n鍵 ") && masked.masked().is_none(), "{text}");
    }
}
