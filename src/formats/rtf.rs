//! Rich Text Format, as WordPad, TextEdit and Word save it. A group in braces keeps its own state.

mod table;
mod tokens;

use std::collections::{BTreeSet, HashMap};

use encoding_rs::{Encoding, WINDOWS_1252};

use super::font::look_alike;
use super::office::symbols;
use super::part;
use crate::document::{Aside, Block, Document, Layout, Marks, Omission, Part, Position, Rgb, Text};
use table::Table;
use tokens::{Token, Tokens};

pub(super) const START: &[u8] = br"{\rtf";

/// Groups that hold no text of the page, or that repeat some for older programs.
const SKIPPED: &str = "stylesheet info sp shprslt nonshppict nonesttables xe tc";
/// Groups that show something other than text.
const OBJECTS: &str = "pict shppict object mmath do formfield shpinst";

/// Where a group's text goes.
#[derive(Clone, Default, PartialEq)]
enum Target {
    #[default]
    Body,
    Nowhere,
    Fonts,
    Colours,
    FieldCode,
    Aside(Aside),
}

/// The exact colours of a run of text.
#[derive(Clone, Default)]
struct Paint {
    ink: Option<Rgb>,
    highlight: Option<Rgb>,
    shading: Option<Rgb>,
}

#[derive(Clone, Default)]
struct Group {
    target: Target,
    marks: Marks,
    paint: Paint,
    paragraph_shading: Option<Rgb>,
    is_deleted: bool,
    font: Option<i32>,
    heading: Option<u8>,
    is_in_table: bool,
    /// How many bytes follow a `\u`, for programs that do not know it. One, unless it is said.
    fallback_bytes: Option<i32>,
}

#[derive(Default)]
struct Reader {
    group: Group,
    outer_groups: Vec<Group>,
    /// After `\*`, a group that is not known is passed over.
    is_optional: bool,
    bytes_to_skip: i32,
    bytes: Vec<u8>,
    utf16: Vec<u16>,
    encoding: Option<&'static Encoding>,
    default_font: i32,
    font_encodings: HashMap<i32, &'static Encoding>,
    /// The names of the fonts such as Symbol and Wingdings.
    symbol_fonts: HashMap<i32, String>,
    /// A page's colour, a shape, a pattern or an inner table has come, so what is not shaded may not be white.
    has_unknown_grounds: bool,
    colours: Vec<Option<Rgb>>,
    next_colour: Option<Rgb>,
    field_code: String,
    line: Text,
    /// The lines that asides have interrupted.
    outer_lines: Vec<Text>,
    table: Table,
    blocks: Vec<Block>,
    omissions: BTreeSet<Omission>,
}

pub(super) fn read(bytes: &[u8], wanted: Option<&str>) -> Document {
    let mut reader = Reader::default();
    Tokens(bytes).for_each(|token| reader.token(token));
    if !reader.outer_groups.is_empty() {
        reader.omissions.insert(Omission::Incomplete);
    }
    reader.flush();
    reader.end_paragraph();
    let document = Document::new(Layout::Prose, vec![Part::new("", reader.blocks)]);
    part::narrowed(document.omitting(reader.omissions), wanted)
}

impl Reader {
    fn token(&mut self, token: Token<'_>) {
        match token {
            Token::Byte(_) if self.group.target == Target::Nowhere => {}
            Token::Byte(_) if self.bytes_to_skip > 0 => self.bytes_to_skip -= 1,
            Token::Byte(b';') if self.group.target == Target::Colours => {
                self.colours.push(self.next_colour.take())
            }
            Token::Byte(byte) => {
                if !self.utf16.is_empty() {
                    self.flush();
                }
                self.bytes.push(byte);
            }
            Token::Control("u", Some(unit)) => {
                if !self.bytes.is_empty() {
                    self.flush();
                }
                self.utf16.push(unit as u16);
                self.bytes_to_skip = self.group.fallback_bytes.unwrap_or(1);
            }
            Token::Control("uc", count) => self.group.fallback_bytes = count,
            Token::Control(word, value) => {
                self.flush();
                self.control(word, value);
            }
            Token::Open => {
                self.flush();
                self.outer_groups.push(self.group.clone());
            }
            Token::Close => {
                self.flush();
                self.close_group();
            }
        }
    }

