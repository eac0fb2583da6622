use super::*;
use crate::document::samples::sheets;
use crate::text::PullRequest;

const PAGE_HEADER: &str = "システム名|受注|作成|山田\n\n";

fn workbook(parts: &[(&str, String)]) -> Document {
    let front = [("表紙", "第1版".to_owned()), ("変更履歴", "No.|内容\n1|新規".to_owned())];
    let all =
        Vec::from_iter(front.iter().chain(parts).map(|(name, text)| (*name, format!("{PAGE_HEADER}{text}"))));
    sheets(&Vec::from_iter(all.iter().map(|(name, text)| (*name, &**text))))
}

fn filler(row: impl Fn(usize) -> String) -> String {
    Vec::from_iter((100..300).map(row)).join("\n")
}

fn design(function: &str, message: &str) -> Document {
    let steps = filler(|step| format!("手順{step}を行う。"));
    workbook(&[
        ("1. 概要", format!("1. {function}\n{function}を行う。")),
        ("2. 処理", format!("2. 処理\n\nNo.|項目|ドメイン\n1|数|注文数量\n\nメッセージ: {message}\n{steps}")),
    ])
}

fn definitions() -> Document {
    let others = filler(|row| format!("{row}|項目{row}|field{row}|9"));
    let rows =
        "1|注文数量|quantity|3\n2|配送先|shipTo|40\n3|在庫なし|errors.stock|0\n4|取消不可|errors.cancel|0";
    workbook(&[("定義", format!("No.|論理名|物理名|桁\n{rows}\n{others}"))])
}

/// Each source's text, and the names of what it leaves out.
fn chosen(
    documents: &[(&str, Document)],
    supplied: Supplied,
    text: &str,
    keywords: &[&str],
    tokens: usize,
) -> Vec<Option<(String, Passages)>> {
    let sources =
        documents.iter().map(|(name, document)| Source { name, document, supplied, links: &[], added: &[] });
    let keywords = Vec::from_iter(keywords.iter().map(|word| word.to_string()));
    let change =
        Change::new(text, "", &PullRequest { keywords: &keywords, ..PullRequest::default() }, vec![text]);
    let written = |passages: Passages| {
        (passages.document.write().parts.into_iter().map(|part| part.text).collect(), passages)
    };
    choose(&Vec::from_iter(sources), &change, tokens)
        .into_iter()
        .map(|passages| passages.map(written))
        .collect()
}

fn names(names: &[Option<String>]) -> Vec<&str> {
    names.iter().flatten().map(String::as_str).collect()
}

#[test]
fn the_design_comes_whole_with_the_rows_that_it_and_the_caller_name() {
    let documents = [
        ("項目定義書.xlsx", definitions()),
        ("設計書_返品受付.xlsx", design("返品受付", "errors.cancel")),
        ("設計書_注文登録.xlsx", design("注文登録", "errors.stock")),
    ];
    let chosen = chosen(&documents, Supplied::Found, "注文を登録する", &["ship_to"], 20_000);
    let [Some((rows, _)), _, Some((design, passages))] = &chosen[..] else { panic!("a document is missing") };
    assert_eq!(
        rows,
        "No.|論理名|物理名|桁\n1|注文数量|quantity|3\n2|配送先|shipTo|40\n3|在庫なし|errors.stock|0\n…\n"
    );
    assert!(
        design.contains("手順299") && design.matches("システム名").count() == 1 && !design.contains("第1版"),
        "{design}"
    );
    assert_eq!((names(&passages.unwanted), passages.did_not_fit.len()), (vec!["変更履歴", "表紙"], 0));
    assert!(chosen[1].is_none());
}

#[test]
fn all_that_an_issue_attaches_comes_whole_unless_it_is_a_reference_beside_a_design() {
    let whole = |documents: &[(&str, Document)], last: &str| {
        let chosen = chosen(documents, Supplied::ByIssue, "添付のとおり注文登録を実装", &[], 20_000);
        chosen.into_iter().flatten().filter(|(text, _)| text.contains(last)).count()
    };
    let designs = ["注文登録", "返品受付"].map(|function| design(function, ""));
    assert_eq!(
        whole(
            &[("仕様_注文登録.xlsx", designs[0].clone()), ("仕様_返品受付.xlsx", designs[1].clone())],
            "手順299"
        ),
        2
    );
    assert_eq!(whole(&[("項目定義書.xlsx", definitions())], "field299"), 1);
    assert_eq!(
        whole(&[("項目定義書.xlsx", definitions()), ("設計書.xlsx", designs[0].clone())], "field299"),
        0
    );
}

#[test]
fn a_cited_section_comes_alone_under_its_headings() {
    let rules = format!(
        "5. 画面\n5.1. 色\n{}\n5.2. ボタン\n右に置く。\n5.3. 余白\n広く取る。",
        filler(|rule| format!("規則{rule}を守る。"))
    );
    let documents = [("UI標準.xlsx", workbook(&[("本文", rules)]))];
    let (text, passages) =
        chosen(&documents, Supplied::ByIssue, "UI標準の 5.2 に合わせる", &[], 20_000).remove(0).unwrap();
    assert_eq!((&*text, names(&passages.unwanted)[0]), ("5. 画面\n…\n5.2. ボタン\n右に置く。\n…\n", "本文"));
}

#[test]
fn a_design_that_does_not_fit_is_cut_and_says_where_to_go_on() {
    let documents = [("設計書_注文登録.xlsx", design("注文登録", "errors.stock"))];
    let (text, passages) = chosen(&documents, Supplied::ByIssue, "注文登録", &[], 600).remove(0).unwrap();
    assert!(text.contains("注文登録を行う") && text.contains("手順100") && text.ends_with("…\n"), "{text}");
    assert!(crate::text::tokens::estimate(&text) <= 600);
    assert_eq!(names(&passages.did_not_fit), ["2. 処理"]);
}

#[test]
fn a_short_document_comes_whole_and_one_that_was_only_found_needs_a_reason() {
    let documents = [("メモ.xlsx", sheets(&[("表紙", "第1版"), ("本文", "色は青")]))];
    let (text, passages) = chosen(&documents, Supplied::ByIssue, "注文登録", &[], 20_000).remove(0).unwrap();
    assert!(text.contains("第1版") && text.contains("色は青") && passages.unwanted.is_empty());
    assert!(chosen(&documents, Supplied::Found, "注文登録", &[], 20_000)[0].is_none());
}
