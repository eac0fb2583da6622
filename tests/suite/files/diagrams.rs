//! draw.io diagrams.

use std::io::Write;

use base64::prelude::*;
use flate2::Compression;
use flate2::write::DeflateEncoder;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;

use super::{read, unread};

const MODEL: &str = r#"<mxGraphModel><root><mxCell id="0"/><mxCell id="1" parent="0"/>
<mxCell id="lane" value="会員" style="swimlane" vertex="1" parent="1"/>
<mxCell id="a" value="&lt;b&gt;一覧&lt;/b&gt;&lt;br&gt;20&amp;nbsp;件" style="html=1;" vertex="1" parent="lane"/>
<UserObject id="b" label="詳細" link="x"><mxCell vertex="1" parent="1"/></UserObject>
<mxCell id="c" value="印刷" style="fontStyle=9" vertex="1" parent="1"/>
<mxCell id="e" edge="1" source="a" target="b" parent="1"/><mxCell id="l" value="選ぶ" vertex="1" parent="e"/>
<mxCell id="f" value="a &lt; b" edge="1" source="c" target="b" style="startArrow=classic;endArrow=none" parent="1"/>
<mxCell id="g" edge="1" source="b" parent="1"/></root></mxGraphModel>"#;

fn file(page: &str) -> String {
    format!(r#"<mxfile><diagram name="遷移">{page}</diagram></mxfile>"#)
}

pub fn plain() -> Vec<u8> {
    file(MODEL).into_bytes()
}

pub fn compressed() -> Vec<u8> {
    let mut packer = DeflateEncoder::new(Vec::new(), Compression::default());
    packer.write_all(utf8_percent_encode(MODEL, NON_ALPHANUMERIC).to_string().as_bytes()).unwrap();
    file(&BASE64_STANDARD.encode(packer.finish().unwrap())).into_bytes()
}

#[tokio::test]
async fn a_diagram_gives_its_labels_and_arrows_however_it_was_saved() {
    let text = "会員\n  一覧<br>20 件\n詳細\n~~印刷~~\n一覧<br>20 件 -> 詳細 : 選ぶ\n詳細 -> ~~印刷~~ : a < b\n詳細 -> ?\n";
    let svg = format!(
        r#"<?xml version="1.0"?><svg content="{}"><g/></svg>"#,
        quick_xml::escape::escape(file(MODEL))
    );
    for (name, bytes) in [("a.drawio", plain()), ("a.xml", compressed()), ("a.drawio.svg", svg.into_bytes())]
    {
        let answer = read(name, bytes).await;
        assert_eq!(answer.json["diagrams"], json!([{"name": "遷移", "text": text}]), "{name}");
        assert!(unread(&answer).contains("not attached"));
    }
}

#[tokio::test]
async fn other_xml_stays_text() {
    assert_eq!(read("a.svg", "<svg><g/></svg>").await.json["text"], "<svg><g/></svg>");
}

/// A shape that is 120 wide and 40 high. Its id is its label.
fn shape(label: &str, style: &str, [x, y]: [u32; 2]) -> String {
    let label = quick_xml::escape::escape(label);
    format!(
        r#"<mxCell id="{label}" value="{label}" style="{style}" vertex="1" parent="1"><mxGeometry x="{x}" y="{y}" width="120" height="40" as="geometry"/></mxCell>"#
    )
}

#[tokio::test]
async fn a_diagram_reads_as_it_is_drawn() {
    let html = |label| shape(label, "html=1", [0, 0]);
    let hidden_layer =
        r#"<mxCell id="old" visible="0" parent="0"/><mxCell id="x" value="20件" vertex="1" parent="old"/>"#;
    let columns = [("50件", [400, 55]), ("変更後", [400, 0]), ("変更前", [0, 0]), ("20件", [0, 60])];
    let ends = shape("公開", "", [0, 0]) + &shape("下書き", "", [300, 0]);
    let unglued = r#"<mxCell id="e" edge="1" parent="1"><mxGeometry as="geometry"><mxPoint x="298" y="20" as="sourcePoint"/><mxPoint x="122" y="20" as="targetPoint"/></mxGeometry></mxCell>"#;
    let property = r#"<object id="p" label="上限 %limit% 件" limit="50" placeholders="1"><mxCell vertex="1" parent="1"/></object>"#;
    let joined = |style: &str| {
        format!(r#"{ends}<mxCell id="e" edge="1" source="公開" target="下書き" style="{style}" parent="1"/>"#)
    };
    for (cells, text) in [
        (joined("startArrow=ERmandOne;endArrow=ERzeroToMany"), "公開\n下書き\n公開 -> 下書き : 1 to 0..n\n"),
        (joined("strokeColor=none"), "公開\n下書き\n"),
        (r#"<mxCell id="a" value="申請"/><mxCell id="b" value="承認"/><mxCell edge="1" source="a" target="b"/>"#.into(), "申請\n承認\n申請 -> 承認\n"),
        (hidden_layer.to_owned(), "[hidden: 20件]\n"),
        (shape("20件", "fontColor=#FFFFFF", [0, 0]), "[hidden: 20件]\n"),
        (shape("20件", "fontColor=#FFFFFF;fillColor=#000080", [0, 0]), "20件\n"),
        (shape("20件", "", [0, 0]) + &shape("50件", "", [0, 0]), "50件\n[hidden: 20件]\n"),
        (html("10<sup>6</sup><ruby>締日<rt>しめび</rt></ruby>"), "10^6締日\n"),
        (html("<ol><li>登録</li><li>退会</li></ol>"), "1. 登録<br>2. 退会\n"),
        (property.into(), "上限 50 件\n"),
        (columns.map(|(label, at)| shape(label, "", at)).concat(), "変更前\n20件\n変更後\n50件\n"),
        (
            html(
                r##"<font color="#990000">5</font><span style="background-color: rgb(255, 255, 0);">0</span>件"##,
            ),
            "[red: 5][yellow fill: 0]件\n",
        ),
        (html(r#"<span style="text-decoration: line-through;">20</span>50"#), "~~20~~50\n"),
        (
            shape("不要", "text;align=center;verticalAlign=middle", [0, 0])
                + &shape("", "ellipse;fillColor=none", [0, 0]),
            "[circled: 不要]\n",
        ),
        (ends.clone() + unglued, "公開\n下書き\n下書き -> 公開\n"),
        (ends + &shape("", "shape=singleArrow;direction=west", [150, 0]), "公開\n下書き\n下書き -> 公開\n"),
    ] {
        let answer =
            read("a.drawio", file(&format!("<mxGraphModel><root>{cells}</root></mxGraphModel>"))).await;
        assert_eq!((answer.json["diagrams"][0]["text"].as_str().unwrap(), unread(&answer)), (text, ""));
    }
}
