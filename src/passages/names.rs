//! What a document's name tells before it is opened.

use crate::document::comparable;
use crate::text::caseless;

/// Documents that many changes look things up in, and that no one change is about.
const REFERENCES: [&str; 25] = [
    "定義",
    "一覧",
    "標準",
    "規約",
    "規則",
    "ガイド",
    "手引",
    "マニュアル",
    "handbook",
    "用語",
    "辞書",
    "カタログ",
    "メッセージ",
    "コード設計",
    "コード表",
    "区分値",
    "standard",
    "guideline",
    "convention",
    "definition",
    "glossary",
    "dictionary",
    "catalog",
    "messages",
    "styleguide",
];
/// Of those, the ones that say what a table, a field, a code or a message is.
const DEFINITIONS: [&str; 9] = [
    "定義",
    "メッセージ",
    "コード設計",
    "コード表",
    "コード一覧",
    "区分値",
    "definition",
    "dictionary",
    "messages",
];
const DESIGNS_CALLED_DEFINITIONS: [&str; 8] =
    ["要件定義", "要求定義", "画面定義", "機能定義", "帳票定義", "処理定義", "バッチ定義", "API定義"];
const SPECIFICATIONS: [&str; 7] = ["設計", "仕様", "要件", "design", "spec", "requirement", "docs"];
/// They repeat a design's words, and ask for nothing themselves.
const RECORDS: [&str; 12] = [
    "テスト",
    "試験",
    "エビデンス",
    "議事",
    "報告",
    "見積",
    "テンプレート",
    "雛形",
    "test",
    "evidence",
    "minutes",
    "template",
];
/// How the name of a folder of superseded documents starts or ends.
const OUTDATED: [&str; 7] = ["旧", "旧版", "過去", "過去分", "廃止", "バックアップ", "アーカイブ"];
const OUTDATED_WORDS: [&str; 7] = ["old", "bk", "bak", "backup", "archive", "archives", "obsolete"];

fn has_any(name: &str, words: &[&str]) -> bool {
    let (joined, spaced) = (comparable(name), caseless(name));
    let starts_a_word = |word: &str| {
        spaced.match_indices(word).any(|(at, _)| !spaced[..at].ends_with(|c: char| c.is_ascii_alphabetic()))
    };
    // `latest` is no `test`.
    words.iter().any(|word| if word.is_ascii() { starts_a_word(word) } else { joined.contains(word) })
}

/// Without its extension.
pub fn stem(name: &str) -> &str {
    let is_extension = |ending: &str| {
        ending.len() <= 6 && ending.starts_with(|c: char| c.is_ascii_alphabetic()) && ending.is_ascii()
    };
    name.rsplit_once('.').filter(|(_, ending)| is_extension(ending)).map_or(name, |(stem, _)| stem)
}

/// `設計書_注文一覧` is the design of a screen that lists orders, where `注文一覧` alone is a list.
pub fn is_reference(name: &str) -> bool {
    let name = if has_any(name, &SPECIFICATIONS) { name.replace("一覧", "") } else { name.into() };
    has_any(&DESIGNS_CALLED_DEFINITIONS.iter().fold(name, |name, word| name.replace(word, "")), &REFERENCES)
}

pub fn is_definitions(name: &str) -> bool {
    has_any(name, &DEFINITIONS)
}

/// Whether it is named like a design, a specification or a reference.
pub fn is_specification(name: &str) -> bool {
    has_any(name, &SPECIFICATIONS) || has_any(name, &REFERENCES)
}

/// Whether it is a record, such as a test sheet, of a kind that the words of the change do not ask for.
pub fn is_unasked_record(name: &str, words: &str) -> bool {
    RECORDS.iter().any(|kind| has_any(name, &[kind]) && !has_any(words, &[kind]))
}

pub fn is_outdated_folder(name: &str) -> bool {
    let name = caseless(name);
    let letters = name.trim_matches(|c: char| !c.is_alphabetic());
    OUTDATED
        .iter()
        .any(|word| letters.starts_with(word) || (letters.ends_with(word) && !letters.ends_with("復旧")))
        || name.split(|c: char| !c.is_ascii_alphabetic()).any(|word| OUTDATED_WORDS.contains(&word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_requirements_definition_is_no_reference_and_old_folders_go_by_many_names() {
        assert!(!is_reference("要件定義書.docx") && !is_reference("画面定義書_SC012.docx"));
        assert!(["旧資料", "_old版", "設計_過去分"].iter().all(|name| is_outdated_folder(name)));
        assert!(!is_outdated_folder("障害復旧") && !is_outdated_folder("01_現行"));
    }

    #[test]
    fn names_tell_references_from_designs_and_records() {
        for name in ["テーブル定義書.xlsx", "画面一覧", "Coding_Standards.md", "メッセージ設計書"]
        {
            assert!(is_reference(name), "{name}");
        }
        assert!(!is_reference("画面設計書_注文一覧.xlsx") && !is_reference("請求書発行.docx"));
        assert!(
            is_unasked_record("単体テスト仕様書", "注文を登録する")
                && !is_unasked_record("単体テスト仕様書", "テストを追加")
        );
        assert!(
            !is_unasked_record("latest design", "")
                && is_outdated_folder("99_OLD")
                && !is_outdated_folder("gold")
        );
    }
}
