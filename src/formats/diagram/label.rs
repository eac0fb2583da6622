//! A draw.io label, which is often HTML.

use quick_xml::escape::unescape;

use crate::document::{Marks, Text};

const STRUCK_FONT: u32 = 8;

/// A style is written `rounded=1;html=1;`.
pub(super) fn style_value<'a>(style: &'a str, key: &str) -> Option<&'a str> {
    style.split(';').find_map(|setting| setting.strip_prefix(key)?.strip_prefix('='))
}

pub(super) fn text(value: &str, style: &str) -> Text {
    let text = if style_value(style, "html") == Some("1") { without_tags(value) } else { value.into() };
    let lines = text.lines().into_iter().map(Text::trimmed).filter(|line| !line.is_blank());
    let mut text = Text::joined(lines, "\n");
    let font = style_value(style, "fontStyle").and_then(|bits| bits.parse::<u32>().ok()).unwrap_or(0);
    text.mark(|marks| marks.is_struck |= font & STRUCK_FONT != 0);
    text
}

/// `a<br><strike>b</strike>` becomes `a`, a line break and a struck `b`.
fn without_tags(html: &str) -> Text {
    let mut pieces = html.split('<');
    let (mut text, mut marks) =
        (Text::from(&*unescaped(pieces.next().unwrap_or_default())), Marks::default());
    for piece in pieces {
        let (tag, after) = piece.split_once('>').unwrap_or(("", piece));
        match tag.trim_matches('/').split(' ').next().unwrap_or_default() {
            "br" | "div" | "p" | "li" | "tr" | "hr" | "h1" | "h2" | "h3" => text.append("\n".into()),
            "td" | "th" => text.append(" ".into()),
            "s" | "strike" | "del" => marks.is_struck = !tag.starts_with('/'),
            _ => {}
        }
        text.push_words(&unescaped(after), marks.clone());
    }
    text
}

fn unescaped(html: &str) -> String {
    let text = html.replace("&nbsp;", " ");
    unescape(&text).map_or_else(|_| text.clone(), Into::into)
}
