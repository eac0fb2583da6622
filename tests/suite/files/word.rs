//! A Word document reads as its pages show it.

use super::made::{self, Word};
use super::{Attached, read, unread};

/// The text of a document that leaves nothing out.
async fn text_of(document: Word) -> String {
    let answer = read("仕様.docx", document.bytes()).await;
    assert_eq!(unread(&answer), "");
    answer.json["text"].as_str().unwrap().to_owned()
}

async fn check(cases: &[(String, &str)]) {
    for (body, text) in cases {
        assert_eq!(text_of(Word { body: body.clone(), ..Word::default() }).await, *text, "{body}");
    }
}

fn plain(text: &str) -> String {
    Word::run("", text)
}

fn paragraph(properties: &str, content: &str) -> String {
    format!("<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>")
}

/// `上限は`, and then `content`.
fn limit(content: &str) -> String {
    paragraph("", &(plain("上限は") + content))
}

fn field(data: &str, instruction: &str) -> String {
    format!(
        r#"<w:r><w:fldChar w:fldCharType="begin">{data}</w:fldChar></w:r><w:r><w:instrText>{instruction}</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>"#
    )
}

fn cell(properties: &str, text: &str) -> String {
    format!("<w:tc><w:tcPr>{properties}</w:tcPr>{}</w:tc>", Word::paragraph("", text))
}

fn table(rows: &[[String; 2]]) -> String {
    format!(
        "<w:tbl>{}</w:tbl>",
        rows.iter().map(|row| format!("<w:tr>{}</w:tr>", row.concat())).collect::<String>()
    )
}

fn row(properties: &str, texts: [&str; 2]) -> [String; 2] {
    texts.map(|text| cell(properties, text))
}

