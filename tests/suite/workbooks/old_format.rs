//! An `.xls` file gets the same marks as an `.xlsx`.

use super::biff::{Xls, compound_file, counted, wide, words};
use super::{lines, read, says};

const RED: u16 = 10;
const GREY: u16 = 22;
const AUTOMATIC: u16 = 0x7FFF;

pub fn table() -> Xls {
    let mut xls = Xls::default();
    let (red, struck) = (xls.font(RED, false), xls.font(AUTOMATIC, true));
    let (grey, blue_heading, in_red) =
        (xls.style(0, 0, Some(GREY)), xls.style(0, 0, Some(44)), xls.style(red, 0, None));
    xls.row(0, blue_heading, &["項目", "仕様"]);
    xls.row(1, 0, &["件数"]);
    let changed = xls.share("上限は2050件", &[3, struck, 5, red, 7, 0]);
    xls.shared(1, 1, 0, changed);
    xls.row(2, grey, &["FAX", "数字"]);
    xls.row(3, in_red, &["年齢", "必須"]);
    xls.row(4, 0, &["旧番号", "廃止"]);
    xls.add(0x0208, &words(&[4, 0, 2, 300, 0, 0, 0x20, 0]));
    xls.row(5, 0, &["住所", "都道府県", "内部用"]);
    xls.add(0x007D, &words(&[2, 2, 2000, 0, 1, 0]));
    xls.row(6, 0, &["", "番地"]);
    xls.add(0x00E5, &words(&[1, 5, 6, 0, 0]));
    xls.row(7, 0, &["画面"]);
    let url = wide("https://example.com/a\0");
    let class = [words(&[0xC9E0, 0x79EA]), vec![0; 12]].concat();
    xls.add(
        0x01B8,
        &[words(&[7, 7, 0, 0]), vec![0; 20], words(&[3, 0]), class, words(&[url.len() as u16, 0]), url]
            .concat(),
    );
    xls
}

#[tokio::test]
async fn colours_hidden_cells_merges_and_links_are_marked() {
    let answer = read(table().bytes()).await;
    let expected = [
        "項目|仕様",
        "件数|上限は~~20~~[red: 50]件",
        "[grey fill row] FAX|数字",
        "[red row] 年齢|必須",
        "[hidden row] 旧番号|廃止",
        "住所|都道府県|[hidden: 内部用]",
        "^|番地",
        "[画面](https://example.com/a)",
    ];
    assert_eq!(lines(&answer), expected);
    assert_eq!(answer.json["sheets"][0]["name"], "仕様");
}

#[tokio::test]
async fn every_way_to_store_a_value_is_read() {
    let mut xls = Xls::default();
    let percent = xls.style(0, 9, None);
    // Hundredths of the integer 7, and then the integer -2 beside the float 1.5.
    xls.add(0x027E, &words(&[0, 0, percent, 7 << 2 | 3, 0]));
    xls.add(0x00BD, &words(&[0, 1, 0, 0xFFFA, 0xFFFF, 0, 0, 0x3FF8, 2]));
    xls.add(0x0006, &words(&[1, 0, 0, 0, 0, 0, 0xFFFF]));
    xls.add(0x0207, &counted("計算結果"));
    xls.add(0x0006, &words(&[1, 1, 0, 0, 0, 0, 0x4000]));
    xls.add(0x0205, &words(&[1, 2, 0, 0x0107]));
    xls.add(0x0204, &[words(&[2, 0, 0, 2]), b"\0OK".to_vec()].concat());
    let long = "あ".repeat(5_000) + "終";
    xls.row(3, 0, &[&long, "次"]);
    assert_eq!(
        lines(&read(xls.bytes()).await),
        ["7%|-2|1.5", "計算結果|2|#DIV/0!", "OK", &format!("{long}|次")]
    );
}

struct Object {
    shape_type: u16,
    kind: u16,
    /// The first column and row, and the last.
    cells: [u16; 4],
    /// Each an id and the two halves of its value.
    properties: Vec<u16>,
    state: Vec<u16>,
    text: &'static str,
}

fn node(instance: u16, kind: u16, data: &[u8]) -> Vec<u8> {
    [&words(&[instance << 4, kind, data.len() as u16, 0]), data].concat()
}

