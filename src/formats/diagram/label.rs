//! A draw.io label, which is often HTML.

use quick_xml::escape::unescape;

use super::cells::Cell;
use crate::document::{Position, Rgb, Text};
use crate::formats::font::{Font, named_colour};

const STRUCK_FONT: u32 = 8;

/// `backdrop` is the colour behind it, if that is known.
pub(super) fn text(cell: &Cell, backdrop: Option<Rgb>) -> Text {
    let font = Font {
        colour: cell.style("fontColor").and_then(colour),
        shading: cell.style("labelBackgroundColor").and_then(colour),
        is_struck: cell.style("fontStyle").and_then(|bits| bits.parse::<u32>().ok()).unwrap_or(0)
            & STRUCK_FONT
            != 0,
        // The library's icons come with a colour for their captions.
        is_colour_decorative: cell.kind().starts_with("mxgraph."),
        ..Font::default()
    };
    let text = if cell.style("html") == Some("1") {
        from_html(&cell.value, font, backdrop)
    } else {
        font.text(&cell.value, backdrop)
    };
    let lines = text.lines().into_iter().map(Text::trimmed).filter(|line| !line.is_blank());
    let mut text = Text::joined(lines, "\n");
    let is_unseen = cell.style("noLabel") == Some("1")
        || cell.style("textOpacity") == Some("0")
        || cell.style("fontColor") == Some("none");
    text.mark(|marks| marks.is_hidden |= is_unseen);
    text
}

/// A colour may be given for a light and a dark screen: `light-dark(#FF0000, #FF9999)`.
fn colour(value: &str) -> Option<Rgb> {
    let value = value.trim().trim_start_matches("light-dark(");
    named_colour(if value.starts_with("rgb") { value } else { value.split(',').next()? })
}

/// `a<br><strike>b</strike>` becomes `a`, a line break and a struck `b`.
fn from_html(html: &str, font: Font, backdrop: Option<Rgb>) -> Text {
    let mut pieces = html.split('<');
    let mut text = font.text(&unescaped(pieces.next().unwrap_or_default()), backdrop);
    // The elements that are open, each with the font inside it.
    let mut open: Vec<(String, Font)> = Vec::new();
    // For each list that is open, the number of its next item if it is numbered.
    let mut lists: Vec<Option<u32>> = Vec::new();
    let mut is_first_cell = true;
    for piece in pieces {
        let (tag, after) = piece.split_once('>').unwrap_or(("", piece));
        let name = tag.trim_matches('/').split(' ').next().unwrap_or_default().to_ascii_lowercase();
        let is_end = tag.starts_with('/');
        match (name.as_str(), is_end) {
            ("ol" | "ul", true) => drop(lists.pop()),
            ("ol", _) => {
                lists.push(Some(attribute(tag, "start").and_then(|start| start.parse().ok()).unwrap_or(1)))
            }
            ("ul", _) => lists.push(None),
            ("li", false) if let Some(Some(number)) = lists.last_mut() => {
                text.append(format!("\n{number}. ").as_str().into());
                *number = number.saturating_add(1);
            }
            ("td" | "th", false) => {
                text.append(if std::mem::take(&mut is_first_cell) { "" } else { "|" }.into())
            }
            ("br" | "div" | "p" | "li" | "tr" | "hr" | "h1" | "h2" | "h3" | "h4", _) => {
                text.append("\n".into())
            }
            _ => {}
        }
        is_first_cell |= name == "tr";
        if is_end {
            open.truncate(open.iter().rposition(|(own, _)| *own == name).unwrap_or(open.len()));
        } else if !matches!(name.as_str(), "br" | "hr" | "img" | "") && !tag.ends_with('/') {
            let inside = changed(open.last().map_or(&font, |(_, font)| font).clone(), &name, tag);
            open.push((name, inside));
        }
        text.append(open.last().map_or(&font, |(_, font)| font).text(&unescaped(after), backdrop));
    }
    text
}

fn changed(mut font: Font, name: &str, tag: &str) -> Font {
    match name {
        "s" | "strike" | "del" => font.is_struck = true,
        "sup" => font.position = Some(Position::Raised),
        "sub" => font.position = Some(Position::Lowered),
        "mark" => font.shading = named_colour("yellow"),
        // The reading of a word with ruby.
        "rt" | "rp" | "style" | "script" => font.is_removed = true,
        "a" => {
            font.link = attribute(tag, "href")
                .filter(|target| target.starts_with("http"))
                .map(|target| unescaped(target).into())
        }
        _ => {}
    }
    let settings =
        attribute(tag, "style").unwrap_or_default().split(';').filter_map(|setting| setting.split_once(':'));
    for (key, value) in attribute(tag, "color").map(|colour| ("color", colour)).into_iter().chain(settings) {
        match (key.trim(), value.trim()) {
            ("color", value) => (font.colour, font.is_colour_decorative) = (colour(value), false),
            ("background-color" | "background", value) => font.shading = colour(value),
            ("text-decoration" | "text-decoration-line", value) => {
                font.is_struck |= value.contains("line-through")
            }
            ("display", "none") | ("visibility", "hidden") => font.is_removed = true,
            _ => {}
        }
    }
    font
}

fn attribute<'a>(tag: &'a str, name: &str) -> Option<&'a str> {
    let value = tag.split_once(&format!(" {name}="))?.1;
    let quote = value.chars().next().filter(|quote| matches!(quote, '"' | '\''))?;
    value[1..].split(quote).next()
}

fn unescaped(html: &str) -> String {
    let text = html.replace("&nbsp;", " ");
    unescape(&text).map_or_else(|_| text.clone(), Into::into)
}
