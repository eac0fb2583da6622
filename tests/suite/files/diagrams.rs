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