    /// Adds the characters that have gathered, since one may take several bytes or units.
    fn flush(&mut self) {
        let font = self.group.font.unwrap_or(self.default_font);
        let encoding = self.font_encodings.get(&font).copied().or(self.encoding).unwrap_or(WINDOWS_1252);
        let unicode = String::from_utf16_lossy(&self.utf16);
        let (text, has_invalid_bytes) = match self.symbol_fonts.get(&font) {
            Some(name) if matches!(self.group.target, Target::Body | Target::Aside(_)) => {
                let places: String = self.bytes.iter().copied().map(char::from).collect();
                (symbols::decoded(&places, name, true) + &symbols::decoded(&unicode, name, false), false)
            }
            _ => {
                let (text, has_invalid_bytes) = encoding.decode_without_bom_handling(&self.bytes);
                (text.into_owned() + &unicode, has_invalid_bytes)
            }
        };
        if has_invalid_bytes && self.group.target == Target::Body {
            self.omissions.insert(Omission::InvalidBytes);
        }
        self.bytes.clear();
        self.utf16.clear();
        self.bytes_to_skip = 0;
        self.words(&text);
    }

    fn words(&mut self, words: &str) {
        match self.group.target {
            _ if self.group.is_deleted => {}
            Target::Body | Target::Aside(_) => {
                let marks = if self.blends_in() {
                    Marks { is_hidden: true, ..Marks::default() }
                } else {
                    self.group.marks.clone()
                };
                self.line.push_words(words, marks);
            }
            Target::FieldCode => self.field_code.push_str(words),
            Target::Fonts => {
                let name = words.trim_matches([';', ' ']);
                if let Some(font) = self.group.font.filter(|_| symbols::is_symbolic(name)) {
                    self.symbol_fonts.insert(font, name.to_owned());
                }
            }
            Target::Nowhere | Target::Colours => {}
        }
    }

    /// Whether the text has the colour of what lies behind it.
    fn blends_in(&self) -> bool {
        let Group { paint, paragraph_shading, is_in_table, .. } = &self.group;
        let paper = (!self.has_unknown_grounds).then_some(Rgb::WHITE);
        let cell = self.table.shapes.get(self.table.texts.len());
        let ground = if *is_in_table { cell.and_then(|cell| cell.fill.or(paper)) } else { paper };
        let behind = paint.highlight.or(paint.shading).or(*paragraph_shading).or(ground);
        paint.ink.zip(behind).is_some_and(|(ink, behind)| look_alike(ink, behind))
    }

    fn close_group(&mut self) {
        let Some(outer) = self.outer_groups.pop() else { return };
        if self.outer_groups.is_empty() {
            self.end_paragraph();
        }
        match std::mem::replace(&mut self.group, outer).target {
            target if target == self.group.target => {}
            Target::Aside(kind) => {
                let aside = std::mem::replace(&mut self.line, self.outer_lines.pop().unwrap_or_default());
                match kind {
                    _ if aside.is_blank() => {}
                    Aside::HeaderOrFooter => self.blocks.push(Block::paragraph(Text::aside(kind, aside))),
                    _ => self.line.append(Text::aside(kind, aside)),
                }
            }
            Target::FieldCode => self.end_field_code(),
            _ => {}
        }
    }

    /// Word keeps a word with ruby only in a field's code: `EQ \* jc2 \o\ad(\s\up 9(しめび),締日)`.
    fn end_field_code(&mut self) {
        let code = std::mem::take(&mut self.field_code);
        if code.trim_start().to_ascii_uppercase().starts_with("EQ") {
            match code.rsplit_once("),").filter(|_| code.contains(r"\s\up")) {
                Some((_, word)) => self.words(word.trim_end().trim_end_matches(')')),
                None => drop(self.omissions.insert(Omission::RtfObjects)),
            }
        }
    }

