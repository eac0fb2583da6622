//! A pull request's body as its reader sees it: lines, each with the heading above it.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Prose,
    Heading,
    /// Someone else's words, or a program's: a block quote or a block of code.
    Quoted,
}

#[derive(Clone, Debug, Default)]
pub struct Line {
    /// With a link's address after its text, and a table's cells joined by `: `.
    pub text: String,
    pub kind: Kind,
    /// Whether it is the first line of a paragraph, and not of a list or a table.
    pub starts_paragraph: bool,
}

/// The visible lines. HTML comments, where templates keep their examples, and struck-out text are left out.
pub fn lines(body: &str) -> Vec<Line> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let mut reader = Reader::default();
    Parser::new_ext(body, options).for_each(|event| reader.read(event));
    reader.end_line();
    reader.lines
}

/// What the author wrote about the change, without headings, which a template supplies, or addresses.
pub fn prose(lines: &[Line]) -> String {
    let mut prose = String::new();
    for line in lines.iter().filter(|line| line.kind != Kind::Heading) {
        let mut rest = line.text.as_str();
        while let Some((before, address)) = rest.split_once("://") {
            prose += before.trim_end_matches(|c: char| c.is_ascii_alphabetic());
            rest = address.trim_start_matches(|c: char| c.is_ascii_graphic());
        }
        prose.extend([rest, "\n"]);
    }
    prose
}

#[derive(Default)]
struct Reader {
    lines: Vec<Line>,
    line: Line,
    /// How many of each enclose the text being read.
    quotes: usize,
    lists: usize,
    strikes: usize,
    /// The addresses of the links that enclose it.
    links: Vec<String>,
    in_comment: bool,
}

impl Reader {
    fn read(&mut self, event: Event<'_>) {
        match event {
            Event::Text(text) | Event::Code(text) => self.write(&text),
            Event::Html(html) | Event::InlineHtml(html) => self.write_html(&html),
            Event::Start(Tag::Heading { .. }) => {
                self.end_line();
                self.line.kind = Kind::Heading;
            }
            Event::Start(Tag::Paragraph) => {
                self.end_line();
                self.line.starts_paragraph = self.lists == 0;
            }
            Event::Start(Tag::BlockQuote(_) | Tag::CodeBlock(_)) => {
                self.end_line();
                self.quotes += 1;
            }
            Event::End(TagEnd::BlockQuote(_) | TagEnd::CodeBlock) => {
                self.end_line();
                self.quotes -= 1;
            }
            Event::Start(Tag::List(_)) => {
                self.end_line();
                self.lists += 1;
            }
            Event::End(TagEnd::List(_)) => self.lists -= 1,
            Event::Start(Tag::Strikethrough) => self.strikes += 1,
            Event::End(TagEnd::Strikethrough) => self.strikes -= 1,
            Event::Start(Tag::Link { dest_url, .. }) => self.links.push(dest_url.into_string()),
            Event::End(TagEnd::Link) => {
                let address = self.links.pop().unwrap_or_default();
                self.write(&format!(" <{address}> "));
            }
            Event::Start(Tag::TableCell) if !self.line.text.is_empty() => self.write(": "),
            Event::SoftBreak
            | Event::HardBreak
            | Event::End(
                TagEnd::Paragraph
                | TagEnd::Heading(_)
                | TagEnd::Item
                | TagEnd::TableHead
                | TagEnd::TableRow
                | TagEnd::HtmlBlock,
            ) => self.end_line(),
            _ => {}
        }
    }

    /// A comment may span several events, and one that is never closed hides the rest, as it does on GitHub.
    fn write_html(&mut self, mut html: &str) {
        loop {
            let mark = if self.in_comment { "-->" } else { "<!--" };
            let (before, after) = html.split_once(mark).unzip();
            if !self.in_comment {
                self.write(before.unwrap_or(html));
            }
            let Some(after) = after else { return };
            (html, self.in_comment) = (after, !self.in_comment);
        }
    }

    fn write(&mut self, text: &str) {
        if self.strikes > 0 || self.in_comment {
            return;
        }
        for piece in text.split_inclusive('\n') {
            self.line.text += piece.trim_end_matches(['\r', '\n']);
            if piece.ends_with('\n') {
                self.end_line();
            }
        }
    }

    fn end_line(&mut self) {
        let mut line = std::mem::take(&mut self.line);
        if self.quotes > 0 {
            line.kind = Kind::Quoted;
        }
        if !line.text.trim().is_empty() {
            self.lines.push(line);
        }
    }
}
