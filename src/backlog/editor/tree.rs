//! The editor's tree as Markdown, in the dialect of `plain`.
//!
//! The tree is ProseMirror's: a node has a `type`, `attrs`, and either `content` or a `text` with `marks`. Backlog
//! does not publish its own kinds of node. One without content is written as `[type name="value"]`, as `plain` has
//! it, and one with content as that content, so that nothing is lost.

use serde_json::Value;

/// Bounds the cells that a merged one stands for.
const MAX_SPAN: u64 = 50;

pub(super) fn markdown(tree: &Value) -> String {
    block(tree).trim().to_owned()
}

/// The text nodes in their order.
pub(super) fn texts(node: &Value) -> Vec<&str> {
    node["text"].as_str().into_iter().chain(children(node).iter().flat_map(texts)).collect()
}

fn children(node: &Value) -> &[Value] {
    node["content"].as_array().map_or(&[], Vec::as_slice)
}

fn text<'a>(object: &'a Value, field: &str) -> &'a str {
    object[field].as_str().unwrap_or_default()
}

fn blocks(node: &Value, between: &str) -> String {
    Vec::from_iter(children(node).iter().map(block).filter(|text| !text.trim().is_empty())).join(between)
}

fn block(node: &Value) -> String {
    let attributes = &node["attrs"];
    match text(node, "type") {
        "paragraph" => inline(children(node)),
        "heading" => {
            let level = attributes["level"].as_u64().unwrap_or(1).clamp(1, 6) as usize;
            format!("{} {}", "#".repeat(level), inline(children(node)).replace('\n', " "))
        }
        "bulletList" | "orderedList" | "taskList" => list(node),
        "blockquote" => format!("> {}", blocks(node, "\n\n").replace('\n', "\n> ")),
        "codeBlock" => {
            let code = texts(node).concat();
            let fence = "`".repeat(code.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
            let language = Some(text(attributes, "language")).filter(|language| *language != "auto");
            format!("{fence}{}\n{code}\n{fence}", language.unwrap_or_default())
        }
        "horizontalRule" => "---".into(),
        "table" => table(node),
        "doc" => blocks(node, "\n\n"),
        _ if children(node).is_empty() => inline(std::slice::from_ref(node)),
        _ if children(node).iter().any(|child| child["text"].is_string()) => inline(children(node)),
        _ => blocks(node, "\n\n"),
    }
}

fn list(node: &Value) -> String {
    let first = node["attrs"]["start"].as_u64().unwrap_or(1);
    let item = |(place, item): (u64, &Value)| {
        let bullet = match text(node, "type") {
            "orderedList" => format!("{}. ", first.saturating_add(place)),
            _ => "- ".into(),
        };
        let tick = match item["attrs"]["checked"].as_bool() {
            Some(true) => "[x] ",
            Some(false) => "[ ] ",
            None => "",
        };
        format!(
            "{bullet}{tick}{}",
            blocks(item, "\n").replace('\n', &format!("\n{}", " ".repeat(bullet.len())))
        )
    };
    Vec::from_iter((0..).zip(children(node)).map(item)).join("\n")
}

/// A merged cell is repeated in the rows that it covers, and leaves the columns that it covers empty,
/// so that every value stays under its own header.
fn table(node: &Value) -> String {
    // For each column, the text that reaches down from above and how many more rows it covers.
    let mut from_above: Vec<(String, u64)> = Vec::new();
    let mut lines = Vec::new();
    for row in children(node) {
        let (mut cells, mut column) = (children(row).iter(), 0);
        let mut line = String::from("|");
        loop {
            if from_above.get(column).is_none_or(|(_, rows_left)| *rows_left == 0) {
                match cells.next() {
                    Some(cell) => place(cell, column, &mut from_above),
                    None if column < from_above.len() => from_above[column] = (String::new(), 1),
                    None => break,
                }
            }
            line += &format!(" {} |", from_above[column].0);
            from_above[column].1 -= 1;
            column += 1;
        }
        lines.push(line);
        if lines.len() == 1 {
            lines.push(format!("|{}", " --- |".repeat(column)));
        }
    }
    lines.join("\n")
}

fn place(cell: &Value, column: usize, columns: &mut Vec<(String, u64)>) {
    let span = |name: &str| cell["attrs"][name].as_u64().unwrap_or(1).clamp(1, MAX_SPAN);
    let end = column + span("colspan") as usize;
    columns.resize(columns.len().max(end), Default::default());
    columns[column..end].fill((String::new(), span("rowspan")));
    columns[column].0 = blocks(cell, "\n").replace('|', "\\|").replace('\n', "<br>");
}

fn mark<'a>(node: &'a Value, kind: &str) -> Option<&'a Value> {
    node["marks"].as_array()?.iter().find(|mark| mark["type"] == kind)
}