    fn control(&mut self, word: &str, value: Option<i32>) {
        let is_optional = std::mem::replace(&mut self.is_optional, word == "*");
        let is_among = |words: &str| words.split(' ').any(|known| known == word);
        if self.group.target == Target::Nowhere {
            return;
        }
        self.has_unknown_grounds |= match word {
            "background" | "shpinst" => true,
            "shading" | "chshdng" | "clshdng" | "trcbpat" => value > Some(0),
            "itap" => value > Some(1),
            _ => false,
        };
        let is_object = is_among(OBJECTS);
        self.omissions.extend(is_object.then_some(Omission::RtfObjects));
        match word {
            "fonttbl" => self.group.target = Target::Fonts,
            "colortbl" => self.group.target = Target::Colours,
            "fldinst" => self.group.target = Target::FieldCode,
            "annotation" => self.start_aside(Aside::Comment { author: None }),
            "footnote" => self.start_aside(Aside::Note),
            "header" | "headerl" | "headerr" | "headerf" | "footer" | "footerl" | "footerr" | "footerf" => {
                self.start_aside(Aside::HeaderOrFooter);
            }
            // The first may hold a text box, and the second ends a row of a table inside a cell.
            "shpinst" | "nesttableprops" => {}
            _ if is_optional || is_object || is_among(SKIPPED) => self.group.target = Target::Nowhere,
            _ => {
                self.definition(word, value.unwrap_or(0));
                self.looks(word, value);
                self.layout(word, value.unwrap_or(0));
                self.words(special_character(word));
            }
        }
    }

    fn start_aside(&mut self, kind: Aside) {
        if self.group.target == Target::Body {
            self.group.target = Target::Aside(kind);
            self.outer_lines.push(std::mem::take(&mut self.line));
        }
    }

    /// The file's encodings and its table of colours.
    fn definition(&mut self, word: &str, value: i32) {
        let mut set_channel =
            |shift: u32| self.next_colour.get_or_insert(Rgb::BLACK).0 |= u32::from(value as u8) << shift;
        match word {
            "red" => set_channel(16),
            "green" => set_channel(8),
            "blue" => set_channel(0),
            "ansicpg" => self.encoding = code_page(value),
            "deff" => self.default_font = value,
            "fcharset" => self.font_encodings.extend(self.group.font.zip(character_set(value))),
            _ => {}
        }
    }

    fn looks(&mut self, word: &str, value: Option<i32>) {
        let is_on = value != Some(0);
        let colour = value.and_then(|index| *self.colours.get(index as usize)?);
        let Group { marks, paint, paragraph_shading, is_deleted, font, .. } = &mut self.group;
        match word {
            "plain" => (*marks, *paint, *is_deleted, *font) = Default::default(),
            "pard" => *paragraph_shading = None,
            "cbpat" => *paragraph_shading = colour,
            "f" => *font = value,
            "strike" | "striked" => marks.is_struck = is_on,
            "v" => marks.is_hidden = is_on,
            "deleted" => *is_deleted = is_on,
            "cf" => (paint.ink, marks.colour) = (colour, colour.and_then(Rgb::as_text)),
            "highlight" => (paint.highlight, marks.fill) = (colour, colour.and_then(Rgb::as_fill)),
            "chcbpat" | "cb" => (paint.shading, marks.fill) = (colour, colour.and_then(Rgb::as_fill)),
            "super" => marks.position = Some(Position::Raised),
            "sub" => marks.position = Some(Position::Lowered),
            // In half points. Less than two points only adjusts the baseline.
            "up" => marks.position = value.is_none_or(|by| by >= 4).then_some(Position::Raised),
            "dn" => marks.position = value.is_none_or(|by| by >= 4).then_some(Position::Lowered),
            "nosupersub" => marks.position = None,
            "clcbpat" => self.table.next_shape.fill = colour,
            _ => {}
        }
    }

    /// Paragraphs, and the rows and cells of tables.
    fn layout(&mut self, word: &str, value: i32) {
        let is_body = self.group.target == Target::Body;
        match word {
            "pard" => (self.group.heading, self.group.is_in_table) = (None, false),
            "outlinelevel" => self.group.heading = (0..9).contains(&value).then(|| value as u8 + 1),
            "intbl" => self.group.is_in_table = true,
            "par" | "sect" | "page" if is_body && !self.group.is_in_table => self.end_paragraph(),
            "par" | "line" | "nestrow" => self.words("\n"),
            "nestcell" => self.words("|"),
            "cell" | "row" if !is_body => self.words(" "),
            "cell" => self.table.texts.push(std::mem::take(&mut self.line)),
            "row" => self.blocks.push(Block::Row(self.table.end_row())),
            "trowd" => (self.table.shapes, self.table.left) = (Vec::new(), 0),
            "trleft" => self.table.left = value,
            "clvmrg" => self.table.next_shape.continues_above = true,
            "cellx" => {
                self.table.next_shape.right = value;
                self.table.shapes.push(std::mem::take(&mut self.table.next_shape));
            }
            _ => {}
        }
    }

