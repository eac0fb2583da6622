//! Styles, and the lists of changes that are laid over them. Each change is a code and an operand.

use super::file::{File, Table};
use crate::document::{Position, Rgb};
use crate::formats::binary::utf16;
use crate::formats::font::Font;
use crate::formats::office::compound::At;
use crate::formats::office::word::{Format, patterned, shifted};

pub(super) const DEFINE_ROW: u16 = 0xD608;
const CHARACTER_STYLE: u16 = 0x4A30;
/// Their operand is where in the data stream a longer list is.
const MORE_CHANGES: [u16; 2] = [0x6646, 0x646B];

const MAX_BASES: usize = 16;
/// A style's number among Word's own, for one that a writer made.
const CUSTOM_STYLE: u16 = 0xFFE;
const PALETTE: [u32; 16] = [
    0x000000, 0x0000FF, 0x00FFFF, 0x00FF00, 0xFF00FF, 0xFF0000, 0xFFFF00, 0xFFFFFF, 0x000080, 0x008080,
    0x008000, 0x800080, 0x800000, 0x808000, 0x808080, 0xC0C0C0,
];

/// The top three bits of a code tell the size of its operand.
pub(super) fn changes(mut list: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    std::iter::from_fn(move || {
        let code = list.get(..2)?.u16_at(0);
        let (start, size) = match code >> 13 {
            _ if code == DEFINE_ROW => (4, usize::from(list.u16_at(2)).saturating_sub(1)),
            0 | 1 => (2, 1),
            3 => (2, 4),
            6 => (3, list.u8_at(2).into()),
            7 => (2, 3),
            _ => (2, 2),
        };
        let operand = list.slice(start, size);
        list = list.after(start + size);
        Some((code, operand))
    })
}

/// The style's number, and the changes of the paragraph that ends at `position`.
pub(super) fn of_paragraph<'a>(file: &'a File<'_>, position: usize) -> (u16, Vec<(u16, &'a [u8])>) {
    let [own, later] = file.of_paragraph(position);
    let mut all = Vec::new();
    for (code, operand) in changes(own.after(2)).chain(changes(later)) {
        if MORE_CHANGES.contains(&code) {
            let stored = file.data.after(operand.size_at(0));
            all.extend(changes(stored.slice(2, stored.u16_at(0).into())));
        } else {
            all.push((code, operand));
        }
    }
    (own.u16_at(0), all)
}

/// All that applies to a run.
#[derive(Clone, Default)]
pub(super) struct Looks {
    pub format: Format,
    pub font: Font,
    pub is_deleted: bool,
    /// A font's number, and a place in it.
    pub symbol: Option<(u16, u16)>,
    /// Where a picture or a form field is in the data stream, or the number of an embedded object.
    pub object: Option<u32>,
    pub is_form_field: bool,
    pub is_embedded_object: bool,
}

#[derive(Default)]
struct Style<'a> {
    built_in: u16,
    base: usize,
    of_paragraph: &'a [u8],
    of_characters: &'a [u8],
}

pub(super) struct Styles<'a> {
    styles: Vec<Style<'a>>,
    /// Each laid over its bases.
    resolved: Vec<Looks>,
    pub font_names: Vec<String>,
}

impl<'a> Styles<'a> {
    pub fn new(file: &File<'a>) -> Self {
        let sheet = file.table(Table::Styles);
        let (mut rest, fixed_bytes) =
            (sheet.after(2 + usize::from(sheet.u16_at(0))), usize::from(sheet.u16_at(4)));
        let style = |_| {
            let stored = take_sized(&mut rest);
            let name_bytes = 4 + 2 * usize::from(stored.u16_at(fixed_bytes));
            let lists = &mut stored.after(fixed_bytes + name_bytes);
            let (of_paragraph, of_characters) = match stored.u16_at(2) & 0xF {
                1 => (take_sized(lists).after(2), take_sized(lists)),
                2 => (&[][..], take_sized(lists)),
                _ => return Style { base: usize::MAX, ..Style::default() },
            };
            Style {
                built_in: stored.u16_at(0) & 0xFFF,
                base: usize::from(stored.u16_at(2) >> 4),
                of_paragraph,
                of_characters,
            }
        };
        let styles = (0..sheet.u16_at(2)).map(style).collect();
        let mut fonts = file.table(Table::Fonts).after(4);
        let font_name = || {
            let font = fonts.slice(1, (*fonts.first()?).into());
            fonts = fonts.after(1 + font.len());
            Some(utf16(font.after(39)).split('\0').next()?.to_owned())
        };
        let mut own =
            Self { styles, resolved: Vec::new(), font_names: std::iter::from_fn(font_name).collect() };
        own.resolved = (0..own.styles.len()).map(|number| own.applied(number, Looks::default())).collect();
        own
    }

    fn applied(&self, number: usize, mut looks: Looks) -> Looks {
        let chain = std::iter::successors(self.styles.get(number), |style| self.styles.get(style.base));
        for style in Vec::from_iter(chain.take(MAX_BASES)).into_iter().rev() {
            match style.built_in {
                level @ 1..=9 => looks.format.heading_level = Some(level as u8),
                19..=27 => looks.format.is_in_contents = true,
                _ => {}
            }
            changes(style.of_paragraph)
                .for_each(|(code, operand)| set_format(&mut looks.format, code, operand));
            let colour = looks.font.colour;
            changes(style.of_characters).for_each(|(code, operand)| looks.set_font(code, operand));
            if looks.font.colour != colour {
                looks.font.is_colour_decorative =
                    style.built_in != CUSTOM_STYLE || looks.format.heading_level.is_some();
            }
        }
        looks
    }

