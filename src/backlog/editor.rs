//! The text of a document. Nothing here does I/O.
//!
//! Backlog gives it twice: as `json`, the editor's tree, and as `plain`, Markdown with the editor's own additions.
//! `plain` sometimes arrives flattened, without line breaks or marks, so that a struck 10 before a 20 reads `1020`.

mod noise;
mod tree;

pub use noise::without_noise;
use serde_json::Value;

/// Words in a tree, and what its Markdown then has.
const SIGNS: [(&str, &str); 6] = [
    ("strike", "~~"),
    ("tableRow", "|"),
    ("href", "]("),
    ("Mention", "Mention"),
    ("Badge", "Badge"),
    ("figma", "figma"),
];

/// Whether `plain` may be flattened, judged without parsing the tree, which takes seventeen times its size.
pub(super) fn may_be_flattened(plain: &str, tree: &str) -> bool {
    !plain.trim().contains('\n')
        || SIGNS.iter().any(|(in_tree, in_plain)| tree.contains(in_tree) && !plain.contains(in_plain))
}

/// The text as `plain` should have had it, if `plain` has lost its lines or its marks.
pub fn rebuilt(plain: &str, tree: &Value) -> Option<String> {
    let visible = |text: &str| text.split_whitespace().collect::<String>();
    let (texts, markdown, bare) = (tree::texts(tree), tree::markdown(tree), visible(plain));
    // A `plain` that says something else is not flattened. It has escapes, or is the newer of the two.
    let rest = texts.iter().try_fold(bare.as_str(), |rest, text| Some(rest.split_once(&visible(text))?.1));
    let has_lost = |mark: &str| markdown.contains(mark) && !plain.trim().contains(mark);
    let is_only_the_words = bare == visible(&texts.concat()) && bare != visible(&markdown);
    let is_flattened = bare.is_empty()
        || (rest.is_some()
            && (has_lost("\n") || SIGNS.iter().any(|(_, sign)| has_lost(sign)) || is_only_the_words));
    (is_flattened && !markdown.is_empty()).then_some(markdown)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_flattened_or_missing_plain_is_rebuilt() {
        let limit = json!({"type": "paragraph", "content": [
            {"type": "text", "text": "上限は"},
            {"type": "text", "text": "10", "marks": [{"type": "strike"}]},
            {"type": "text", "text": "20"},
        ]});
        let line = |text: &str| json!({"type": "paragraph", "content": [{"type": "text", "text": text}]});
        for (plain, blocks, wanted) in [
            ("上限は1020", vec![limit.clone()], Some("上限は~~10~~20")),
            ("上限は1020\n次", vec![limit.clone(), line("次")], Some("上限は~~10~~20\n\n次")),
            ("一 二", vec![line("一"), line("二")], Some("一\n\n二")),
            ("", vec![line("一")], Some("一")),
            ("上限は~~10~~20", vec![limit], None),
            ("一\n二", vec![line("一"), line("二")], None),
            ("a\\_b", vec![line("a_b")], None),
            ("三", vec![line("一"), line("二")], None),
            ("", vec![], None),
        ] {
            assert_eq!(
                rebuilt(plain, &json!({"type": "doc", "content": blocks})).as_deref(),
                wanted,
                "{plain}"
            );
        }
    }
}
