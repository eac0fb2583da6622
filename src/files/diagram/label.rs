//! A draw.io label, which is often HTML, as one line of text.

use quick_xml::escape::unescape;

const STRUCK_FONT: u32 = 8;

/// A style is written `rounded=1;html=1;`.
pub(super) fn style_value<'a>(style: &'a str, key: &str) -> Option<&'a str> {
    style.split(';').find_map(|setting| setting.strip_prefix(key)?.strip_prefix('='))
}

pub(super) fn plain(value: &str, style: &str) -> String {
    let text = if style_value(style, "html") == Some("1") { without_tags(value) } else { value.to_owned() };
    let lines: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let font = style_value(style, "fontStyle").and_then(|bits| bits.parse::<u32>().ok()).unwrap_or(0);
    match lines.join("<br>") {
        text if font & STRUCK_FONT != 0 && !text.is_empty() => format!("~~{text}~~"),
        text => text,
    }
}

/// `a<br><strike>b</strike>` becomes `a`, a line break and `~~b~~`.
fn without_tags(html: &str) -> String {
    let mut pieces = html.split('<');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (tag, after) = piece.split_once('>').unwrap_or(("", piece));
        text += match tag.trim_matches('/').split(' ').next().unwrap_or_default() {
            "br" | "div" | "p" | "li" | "tr" | "hr" | "h1" | "h2" | "h3" => "\n",
            "td" | "th" => " ",
            "s" | "strike" | "del" => "~~",
            _ => "",
        };
        text += after;
    }
    let text = text.replace("&nbsp;", " ");
    unescape(&text).map_or_else(|_| text.clone(), Into::into)
}