    pub fn of_paragraph(&self, style: u16, changes: &[(u16, &[u8])]) -> Looks {
        let mut looks = self.resolved.get(usize::from(style)).cloned().unwrap_or_default();
        let styles_shading = looks.format.shading;
        changes.iter().for_each(|(code, operand)| set_format(&mut looks.format, *code, operand));
        // Shading that the writer gave to one paragraph is like a highlight.
        if looks.format.shading != styles_shading && looks.format.heading_level.is_none() {
            looks.font.shading = looks.format.shading.take();
        }
        looks
    }

    pub fn of_run(&self, paragraph: &Looks, lists: [&[u8]; 2]) -> Looks {
        let mut looks = paragraph.clone();
        for (code, operand) in lists.into_iter().flat_map(changes) {
            if code == CHARACTER_STYLE {
                looks = self.applied(operand.u16_at(0).into(), looks);
            } else {
                looks.set_font(code, operand);
            }
        }
        looks.font.is_colour_decorative |=
            paragraph.font.is_colour_decorative && looks.font.colour == paragraph.font.colour;
        looks.font.is_removed |= looks.is_deleted;
        looks
    }
}

/// Takes a size and that many bytes off the front, and one more if that is odd.
fn take_sized<'a>(bytes: &mut &'a [u8]) -> &'a [u8] {
    let taken = (*bytes).slice(2, bytes.u16_at(0).into());
    *bytes = (*bytes).after(2 + taken.len().next_multiple_of(2));
    taken
}

pub(super) fn set_format(format: &mut Format, code: u16, operand: &[u8]) {
    let (byte, points) = (operand.u8_at(0), f64::from(operand.i16_at(0)) / 20.0);
    match code {
        // 9 is body text.
        0x2640 => format.heading_level = (byte < 9).then(|| byte + 1),
        0x260A => format.list_depth = byte.into(),
        0x460B => format.list = Some(operand.i16_at(0).unsigned_abs().into()).filter(|list| *list != 0),
        0x840F | 0x845E => format.indent = Some(points),
        0x8411 | 0x8460 => format.hanging = (-points).max(0.0),
        0x2403 | 0x2461 => format.is_centred_or_right = matches!(byte, 1 | 2),
        0x442D | 0xC64D => format.shading = shading(operand),
        _ => {}
    }
}

impl Looks {
    fn set_font(&mut self, code: u16, operand: &[u8]) {
        let (font, byte) = (&mut self.font, operand.u8_at(0));
        // A switch may also be "as in the style", or "unlike the style".
        let switch = |on: &mut bool| *on = if byte < 0x80 { byte != 0 } else { *on ^ (byte == 0x81) };
        match code {
            0x0837 => switch(&mut font.is_struck),
            0x2A53 => switch(&mut font.is_struck_twice),
            0x083C => switch(&mut font.is_removed),
            0x0800 => switch(&mut self.is_deleted),
            0x0806 => switch(&mut self.is_form_field),
            0x080A => switch(&mut self.is_embedded_object),
            0x2A42 => (font.colour, font.is_colour_decorative) = (from_palette(byte.into()), false),
            0x6870 => (font.colour, font.is_colour_decorative) = (colour(operand), false),
            0x2A0C => font.highlight = from_palette(byte.into()),
            0x4866 | 0xCA71 => font.shading = shading(operand),
            // A border of the older and of the newer kind, by the type of its line.
            0x6865 => font.is_enclosed = !matches!(operand.u8_at(1), 0 | 0xFF),
            0xCA72 => font.is_enclosed = !matches!(operand.u8_at(5), 0 | 0xFF),
            0x4A43 => font.points = Some(f64::from(operand.u16_at(0)) / 2.0),
            0x2A48 => {
                font.position = [None, Some(Position::Raised), Some(Position::Lowered)][usize::from(byte) % 3]
            }
            0x4845 => font.position = shifted(operand.i16_at(0)).or(font.position),
            0x6A09 => self.symbol = Some((operand.u16_at(0), operand.u16_at(2))),
            0x6A03 => self.object = Some(operand.u32_at(0)),
            _ => {}
        }
    }
}

/// `None` for the automatic colour.
fn colour(stored: &[u8]) -> Option<Rgb> {
    let [red, green, blue, is_automatic] = stored.array_at(0);
    (is_automatic == 0).then(|| Rgb::new(red, green, blue))
}

fn from_palette(number: u16) -> Option<Rgb> {
    PALETTE.get(usize::from(number).checked_sub(1)?).map(|value| Rgb(*value))
}

/// Two colours and a pattern, in two bytes or in ten.
pub(super) fn shading(stored: &[u8]) -> Option<Rgb> {
    const PERCENTAGES: [u8; 14] = [0, 100, 5, 10, 20, 25, 30, 40, 50, 60, 70, 75, 80, 90];
    let (pattern_colour, fill, pattern) = match stored.u16_at(0) {
        packed if stored.len() < 10 => {
            (from_palette(packed & 0x1F), from_palette(packed >> 5 & 0x1F), packed >> 10)
        }
        _ => (colour(stored), colour(stored.after(4)), stored.u16_at(8)),
    };
    let percentage = match pattern {
        0x3F | 0xFFFF => return None,
        // Finer steps, of which 15% is the usual 網かけ.
        0x23..=0x3E => 2.5 + f64::from(pattern - 0x23) * 3.5,
        _ => PERCENTAGES.get(usize::from(pattern)).copied().unwrap_or(25).into(),
    };
    patterned(fill, pattern_colour, percentage / 100.0)
}