pub fn drawing() -> Xls {
    let object = |shape_type, kind, cells, text| Object {
        shape_type,
        kind,
        cells,
        properties: Vec::new(),
        state: Vec::new(),
        text,
    };
    let arrowhead = || vec![0x01D1, 1, 0];
    let objects = [
        object(202, 0x19, [3, 0, 5, 3], "半角も許可"),
        Object { state: vec![0x12, 8, 1, 0, 0, 0], ..object(201, 0x0B, [1, 0, 2, 1], "日次") },
        Object { state: vec![0x12, 8, 0, 0, 0, 0], ..object(201, 0x0C, [2, 0, 3, 1], "週次") },
        object(1, 0x02, [0, 4, 2, 8], "入力"),
        object(1, 0x02, [5, 4, 7, 8], "確認"),
        Object { properties: arrowhead(), ..object(20, 0x01, [2, 6, 5, 6], "") },
        Object { properties: arrowhead(), ..object(32, 0x1E, [9, 20, 9, 21], "") },
        Object { properties: vec![0x01FF, 0, 8], ..object(202, 0x06, [3, 5, 4, 6], "次へ") },
        object(202, 0x06, [0, 12, 2, 14], "10\n20"),
        object(75, 0x08, [1, 30, 5, 40], ""),
    ];
    let pieces = Vec::from_iter((1..).zip(&objects).map(|(id, object): (u16, _)| {
        let [left, top, right, bottom] = object.cells;
        let content = [
            node(object.shape_type, 0xF00A, &words(&[id, 0, 0, 0])),
            node(object.properties.len() as u16 / 3, 0xF00B, &words(&object.properties)),
            node(0, 0xF010, &words(&[0, left, 0, top, 0, right, 0, bottom, 0])),
            node(0, 0xF011, &[]),
        ];
        node(0, 0xF004, &content.concat())
    }));
    // The seventh shape is glued from the fifth to the fourth.
    let rules = node(1, 0xF005, &node(0, 0xF012, &words(&[1, 0, 5, 0, 4, 0, 7, 0, 0, 0, 0, 0])));
    let whole = node(0, 0xF002, &[node(0, 0xF003, &pieces.concat()), rules.clone()].concat());

    let mut xls = Xls::default();
    xls.row(0, 0, &["周期"]);
    xls.add(0x00EC, &whole[..16]);
    for ((id, object), piece) in (1..).zip(&objects).zip(&pieces) {
        // Excel goes over to continuation records in a large drawing.
        xls.add(if id < 5 { 0x00EC } else { 0x003C }, piece);
        xls.add(
            0x005D,
            &[words(&[0x15, 18, object.kind, id]), vec![0; 14], words(&object.state), vec![0; 4]].concat(),
        );
        let length = object.text.chars().count() as u16;
        if length > 0 {
            xls.add(0x01B6, &words(&[0, 0, 0, 0, 0, length, 16, 0, 0]));
            xls.add(0x003C, &[vec![1], wide(object.text)].concat());
            xls.add(0x003C, &words(&[0, 0, 0, 0, length, 0, 0, 0]));
        }
    }
    xls.add(0x00EC, &rules);
    xls.add(0x001C, &words(&[0, 0, 0, 1, 0]));
    xls
}

#[tokio::test]
async fn notes_ticks_shapes_and_arrows_are_read() {
    let expected = [
        "周期[note: 半角も許可]|[x] 日次|[ ] 週次",
        "入力 -> 確認 : 次へ",
        "確認 -> 入力",
        "[shape] 10<br>20",
        "[picture B31]",
    ];
    assert_eq!(lines(&read(drawing().bytes()).await), expected);
}

#[tokio::test]
async fn a_password_is_named_as_the_reason() {
    let mut xls = table();
    xls.global(0x002F, &[1, 0, 1, 0, 1, 0]);
    let answer = read(xls.bytes()).await;
    assert!(says(&answer, "it is protected by a password"), "{answer:?}");
}

#[tokio::test]
async fn an_excel_95_file_gives_its_values_and_says_what_it_lacks() {
    let record = |kind, data: &[u8]| [&words(&[kind, data.len() as u16]), data].concat();
    let (start, end) = (|kind| record(0x0809, &words(&[0x0500, kind, 0, 0])), record(0x000A, &[]));
    let cell = record(0x0203, &words(&[0, 0, 0, 0, 0, 0, 0x4000]));
    let stream =
        [start(5), record(0x0085, b"\x1c\0\0\0\0\0\x01A"), end.clone(), start(0x10), cell, end].concat();
    let answer = read(compound_file("Book", &stream)).await;
    assert!(lines(&answer) == ["2"] && says(&answer, "struck-out text looks current"), "{answer:?}");
}
