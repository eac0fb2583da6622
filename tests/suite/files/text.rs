//! Text in its encodings.

use serde_json::json;

use super::{Attached, read, unread};

const TEXT: &str = "項目,説明\r\n保存件数,一覧に表示する記事の数です。\r\n並び順,新しい順\r\n";

fn utf16() -> Vec<u8> {
    TEXT.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[tokio::test]
async fn text_reads_the_same_in_every_encoding_and_names_it() {
    let legacy = [encoding_rs::SHIFT_JIS, encoding_rs::EUC_JP, encoding_rs::ISO_2022_JP]
        .map(|encoding| (encoding.name(), encoding.encode(TEXT).0.into_owned()));
    let unicode = [
        ("UTF-8", TEXT.into()),
        ("UTF-8", format!("\u{feff}{TEXT}").into_bytes()),
        ("UTF-16LE", [vec![0xFF, 0xFE], utf16()].concat()),
    ];
    for (name, bytes) in unicode.into_iter().chain(legacy) {
        let answer = read("仕様.CSV", bytes).await;
        assert_eq!(
            (&answer.json["text"], &answer.json["encoding"], unread(&answer)),
            (&json!(TEXT), &json!(name), "")
        );
    }
}

#[tokio::test]
async fn a_log_that_ends_inside_a_character_loses_only_that_character() {
    for encoding in [encoding_rs::UTF_8, encoding_rs::SHIFT_JIS, encoding_rs::EUC_JP] {
        let bytes = encoding.encode("保存に失敗しました。再試行").0;
        let answer = read("app.log", &bytes[..bytes.len() - 1]).await;
        assert_eq!(answer.json["text"], "保存に失敗しました。再試\u{fffd}", "{}", encoding.name());
        assert!(unread(&answer).contains("U+FFFD"));
    }
}

#[tokio::test]
async fn a_named_encoding_settles_it() {
    let file = Attached::new("a.txt", utf16()).await;
    assert!(unread(&file.get(json!({})).await).contains("not text"));
    assert_eq!(file.get(json!({"encoding": "utf-16le"})).await.json["text"], TEXT);
    file.replace("a.txt", encoding_rs::SHIFT_JIS.encode("ｱｲ").0.into_owned());
    for name in ["CP932", " sjis ", "Windows-31J"] {
        assert_eq!(file.get(json!({"encoding": name})).await.json["text"], "ｱｲ");
    }
    let refusal =
        file.0.refused("get_file", Attached::arguments(json!({"encoding": "ebcdic"})), "such as UTF-8").await;
    assert!(refusal.requests.is_empty());
}

#[tokio::test]
async fn a_keyword_gives_a_tables_matching_rows_under_its_header() {
    let found = Attached::new("仕様.csv", TEXT).await.get(json!({"keyword": "並び順"})).await;
    assert_eq!(found.json["text"], "項目,説明\r\n並び順,新しい順\r\n");
}