    fn end_paragraph(&mut self) {
        // A program may leave out the mark that a cell's paragraphs are in a table, or the row's end.
        if !self.table.texts.is_empty() {
            if !self.outer_groups.is_empty() {
                return self.words("\n");
            }
            self.blocks.push(Block::Row(self.table.end_row()));
        }
        self.table.end();
        let text = std::mem::take(&mut self.line).trimmed();
        match self.group.heading {
            _ if text.is_blank() => {}
            Some(level) => self.blocks.push(Block::Heading { level, text }),
            None => self.blocks.push(Block::paragraph(text)),
        }
    }
}

fn special_character(word: &str) -> &'static str {
    match word {
        "tab" | "~" | "emspace" | "enspace" => " ",
        "_" => "-",
        "emdash" => "—",
        "endash" => "–",
        "bullet" => "•",
        "lquote" => "‘",
        "rquote" => "’",
        "ldblquote" => "“",
        "rdblquote" => "”",
        _ => "",
    }
}

fn code_page(number: i32) -> Option<&'static Encoding> {
    codepage::to_encoding(number.try_into().ok()?)
}

/// A font's own encoding. With any other number it has the file's.
fn character_set(number: i32) -> Option<&'static Encoding> {
    const CODE_PAGES: [(i32, i32); 8] =
        [(128, 932), (129, 949), (134, 936), (136, 950), (161, 1253), (162, 1254), (204, 1251), (238, 1250)];
    code_page(CODE_PAGES.iter().find(|(set, _)| *set == number)?.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(body: &str) -> (String, Vec<Omission>) {
        let fonts =
            r"{\fonttbl{\f0\fcharset128 \'82\'6c\'82\'72;}{\f1\fcharset0 Arial;}{\f2\fcharset2 Symbol;}}";
        let colours = r"{\colortbl;\red255\green0\blue0;\red200\green200\blue200;\red255\green255\blue255;}";
        let rtf = format!(r"{{\rtf1\ansi\ansicpg1252\deff0{fonts}{colours}{{\*\generator x;}}{body}}}");
        let document = read(rtf.as_bytes(), None);
        (document.write().parts.remove(0).text, document.omissions)
    }

    #[test]
    fn text_keeps_its_characters_marks_and_tables() {
        let rows = r"\trowd\cellx500\cellx1000\cellx2000\intbl a\cell b\cell c\cell\row
            \trowd\cellx1000\clcbpat2\cellx2000\intbl d\par e\cell f\cell\row\pard end";
        for (body, text) in [
            (r"\'8d\'c4\'91\'97\'95\\\par{\f1 caf\'e9}", "再送表\ncafé\n"),
            (r"\u20877?\uc2\u-28671\'91\'97!\uc0\u-10174\u-8265", "再送!𠮷\n"),
            (
                r"{\strike 20}\cf1 50\cf0  and \v old\v0 {\deleted gone}",
                "~~20~~[red: 50] and [hidden: old]\n",
            ),
            (
                r"\outlinelevel0 Limits\par\pard 10{\super 6}{\footnote per day}",
                "# Limits\n10^6[note: per day]\n",
            ),
            (r"a{\field{\*\fldinst EQ \\o\\ad(\\s\\up 9(x),word)}{\fldrslt}}b", "awordb\n"),
            (r#"{\field{\*\fldinst HYPERLINK "x"}{\fldrslt shown}}"#, "shown\n"),
            (r"10{{\*\updnprop8000}\up8 6} x{\dn6 2} {\up1 y}", "10^6 x_2 y\n"),
            (r"{\f2\'a3}5", "≤5\n"),
            (r"{\cf3 20}50\par\cbpat1\cf3 title", "[hidden: 20]50\ntitle\n"),
            (rows, "a|b|c\nd<br>e||[grey fill: f]\nend\n"),
        ] {
            assert_eq!(written(body), (text.to_owned(), Vec::new()), "{body}");
        }
    }

    #[test]
    fn objects_and_a_missing_end_are_omissions() {
        assert_eq!(written(r"a{\pict\bin2 }}00ff}b"), ("ab\n".into(), vec![Omission::RtfObjects]));
        assert_eq!(written(r"a{b"), ("ab\n".into(), vec![Omission::Incomplete]));
    }
}
