//! Zip archives.

use serde_json::json;

use super::{Attached, made, office, read, unread};
use crate::support::column;

/// The writer takes only UTF-8, so a stand-in of the same length is replaced afterwards.
fn with_raw_name(name: &[u8]) -> Vec<u8> {
    let stand_in = "x".repeat(name.len());
    let mut bytes = made::zip([(&stand_in, "値")]);
    for at in memchr::memmem::find_iter(&bytes.clone(), &stand_in) {
        bytes[at..at + name.len()].copy_from_slice(name);
    }
    bytes
}

#[tokio::test]
async fn names_read_the_same_from_windows_and_macos() {
    let windows = encoding_rs::SHIFT_JIS.encode("表示\\データ.txt").0;
    for name in [&windows[..], "表示/テ\u{3099}ータ.txt".as_bytes(), "表示/データ.txt".as_bytes()] {
        let file = Attached::new("資料.zip", with_raw_name(name)).await;
        let listing = file.get(json!({})).await;
        assert_eq!(listing.json["entries"], json!([{"name": "表示/データ.txt", "size": 3}]));
        assert!(unread(&listing).contains("only listed"));
        assert_eq!(file.part("表示/データ.txt").await.json["text"], "値");
    }
}

#[tokio::test]
async fn an_entry_is_read_like_any_file_and_has_parts_of_its_own() {
    let inner = made::zip([("memo.txt", "奥")]);
    let entries = [
        ("docs/仕様.docx", office::specification()),
        ("docs/inner.zip", inner),
        ("a/same.txt", "a".into()),
        ("b/same.txt", "b".into()),
        ("__MACOSX/._same.txt", Vec::new()),
    ];
    let file = Attached::new("資料.zip", made::zip(entries)).await;
    let chapter = file.part("仕様.docx/削除").await;
    assert!(
        chapter.json["entry"] == "docs/仕様.docx"
            && chapter.json["text"].as_str().unwrap().starts_with("# 2. 削除")
    );
    assert_eq!(chapter.json["parts"][0], "docs/仕様.docx/1. 一覧");
    assert_eq!(file.part("docs/inner.zip/memo.txt").await.json["text"], "奥");
    assert_eq!(file.part("b/same.txt").await.json["text"], "b");
    let ambiguous = file.part("same.txt").await;
    assert!(
        unread(&ambiguous).contains("no such part") && column(&ambiguous.json["entries"], "name").len() == 4
    );
    let named = file.get(json!({"keyword": "仕様"})).await;
    assert!(
        column(&named.json["entries"], "name") == ["docs/仕様.docx"] && unread(&named).contains("names only")
    );
}

#[tokio::test]
async fn entries_of_one_name_are_said_to_be_so() {
    let mut bytes = made::zip([("a.txt", "旧"), ("b.txt", "新")]);
    assert!(!unread(&read("資料.zip", bytes.clone()).await).contains("share a name"));
    for at in memchr::memmem::find_iter(&bytes.clone(), "b.txt") {
        bytes[at] = b'a';
    }
    let file = Attached::new("資料.zip", bytes).await;
    assert!(unread(&file.get(json!({})).await).contains("share a name"));
    assert!(unread(&file.part("a.txt").await).contains("share a name"));
}

#[tokio::test]
async fn entries_behind_a_password_are_listed_and_said_to_be_so() {
    let mut bytes = made::zip([("secret.txt", "値")]);
    let listed = memchr::memmem::find(&bytes, b"PK\x01\x02").unwrap();
    for flags in [6, listed + 8] {
        bytes[flags] |= 1;
    }
    assert!(unread(&read("資料.zip", bytes.clone()).await).contains("password"));
    assert!(unread(&Attached::new("資料.zip", bytes).await.part("secret.txt").await).contains("password"));
}
