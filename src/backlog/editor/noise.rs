//! `plain` as ordinary Markdown.
//!
//! | The editor writes | Becomes |
//! |---|---|
//! | `[documentMention id="0193…" label="仕様" url=""]` | `[仕様](/alias/document/0193…)` |
//! | `[必須]{.textStyle color="red"}` | `必須` |
//! | `## 上限 {#h-3}` | `## 上限` |
//! | `:::figma {src="https://…"} :::` | `https://…` |
//! | `:::callout`, `:::paragraph`, `:::` | Nothing; what they hold stays |
//! | `&#12288;` | The character |

use crate::text::markup::code_in;

/// Bounds the search for the end of a tag.
const LONGEST_TAG: usize = 4000;

pub fn without_noise(plain: &str) -> String {
    let (mut clean, mut from) = (String::new(), 0);
    // The brackets that are still open, as places in `clean`. A span may have code inside it.
    let mut brackets = Vec::new();
    for code in code_in(plain).into_iter().chain(std::iter::once(plain.len()..plain.len())) {
        add_prose(&plain[from..code.start], &mut clean, &mut brackets);
        clean += &plain[code.clone()];
        from = code.end;
    }
    clean.trim().to_owned()
}

fn add_prose(mut rest: &str, clean: &mut String, brackets: &mut Vec<usize>) {
    while let Some(c) = rest.chars().next() {
        let after = &rest[c.len_utf8()..];
        rest = match c {
            '\\' if after.starts_with(['[', ']', '{', '&']) => {
                *clean += &rest[..2];
                &rest[2..]
            }
            '\n' if clean.trim_end_matches([' ', '\t']).ends_with("\n\n") => {
                clean.truncate(clean.trim_end_matches([' ', '\t']).len());
                after
            }
            ':' if rest.starts_with(":::") && starts_a_line(clean) => {
                let (line, rest) = rest.split_at(rest.find('\n').unwrap_or(rest.len()));
                *clean += &fence(line);
                rest
            }
            '[' if let Some((tag, rest)) = Tag::named(after) => {
                *clean += &tag.written();
                rest
            }
            ']' if let (Some((tag, rest)), Some(&opened)) = (Tag::in_braces(after), brackets.last()) => {
                brackets.pop();
                let strike = if tag.name.contains("strike") { "~~" } else { "" };
                clean.replace_range(opened..opened + 1, strike);
                *clean += strike;
                rest
            }
            // After a picture, or at the end of a heading.
            '{' if let Some((tag, rest)) = Tag::in_braces(rest)
                && (clean.ends_with(')') || (tag.get("id").is_some() && ends_a_heading(clean, rest))) =>
            {
                clean.truncate(clean.trim_end_matches(' ').len());
                rest
            }
            '&' if let Some((character, rest)) = entity(after) => {
                clean.push(character);
                rest
            }
            _ => {
                match c {
                    '[' => brackets.push(clean.len()),
                    ']' => drop(brackets.pop()),
                    _ => {}
                }
                clean.push(c);
                after
            }
        };
    }
}

fn starts_a_line(before: &str) -> bool {
    before.trim_end_matches([' ', '\t', '>']).chars().next_back().is_none_or(|c| c == '\n')
}

fn ends_a_heading(before: &str, after: &str) -> bool {
    after.split('\n').next().is_some_and(|rest| rest.trim().is_empty())
        && before.rsplit('\n').next().is_some_and(|line| line.starts_with('#'))
}

/// What stays of a line that opens or closes a block of the editor's: an embed's address, or a title.
fn fence(line: &str) -> String {
    let line = line.trim_matches([':', ' ', '\r']);
    let (name, rest) = line.split_at(line.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(line.len()));
    match Tag::in_braces(rest.trim_start()) {
        Some((tag, rest)) if tag.attributes.iter().any(|(name, _)| TEXT_OR_ADDRESS.contains(name)) => {
            Tag { name, ..tag }.written() + rest
        }
        Some((_, rest)) => rest.trim().to_owned(),
        None => rest.trim().to_owned(),
    }
}

fn entity(after_ampersand: &str) -> Option<(char, &str)> {
    let end = after_ampersand.bytes().take(10).position(|byte| byte == b';')?;
    let character = match &after_ampersand[..end] {
        "nbsp" => ' ',
        "amp" => '&',
        "lt" => '<',
        "gt" => '>',
        name => match name.strip_prefix("#x") {
            Some(hex) => char::from_u32(u32::from_str_radix(hex, 16).ok()?)?,
            None => char::from_u32(name.strip_prefix('#')?.parse().ok()?)?,
        },
    };
    Some((character, &after_ampersand[end + 1..]))
}

/// The attributes that say what a thing is called, and then those that say where it is.
const TEXT_OR_ADDRESS: [&str; 9] =
    ["label", "filename", "name", "title", "latex", "attachmentUrl", "src", "url", "href"];
const FIRST_ADDRESS: usize = 5;

/// `name #id .class key="value"`, between brackets or braces.
struct Tag<'a> {
    /// The word before the attributes, or else the last class.
    name: &'a str,
    attributes: Vec<(&'a str, String)>,
}

