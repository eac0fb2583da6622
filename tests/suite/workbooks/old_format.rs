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

fn object(shape_type: u16, kind: u16, cells: [u16; 4], text: &'static str) -> Object {
    Object { shape_type, kind, cells, properties: Vec::new(), state: Vec::new(), text }
}

pub fn drawing() -> Xls {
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
    let mut xls = Xls::default();
    xls.row(0, 0, &["周期"]);
    draw(&mut xls, &objects);
    xls.add(0x001C, &words(&[0, 0, 0, 1, 0]));
    xls
}

fn draw(xls: &mut Xls, objects: &[Object]) {
    let pieces = Vec::from_iter((1..).zip(objects).map(|(id, object): (u16, _)| {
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

    xls.add(0x00EC, &whole[..16]);
    for ((id, object), piece) in (1..).zip(objects).zip(&pieces) {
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
async fn only_what_is_seen_is_current() {
    const WHITE: u16 = 9;
    let mut xls = Xls::default();
    let white = xls.font(WHITE, false);
    let (in_white, blank_format) = (xls.style(white, 0, None), xls.formatted(";;;"));
    xls.row(0, 0, &["postalCode", "member_id"]);
    xls.add(0x00E5, &words(&[1, 0, 0, 0, 1]));
    xls.row(1, in_white, &["白"]);
    xls.row(2, blank_format, &["書式"]);
    xls.row(3, 0, &["上限", "20件"]);
    xls.row(4, 0, &["高さなし"]);
    xls.add(0x0208, &words(&[4, 0, 1, 0, 0, 0, 0x40, 0]));
    draw(&mut xls, &[object(1, 0x02, [1, 3, 2, 4], "50件")]);
    let expected = [
        "postalCode",
        "[hidden: 白]",
        "[hidden: 書式]",
        "上限|[hidden: 20件]",
        "[shape] 50件",
        "[hidden row] 高さなし",
    ];
    assert_eq!(lines(&read(xls.bytes()).await), expected);
}

#[tokio::test]
async fn exponents_indents_choices_and_withdrawals_are_marked() {
    let mut xls = Xls::default();
    let raised = xls.add_font([220, 0, AUTOMATIC, 400, 1, 0, 0, 0]);
    let indented = xls.add_style([0, 0, 0, 1, 1, 0, 0, 0, 0, 64]);
    let (crossed, grey) =
        (xls.add_style([0, 0, 0, 0, 0, 0, 0xC000, 0, 0x20, 64]), xls.style(0, 0, Some(GREY)));
    xls.add(0x0014, &counted("&C旧版"));
    xls.row(0, 0, &["項目", "新規", "編集"]);
    xls.row(1, 0, &["通知", "要", "不要"]);
    xls.row(2, indented, &["件数"]);
    let power = xls.share("106", &[2, raised]);
    xls.shared(2, 1, 0, power);
    xls.row(3, crossed, &["性別"]);
    xls.add(0x00BE, &words(&[3, 1, crossed, grey, 2]));
    let list = [vec![0x17, 4, 1], wide("要\0不要")].concat();
    let texts = ["\0", "\0", "迷えば要", "\0"].map(counted).concat();
    xls.add(
        0x01BE,
        &[words(&[3, 0]), texts, words(&[list.len() as u16, 0]), list, words(&[0, 0, 1, 1, 9, 1, 1])]
            .concat(),
    );
    draw(&mut xls, &[Object { properties: vec![0x01BF, 0, 0x10], ..object(3, 0x03, [2, 1, 3, 2], "") }]);
    let expected = [
        "[header or footer: 旧版]",
        "項目|新規[choices: 要, 不要][note: 迷えば要]|編集",
        "通知|要|[circled: 不要]",
        "  件数|10^6",
        "~~性別~~|[crossed out]|[grey fill]",
    ];
    assert_eq!(lines(&read(xls.bytes()).await), expected);
}

#[tokio::test]
async fn an_excel_95_file_keeps_its_code_page_formats_and_fonts() {
    let record = |kind, data: &[u8]| [&words(&[kind, data.len() as u16]), data].concat();
    let (start, end) = (|kind| record(0x0809, &words(&[0x0500, kind, 0, 0])), record(0x000A, &[]));
    let japanese = |text: &str| encoding_rs::SHIFT_JIS.encode(text).0.into_owned();
    let short = |text: &str| [vec![japanese(text).len() as u8], japanese(text)].concat();
    let long = |text: &str| [words(&[japanese(text).len() as u16]), japanese(text)].concat();
    let font = |flags| record(0x0031, &words(&[220, flags, AUTOMATIC, 400, 0, 0, 0, 0]));
    let style = |font, format| record(0x00E0, &words(&[font, format, 0, 0, 0, 0, 0, 0]));
    let number =
        |column, style| record(0x0203, &[&words(&[0, column, style])[..], &46113f64.to_le_bytes()].concat());
    let globals = [
        start(5),
        record(0x0042, &words(&[932])),
        font(0),
        font(8),
        record(0x041E, &[words(&[164]), short("#,##0\"円\"")].concat()),
        style(0, 0),
        style(0, 164),
        style(0, 14),
        style(1, 0),
    ]
    .concat();
    let tab = |offset: usize| record(0x0085, &[words(&[offset as u16, 0, 0]), short("仕様")].concat());
    let sheet = [
        start(0x10),
        number(0, 0),
        number(1, 1),
        number(2, 2),
        record(0x0204, &[words(&[1, 0, 3]), long("廃止")].concat()),
        record(0x001C, &[words(&[1, 0]), long("来期から")].concat()),
        record(0x005D, &[0; 34]),
        end.clone(),
    ];
    let tab = tab(globals.len() + tab(0).len() + end.len());
    let answer = read(compound_file("Book", &[globals, tab, end, sheet.concat()].concat())).await;
    assert_eq!(lines(&answer), ["46113|46,113円|2026-04-01", "~~廃止~~[note: 来期から]"]);
    assert!(
        answer.json["sheets"][0]["name"] == "仕様" && says(&answer, "Of an Excel 95 file, shapes"),
        "{answer:?}"
    );
}
