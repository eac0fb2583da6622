//! Whether a document's Markdown, `plain`, is the whole document. What Backlog keeps is the editor's tree, `json`.

use serde_json::Value;

use super::merge::Change;
use crate::backlog::{rebuilt_markdown, rows, text, without_noise};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    #[error("Backlog sent this document's text flattened, without its line breaks or formatting")]
    Flattened,
    #[error("Backlog's Markdown for this document is out of date")]
    Stale,
}

/// What an editor's tree holds.
#[derive(Default)]
struct Tree<'a> {
    texts: Vec<&'a str>,
    /// How many paragraphs, headings and the like have text.
    lines: usize,
    /// Whether it has anything that Markdown needs markup for.
    is_formatted: bool,
}

pub(super) fn flaw(document: &Value) -> Option<Flaw> {
    if document["markdownIsFallback"] == true {
        return Some(Flaw::Stale);
    }
    let parsed = document["json"].as_str().and_then(|written| serde_json::from_str::<Value>(written).ok());
    let (mut tree, plain) = (Tree::default(), document["plain"].as_str()?);
    let root = parsed.as_ref().unwrap_or(&document["json"]);
    if rebuilt_markdown(plain, root).is_some() {
        return Some(Flaw::Flattened);
    }
    tree.add(root);

    // Markup and escapes stand between the words of the Markdown, so only letters and digits are compared.
    let letters = |text: &str| String::from_iter(text.chars().filter(|c| c.is_alphanumeric()));
    let (written, mut found_to, mut missing) = (letters(&without_entities(plain)), 0, 0);
    let texts = Vec::from_iter(
        tree.texts.iter().map(|text| letters(&without_entities(text))).filter(|text| !text.is_empty()),
    );
    for text in &texts {
        match written[found_to..].find(text) {
            Some(at) => found_to += at + text.len(),
            None => missing += 1,
        }
    }
    let bare = |text: &str| String::from_iter(text.split_whitespace());
    let has_no_markup = tree.is_formatted && bare(plain) == bare(&tree.texts.concat());
    let has_no_lines = tree.lines > 1 && !plain.trim().contains('\n');
    match missing {
        0 => (has_no_markup || has_no_lines).then_some(Flaw::Flattened),
        // The tree's form is not documented. One that has little in common with the text may have been misread.
        _ => (missing * 2 <= texts.len()).then_some(Flaw::Stale),
    }
}

/// Whether `new` was made from the tidied text that an issue's context shows, which lacks the editor's own markup.
pub(super) fn is_from_tidied(stored: &str, new: &str) -> bool {
    let distance = |old: &str, new: &str| Change { old: old.to_owned(), new: new.to_owned() }.size();
    let tidied = without_noise(stored);
    let from_tidied = distance(&tidied, new);
    let is_a_copy = from_tidied <= tidied.lines().count().max(2);
    is_a_copy && from_tidied <= distance(stored, new) && distance(stored, &tidied) > 0
}

/// Without `&#12288;`, `&amp;` and the like.
fn without_entities(text: &str) -> String {
    let is_name =
        |name: &str| name.len() < 9 && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'#');
    let mut pieces = text.split('&');
    let first = pieces.next();
    let rest = pieces
        .map(|piece| piece.split_once(';').filter(|(name, _)| is_name(name)).map_or(piece, |(_, rest)| rest));
    first.into_iter().chain(rest).collect()
}

impl<'a> Tree<'a> {
    fn add(&mut self, node: &'a Value) {
        let (kind, children) = (text(node, "type"), rows(&node["content"]));
        self.texts.extend(node["text"].as_str());
        self.lines += usize::from(children.iter().any(|child| !text(child, "text").trim().is_empty()));
        self.is_formatted |= !rows(&node["marks"]).is_empty()
            || !["", "doc", "paragraph", "text", "hardBreak"].contains(&kind);
        children.iter().for_each(|child| self.add(child));
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn markdown_that_lacks_what_the_tree_holds_is_known() {
        let paragraph = |content: Value| json!({"type": "paragraph", "content": content});
        let plain = |text: &str| json!({"type": "text", "text": text});
        let limit = paragraph(
            json!([plain("上限　"), {"type": "text", "text": "10", "marks": [{"type": "strike"}]}, plain("20")]),
        );
        let (one, two) = (json!([limit]), json!([limit, paragraph(json!([plain("A & B")]))]));
        for (content, markdown, expected) in [
            (&one, "上限&#12288;~~10~~20", None),
            (&one, "上限　1020", Some(Flaw::Flattened)),
            (&one, "上限　1020\n\n![](a.png)", Some(Flaw::Flattened)),
            (&two, "上限　~~10~~20\n\nA &amp; B\n", None),
            (&two, "上限　1020A & B", Some(Flaw::Flattened)),
            (&two, "上限　1020\nA & B", Some(Flaw::Flattened)),
            (&two, "上限　~~10~~20", Some(Flaw::Stale)),
            (&json!([paragraph(json!([plain("一行だけ")]))]), "一行だけ", None),
            (&json!([]), "", None),
        ] {
            let tree = json!({"type": "doc", "content": content});
            for json in [tree.to_string().into(), tree] {
                assert_eq!(flaw(&json!({"plain": markdown, "json": json})), expected, "{markdown}");
            }
        }
    }
}