fn shade(fill: &str) -> String {
    format!(r#"<w:shd w:val="clear" w:fill="{fill}"/>"#)
}

/// A shape of Word 2007, 80 points wide and 30 high.
fn old_shape(name: &str, [left, top]: [u32; 2], more: &str, text: &str) -> String {
    format!(
        r#"<w:r><w:pict><v:{name} style="position:absolute;margin-left:{left}pt;margin-top:{top}pt;width:80pt;height:30pt" {more}><v:textbox><w:txbxContent>{}</w:txbxContent></v:textbox></v:{name}></w:pict></w:r>"#,
        Word::paragraph("", text)
    )
}

fn graphic(content: &str) -> String {
    paragraph(
        "",
        &format!(
            "<w:r><w:drawing><wp:inline><a:graphic><a:graphicData>{content}</a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"
        ),
    )
}

#[tokio::test]
async fn only_what_is_seen_is_current() {
    let white = r#"<w:color w:val="FFFFFF"/>"#;
    let on_navy = format!(
        "<w:tc><w:tcPr>{}</w:tcPr>{}</w:tc>",
        shade("000080"),
        paragraph("", &Word::run(white, "項目"))
    );
    let deleted_row = [r#"<w:trPr><w:del w:id="1"/></w:trPr>"#.to_owned() + &cell("", "旧"), cell("", "20")];
    check(&[
        (limit(&(Word::run("<w:vanish/>", "20") + &plain("50"))), "上限は50\n"),
        (limit(&Word::run(white, "20")), "上限は[hidden: 20]\n"),
        (limit(&Word::run(r#"<w:sz w:val="2"/>"#, "20")), "上限は[hidden: 20]\n"),
        (limit(&Word::run(r#"<w:highlight w:val="black"/>"#, "20")), "上限は[hidden: 20]\n"),
        (limit(&format!("<w:moveFrom>{}</w:moveFrom>", plain("20"))), "上限は\n"),
        (
            table(&[[on_navy, cell("", "値")], deleted_row, [cell("<w:vMerge/>", "20"), cell("", "50")]]),
            "項目|値\n^|50\n",
        ),
        (
            paragraph("", &(old_shape("rect", [0, 0], "", "20件") + &old_shape("rect", [0, 0], "", "50件"))),
            "50件\n[hidden: 20件]\n",
        ),
    ])
    .await;
}

#[tokio::test]
async fn characters_keep_their_meaning() {
    let math = |content: &str| limit(&format!("<m:oMath>{content}</m:oMath>"));
    let term = |name: &str, text: &str| format!("<m:{name}><m:r><m:t>{text}</m:t></m:r></m:{name}>");
    let fraction = format!("<m:f>{}{}</m:f>", term("num", "p×10"), term("den", "110"));
    let floor = format!(
        r#"<m:d><m:dPr><m:begChr m:val="⌊"/><m:endChr m:val="⌋"/></m:dPr>{}</m:d>"#,
        term("e", "x/100")
    );
    let sum = format!(
        r#"<m:nary><m:naryPr><m:chr m:val="∑"/></m:naryPr>{}{}{}</m:nary>"#,
        term("sub", "i=1"),
        term("sup", "n"),
        term("e", "x")
    );
    let ruby = format!(
        "<w:r><w:ruby><w:rt>{}</w:rt><w:rubyBase>{}</w:rubyBase></w:ruby></w:r>",
        plain("しめび"),
        plain("締日")
    );
    let darkened = r#"<w14:textFill><w14:solidFill><w14:srgbClr w14:val="FFFFFF"><w14:shade w14:val="10000"/>
        </w14:srgbClr></w14:solidFill></w14:textFill>"#;
    let filled = |colour: &str, alpha: u32| {
        let colour =
            format!(r#"<w14:srgbClr w14:val="{colour}"><w14:alpha w14:val="{alpha}"/></w14:srgbClr>"#);
        limit(&Word::run(
            &format!("<w14:textFill><w14:solidFill>{colour}</w14:solidFill></w14:textFill>"),
            "50",
        ))
    };
    check(&[
        (limit(&ruby), "上限は締日\n"),
        (limit(&field("", r#"EQ \* jc2 \* "Font:明朝" \o\ad(\s\up 9(しめび),締日)"#)), "上限は締日\n"),
        (limit(&field("", r"eq \f(a+1,2)")), "上限は(a+1)/2\n"),
        (limit(&(plain("10") + &Word::run(r#"<w:vertAlign w:val="superscript"/>"#, "6"))), "上限は10^6\n"),
        (limit(&(plain("x") + &Word::run(r#"<w:position w:val="-8"/>"#, "1"))), "上限はx_1\n"),
        (limit(r#"<w:r><w:sym w:font="Symbol" w:char="F0A3"/><w:t>5</w:t></w:r>"#), "上限は≤5\n"),
        (math(&fraction), "上限は(p×10)/110\n"),
        (math(&(fraction.clone() + "<m:r><m:t>x</m:t></m:r>")), "上限は((p×10)/110)x\n"),
        (math(&format!("<m:sSup>{}{}</m:sSup>", term("e", "2"), term("sup", "n-1"))), "上限は2^(n-1)\n"),
        (math(&format!("<m:rad><m:deg/>{}</m:rad>", term("e", "a+b"))), "上限は√(a+b)\n"),
        (
            math(&format!(
                "<m:borderBox><m:borderBoxPr><m:strikeH/></m:borderBoxPr>{}</m:borderBox>",
                term("e", "50")
            )),
            "上限は~~50~~\n",
        ),
        (limit(&Word::run("<w14:textFill><w14:noFill/></w14:textFill>", "50")), "上限は[hidden: 50]\n"),
        (filled("FFFFFF", 0), "上限は[hidden: 50]\n"),
        (filled("000000", 100_000), "上限は[hidden: 50]\n"),
        (filled("000000", 30_000), "上限は50\n"),
        (limit(&Word::run(darkened, "50")), "上限は50\n"),
        (math(&floor), "上限は⌊x/100⌋\n"),
        (math(&sum), "上限は∑_(i=1)^n x\n"),
    ])
    .await;
}

#[tokio::test]
async fn lists_have_the_labels_that_word_shows_also_in_tables() {
    let level = |depth: u8, style: &str, pattern: &str| {
        format!(
            r#"<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{style}"/><w:lvlText w:val="{pattern}"/></w:lvl>"#
        )
    };
    let definition = |id: u8, levels: &[String]| {
        format!(
            r#"<w:abstractNum w:abstractNumId="{id}">{}</w:abstractNum><w:num w:numId="{id}"><w:abstractNumId w:val="{id}"/></w:num>"#,
            levels.concat()
        )
    };
    let numbering = [
        definition(2, &[level(0, "decimal", "第%1条"), level(1, "decimal", "(%2)"), level(2, "aiueoFullWidth", "%3")]),
        definition(3, &[level(0, "decimalZero", "REQ-%1")]),
        r#"<w:num w:numId="4"><w:abstractNumId w:val="3"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>"#.into(),
    ];
    let item = |list: u8, depth: u8, text: &str| {
        paragraph(
            &format!(r#"<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list}"/></w:numPr>"#),
            &plain(text),
        )
    };
    let numbered_row = |list, text| [format!("<w:tc>{}</w:tc>", item(list, 0, "")), cell("", text)];
    let deleted = r#"<w:numPr><w:numId w:val="2"/></w:numPr><w:rPr><w:del w:id="1"/></w:rPr>"#;
    let body = [
        item(2, 0, "登録"),
        paragraph(deleted, "<w:del><w:r><w:delText>休会</w:delText></w:r></w:del>"),
        item(2, 0, "退会"),
        item(2, 1, "停止"),
        item(2, 1, "履歴"),
        item(2, 2, "注文"),
        item(2, 2, "決済"),
        table(&[
            numbered_row(3, "検索"),
            numbered_row(3, "出力"),
            numbered_row(4, "取込"),
            numbered_row(4, "削除"),
        ]),
    ];
    assert_eq!(
        text_of(Word { body: body.concat(), numbering: numbering.concat(), ..Word::default() }).await,
        "第1条 登録\n第2条 退会\n  (1) 停止\n  (2) 履歴\n    ア 注文\n    イ 決済\nREQ-01|検索\nREQ-02|出力\nREQ-07|取込\nREQ-08|削除\n"
    );
}

#[tokio::test]
async fn the_contents_are_not_headings_and_a_note_stays_in_its_section() {
    let note = format!(r#"<w:footnote w:id="5">{}</w:footnote>"#, Word::paragraph("", "税込み"));
    let body = [
        Word::paragraph("TOC1", "1.1 料金"),
        Word::paragraph("H1", "料金"),
        limit(r#"<w:r><w:footnoteReference w:id="5"/></w:r>"#),
        Word::paragraph("H1", "料金"),
    ];
    let parts = vec![("footnotes", "footnotes.xml", made::root("w:footnotes", &note))];
    let file =
        Attached::new("仕様.docx", Word { body: body.concat(), parts, ..Word::default() }.bytes()).await;
    assert_eq!(file.part("1").await.json["text"], "# 1. 料金\n上限は[^1]\n[^1]: 税込み\n");
    assert_eq!(file.part("1.1").await.json["parts"], serde_json::json!(["(start)", "1. 料金", "2. 料金"]));
}

#[tokio::test]
async fn order_and_columns_follow_the_page() {
    let late = [r#"<w:trPr><w:gridBefore w:val="1"/></w:trPr>"#.to_owned(), cell("", "可")];
    let indented = |twips: u32, text| paragraph(&format!(r#"<w:ind w:left="{twips}"/>"#), &plain(text));
    let tree_row = |twips, text| [format!("<w:tc>{}</w:tc>", indented(twips, text)), cell("", "型")];
    let boxes = [([200, 38], "50件"), ([0, 0], "変更前"), ([200, 0], "変更後"), ([0, 40], "20件")];
    let arrow = r#"<w:r><w:pict><v:line style="position:absolute" from="200pt,15pt" to="80pt,15pt"><v:stroke endarrow="block"/></v:line></w:pict></w:r>"#;
    check(&[
        (table(&[row("", ["機能", "一般"]), late]), "機能|一般\n|可\n"),
        (
            [indented(200, "注文"), indented(600, "明細"), indented(200, "会員")].concat(),
            "注文\n  明細\n会員\n",
        ),
        (
            table(&[
                row("", ["項目", "型"]),
                tree_row(0, "注文"),
                tree_row(200, "明細"),
                tree_row(400, "数量"),
            ]),
            "項目|型\n注文|型\n  明細|型\n    数量|型\n",
        ),
        (
            paragraph("", &boxes.map(|(at, text)| old_shape("rect", at, "", text)).concat()),
            "変更前\n20件\n変更後\n50件\n",
        ),
        (
            paragraph(
                "",
                &(old_shape("rect", [0, 0], "", "公開") + &old_shape("rect", [200, 0], "", "下書き") + arrow),
            ),
            "公開\n下書き\n下書き -> 公開\n",
        ),
    ])
    .await;
}

#[tokio::test]
async fn choices_and_withdrawals_are_marked_and_decoration_is_not() {
    let colour = |hex: &str, text| Word::run(&format!(r#"<w:color w:val="{hex}"/>"#), text);
    let check_box =
        |state| field(&format!("<w:ffData><w:checkBox>{state}</w:checkBox></w:ffData>"), "FORMCHECKBOX");
    let list = r#"<w:ffData><w:ddList><w:result w:val="1"/><w:listEntry w:val="20"/><w:listEntry w:val="50"/></w:ddList></w:ffData>"#;
    let control = |settings: &str, text| {
        format!("<w:sdt><w:sdtPr>{settings}</w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt>", plain(text))
    };
    let (header, grey) = (row(&shade("BFBFBF"), ["項目", "必須"]), shade("A6A6A6"));
    let crossed = r#"<w:tcBorders><w:tl2br w:val="single"/></w:tcBorders>"#;
    let blue_heading = paragraph(r#"<w:outlineLvl w:val="0"/>"#, &colour("2E74B5", "概要"));
    check(&[
        (limit(&Word::run(r#"<w:highlight w:val="yellow"/>"#, "40")), "上限は[yellow fill: 40]\n"),
        (
            limit(&Word::run(r#"<w:shd w:val="pct15" w:color="auto" w:fill="FFFFFF"/>"#, "40")),
            "上限は[grey fill: 40]\n",
        ),
        (limit(&Word::run(r#"<w:strike/><w:dstrike w:val="0"/>"#, "40")), "上限は~~40~~\n"),
        (
            limit(&[colour("990000", "5"), colour("0070C0", "0"), colour("222222", "件")].concat()),
            "上限は[red: 5][blue: 0]件\n",
        ),
        (blue_heading.repeat(3), "# 概要\n# 概要\n# 概要\n"),
        (limit(&field("", r"eq \o\ac(○,要)")), "上限は[circled: 要]\n"),
        (limit(&(check_box("<w:checked/>") + &check_box(r#"<w:default w:val="0"/>"#))), "上限は[x][ ]\n"),
        (limit(&field(list, "FORMDROPDOWN")), "上限は50[choices: 20, 50]\n"),
        (limit(&control(r#"<w14:checkbox><w14:checked w14:val="1"/></w14:checkbox>"#, "R")), "上限は[x]\n"),
        (limit(&control("<w:showingPlcHdr/>", "数を入力")), "上限は[grey: 数を入力]\n"),
        (
            table(&[header.clone(), row("", ["氏名", "○"]), row(&grey, ["性別", "○"])]),
            "項目|必須\n氏名|○\n[grey fill row] 性別|○\n",
        ),
        (
            table(&[[cell(&grey, "件名"), cell("", "検索")], [cell(&grey, "版"), cell("", "2")]]),
            "件名|検索\n版|2\n",
        ),
        (
            table(&[
                header,
                [cell(crossed, "氏名"), cell(crossed, "")],
                [cell("", "住所"), cell(&shade("FFFF00"), "")],
            ]),
            "項目|必須\n~~氏名~~|[crossed out]\n住所|[yellow fill]\n",
        ),
    ])
    .await;
}

#[tokio::test]
async fn wrapped_content_is_unwrapped() {
    let point = |id: u8, text| {
        format!(r#"<dgm:pt modelId="{id}"><dgm:t><a:p><a:r><a:t>{text}</a:t></a:r></a:p></dgm:t></dgm:pt>"#)
    };
    let link = |(from, to, order): (u8, u8, u8)| {
        format!(r#"<dgm:cxn srcId="{from}" destId="{to}" srcOrd="{order}"/>"#)
    };
    let smart_art = format!(
        r#"<dgm:ptLst><dgm:pt modelId="0" type="doc"><dgm:prSet loCatId="process"/></dgm:pt>{}</dgm:ptLst><dgm:cxnLst>{}</dgm:cxnLst>"#,
        [point(1, "支払"), point(2, "申請"), point(3, "月末")].concat(),
        [(0, 1, 1), (0, 2, 0), (1, 3, 0)].map(link).concat()
    );
    let chart = r#"<c:chart><c:plotArea><c:barChart><c:ser><c:tx><c:v>率</c:v></c:tx><c:cat><c:strLit><c:pt idx="0"><c:v>4月</c:v></c:pt></c:strLit></c:cat>
        <c:val><c:numLit><c:formatCode>0%</c:formatCode><c:pt idx="0"><c:v>0.25</c:v></c:pt></c:numLit></c:val></c:ser></c:barChart></c:plotArea></c:chart>"#;
    let inner = |text| Word { body: Word::paragraph("", text), ..Word::default() }.bytes();
    let body = [
        graphic(r#"<dgm:relIds r:dm="art.xml"/>"#),
        graphic(r#"<c:chart r:id="chart.xml"/>"#),
        r#"<w:altChunk r:id="chunk.docx"/>"#.into(),
        limit(r#"<w:r><w:object><o:OLEObject r:id="object.bin"/></w:object></w:r>"#),
    ];
    let parts = vec![
        ("diagramData", "art.xml", made::root("dgm:dataModel", &smart_art)),
        ("chart", "chart.xml", made::root("c:chartSpace", chart)),
        ("aFChunk", "chunk.docx", inner("再送は五回まで")),
        ("package", "object.bin", inner("330円")),
    ];
    assert_eq!(
        text_of(Word { body: body.concat(), parts, ..Word::default() }).await,
        "申請\n支払\n  月末\n申請 -> 支払\n[chart]\n|率\n4月|25%\n再送は五回まで\n上限は[embedded file 1]\n# embedded file 1\n330円\n"
    );
}

#[tokio::test]
async fn a_chart_keeps_the_groups_of_its_categories_and_rounds_scaled_values() {
    let chart = r#"<c:chart><c:plotArea><c:barChart><c:ser><c:tx><c:v>上限</c:v></c:tx><c:cat><c:multiLvlStrRef><c:multiLvlStrCache>
        <c:lvl><c:pt idx="0"><c:v>一般</c:v></c:pt><c:pt idx="1"><c:v>管理者</c:v></c:pt></c:lvl>
        <c:lvl><c:pt idx="0"><c:v>変更前</c:v></c:pt></c:lvl></c:multiLvlStrCache></c:multiLvlStrRef></c:cat>
        <c:val><c:numLit><c:formatCode>0,;[Red]0,</c:formatCode><c:pt idx="0"><c:v>1999</c:v></c:pt><c:pt idx="1"><c:v>-3000</c:v></c:pt></c:numLit></c:val>
        </c:ser></c:barChart></c:plotArea></c:chart>"#;
    let parts = vec![("chart", "chart.xml", made::root("c:chartSpace", chart))];
    assert_eq!(
        text_of(Word { body: graphic(r#"<c:chart r:id="chart.xml"/>"#), parts, ..Word::default() }).await,
        "[chart]\n|上限\n変更前 / 一般|2\n変更前 / 管理者|-3\n"
    );
}

#[tokio::test]
async fn what_cannot_be_put_into_words_is_named() {
    for (body, why) in [
        (limit(&old_shape("oval", [30, 0], r#"filled="f""#, "")), "drawn over"),
        (limit(r#"<w:r><w:object><o:OLEObject r:id="gone.bin"/></w:object></w:r>"#), "mbedded"),
        (limit("") + r#"<w:altChunk r:id="gone.rtf"/>"#, "mbedded"),
        (
            limit("")
                + &table(&[row("", ["", ""])])
                    .replace("<w:tbl>", r#"<w:tbl><w:tblPr><w:tblStyle w:val="Gone"/></w:tblPr>"#),
            "table's style",
        ),
        (limit("") + &graphic("<am3d:model3d/>"), "not understood"),
        (limit("") + "<w:p><w:r>", "damaged"),
    ] {
        let answer = read("仕様.docx", Word { body, ..Word::default() }.bytes()).await;
        assert!(unread(&answer).contains(why) && answer.json["text"] == "上限は\n", "{answer:?}");
    }
}

#[tokio::test]
async fn a_saved_web_page_is_read_where_word_shows_it() {
    let page = "MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary=b\r\n\r\n--b\r\n\
        Content-Type: text/html; charset=utf-8\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n\
        <p>=E4=BA=94=E5=9B=9E</p>\r\n--b--\r\n";
    let body = limit("") + r#"<w:altChunk r:id="chunk.mht"/>"#;
    let parts = vec![("aFChunk", "chunk.mht", page.as_bytes().to_vec())];
    assert_eq!(text_of(Word { body, parts, ..Word::default() }).await, "上限は\n五回\n");
}