fn inline(nodes: &[Value]) -> String {
    marked(nodes, &["strike", "link", "bold", "italic", "code"])
}

/// Neighbours that share the outermost of `kinds` are wrapped together, since `~~a~~~~b~~` is no Markdown.
fn marked(nodes: &[Value], kinds: &[&str]) -> String {
    let Some((&kind, inner_kinds)) = kinds.split_first() else { return nodes.iter().map(leaf).collect() };
    let run = |run: &[Value]| {
        let inside = marked(run, inner_kinds);
        let Some(mark) = mark(&run[0], kind).filter(|_| !inside.trim().is_empty()) else { return inside };
        let core = inside.trim();
        let wrapped = match kind {
            "link" => format!("[{core}]({})", text(&mark["attrs"], "href").replace(' ', "%20")),
            "strike" => format!("~~{core}~~"),
            "bold" => format!("**{core}**"),
            "italic" => format!("*{core}*"),
            _ if core.contains('`') => format!("`` {core} ``"),
            _ => format!("`{core}`"),
        };
        inside.replacen(core, &wrapped, 1)
    };
    nodes.chunk_by(|a, b| mark(a, kind) == mark(b, kind)).map(run).collect()
}

fn leaf(node: &Value) -> String {
    let attributes = &node["attrs"];
    match text(node, "type") {
        "text" => text(node, "text").to_owned(),
        "hardBreak" => "\n".into(),
        "image" => format!("![{}]({})", text(attributes, "alt"), text(attributes, "src")),
        _ if !children(node).is_empty() => inline(children(node)),
        kind => {
            let written = |(name, value): (&String, &Value)| match value {
                Value::Null => None,
                Value::String(_) => Some(format!(" {name}={value}")),
                other => Some(format!(" {name}={}", Value::from(other.to_string()))),
            };
            let attributes: String =
                attributes.as_object().into_iter().flatten().filter_map(written).collect();
            if attributes.is_empty() { attributes } else { format!("[{kind}{attributes}]") }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn node(kind: &str, attrs: Value, content: impl IntoIterator<Item = Value>) -> Value {
        json!({"type": kind, "attrs": attrs, "content": Vec::from_iter(content)})
    }

    fn words(text: &str, marks: &[&str]) -> Value {
        let marks = marks.iter().map(|kind| json!({"type": kind, "attrs": {"href": "https://a.example/"}}));
        json!({"type": "text", "text": text, "marks": Vec::from_iter(marks)})
    }

    fn holding(kind: &str, attrs: Value, text: &str) -> Value {
        node(kind, attrs, [node("paragraph", json!({}), [words(text, &[])])])
    }

    #[test]
    fn every_kind_of_node_keeps_its_meaning() {
        let none = || json!({});
        let cell = |text| holding("tableCell", none(), text);
        let table = [
            vec![cell("画面"), cell("項目"), cell("桁")],
            vec![holding("tableCell", json!({"rowspan": 2}), "登録"), cell("a|b"), cell("80")],
            vec![cell("住所"), cell("120")],
            vec![holding("tableCell", json!({"colspan": 2}), "合計"), cell("200")],
        ];
        let nested = node("bulletList", none(), [holding("listItem", none(), "内")]);
        let mention = json!({"type": "issueMention", "attrs": {"id": "WEB-1", "projectId": 7, "url": null}});
        for (tree, wanted) in [
            (node("heading", json!({"level": 2}), [words("上限", &[])]), "## 上限"),
            (
                node(
                    "paragraph",
                    none(),
                    [words("旧", &["strike"]), words("案 ", &["bold", "strike"]), words("新", &["link"])],
                ),
                "~~旧**案**~~ [新](https://a.example/)",
            ),
            (
                node(
                    "orderedList",
                    json!({"start": 3}),
                    [holding("listItem", none(), "三"), node("listItem", none(), [cell("四"), nested])],
                ),
                "3. 三\n4. 四\n   - 内",
            ),
            (node("taskList", none(), [holding("taskItem", json!({"checked": true}), "済")]), "- [x] 済"),
            (
                node("table", none(), table.map(|cells| node("tableRow", none(), cells))),
                "| 画面 | 項目 | 桁 |\n| --- | --- | --- |\n| 登録 | a\\|b | 80 |\n| 登録 | 住所 | 120 |\n| 合計 |  | 200 |",
            ),
            (node("codeBlock", json!({"language": "sql"}), [words("a\n```", &[])]), "````sql\na\n```\n````"),
            (holding("blockquote", none(), "引用"), "> 引用"),
            (holding("callout", json!({"type": "warn"}), "注意"), "注意"),
            (node("paragraph", none(), [mention]), "[issueMention id=\"WEB-1\" projectId=\"7\"]"),
        ] {
            assert_eq!(markdown(&node("doc", none(), [tree])), wanted);
        }
    }
}