impl<'a> Tag<'a> {
    /// The tag that `text` starts with after its `[`, and what follows the tag.
    fn named(text: &'a str) -> Option<(Self, &'a str)> {
        let (name, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic())?);
        let (tag, rest) = Self::attributes(rest.strip_prefix(' ')?, ']')?;
        // `[issue #12]` is prose, and `[a b="c"](url)` a link.
        let has_value = tag.attributes.iter().any(|(name, _)| *name != "id");
        let is_editors = name.starts_with(|c: char| c.is_ascii_lowercase())
            && (has_value || name.contains(|c: char| c.is_ascii_uppercase()) || name == "emoji");
        (is_editors && !rest.starts_with("(http") && !rest.starts_with("(/"))
            .then_some((Self { name, ..tag }, rest))
    }

    fn in_braces(text: &'a str) -> Option<(Self, &'a str)> {
        Self::attributes(text.strip_prefix('{')?, '}')
    }

    fn attributes(text: &'a str, closing: char) -> Option<(Self, &'a str)> {
        let (mut tag, mut rest) = (Self { name: "", attributes: Vec::new() }, text);
        while text.len() - rest.len() < LONGEST_TAG {
            let is_end = |c: char| c.is_whitespace() || ['=', '[', '{', closing].contains(&c);
            let (word, after) = rest.split_at(rest.find(is_end)?);
            rest = after;
            if let Some(id) = word.strip_prefix('#') {
                tag.attributes.push(("id", id.to_owned()));
            } else if let Some(class) = word.strip_prefix('.') {
                tag.name = class;
            } else {
                let quoted = after.strip_prefix('=').filter(|quoted| quoted.starts_with('"'))?;
                let mut strings = serde_json::Deserializer::from_str(quoted).into_iter::<String>();
                tag.attributes.push((word, strings.next()?.ok()?));
                rest = &quoted[strings.byte_offset()..];
            }
            rest = rest.trim_start_matches(' ');
            if let Some(rest) = rest.strip_prefix(closing) {
                return Some((tag, rest));
            }
        }
        None
    }

    fn get(&self, wanted: &str) -> Option<&str> {
        self.attributes
            .iter()
            .find(|(name, value)| *name == wanted && !value.is_empty())
            .map(|(_, value)| value.as_str())
    }

    /// What a reader sees of it, with a link where it leads somewhere.
    fn written(&self) -> String {
        let first_of = |names: &[&str]| names.iter().find_map(|name| self.get(name));
        let (label, address) =
            (first_of(&TEXT_OR_ADDRESS[..FIRST_ADDRESS]), first_of(&TEXT_OR_ADDRESS[FIRST_ADDRESS..]));
        let address = match (self.name, self.get("id")) {
            ("documentMention", Some(id)) => Some(format!("/alias/document/{id}")),
            ("issueMention", Some(key)) => Some(format!("/view/{key}")),
            (name, Some(id)) if name.starts_with("sharedFile") => Some(format!("/alias/file/{id}")),
            _ => address.map(str::to_owned),
        };
        match (label, address) {
            (Some(label), Some(address)) => format!("[{label}]({address})"),
            (None, Some(address)) => address,
            (Some(label), None) if self.name == "peopleMention" => format!("@{label}"),
            (Some(label), None) => label.to_owned(),
            (None, None) if self.name == "emoji" => {
                let id = self.get("id").unwrap_or_default();
                let described = serde_json::from_str::<serde_json::Value>(id).unwrap_or_default();
                described["c"].as_str().map_or_else(|| format!(":{id}:"), str::to_owned)
            }
            // An unknown kind of thing keeps all that it says.
            (None, None) => {
                let attributes = self.attributes.iter().map(|(name, value)| format!(" {name}={value:?}"));
                format!("[{}{}]", self.name, String::from_iter(attributes))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_editors_additions_become_markdown_or_go() {
        for (plain, clean) in [
            (
                r#"[documentMention id="0a" label="仕様 [案]" projectKey="W" url=""]参照"#,
                "[仕様 [案]](/alias/document/0a)参照",
            ),
            (
                r#"[issueMention #WEB-1 label="配送日"] [issueMention id="WEB-2"]"#,
                "[配送日](/view/WEB-1) /view/WEB-2",
            ),
            (r#"[sharedFileAttachmentBadge #3 name="a.xlsx" size="1"]"#, "[a.xlsx](/alias/file/3)"),
            (r#"[attachmentBadge #1 filename="a.pdf" attachmentUrl="/document/x"]"#, "[a.pdf](/document/x)"),
            (r#"[peopleMention #1 label="山田"] [emoji id="{\"c\":\"🍒\"}"]"#, "@山田 🍒"),
            (r#"[上限 [20]{.underline} `件`]{.textStyle color="red"}"#, "上限 20 `件`"),
            ("## 上限 {#h-3}\n\n:::paragraph\n\n:::\n\n&#12288;本文", "## 上限\n\n\u{3000}本文"),
            (":::callout {type=\"warn\"}\n注意\n:::", "注意"),
            (":::figma {src=\"https://figma.com/x\" width=\"9\"} :::", "https://figma.com/x"),
            (r#"![図](/a.png){width="10"}"#, "![図](/a.png)"),
        ] {
            assert_eq!(without_noise(plain), clean);
        }
    }

    #[test]
    fn prose_and_code_stay_as_they_are() {
        for plain in [
            "- [ ] a[i]{j} と [issue #12] と /users/{id} と色 {#fff}、A&B; [a](b)",
            "`[x]{.y}` &#;\n\n```\n:::paragraph\n\n\n\n&#12288;\n```",
            r#"[widget colour="red"] \[x]{"#,
        ] {
            assert_eq!(without_noise(plain), plain);
        }
    }
}
