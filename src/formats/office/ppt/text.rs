//! A shape's text: its characters, and runs of properties that are laid over the master's styles.

use std::ops::Range;

use crate::document::{Block, Position, Rgb, Text};
use crate::formats::canvas::typeset::Setting;
use crate::formats::font::Font;
use crate::formats::office::art::Record;
use crate::formats::office::compound::At;
use crate::formats::office::slide::{Bullet, Outline, USUAL_POINTS};
use crate::formats::office::symbols;

pub(super) const HEADER: u16 = 0x0F9F;
const WIDE_CHARACTERS: u16 = 0x0FA0;
const PROPERTIES: u16 = 0x0FA1;
const MASTER_STYLE: u16 = 0x0FA3;
const NARROW_CHARACTERS: u16 = 0x0FA8;
const LINKED_RANGE: u16 = 0x0FDF;
const ACTION: u16 = 0x0FF2;

/// A set of properties is a mask, and then those that it names: each by its bits in the mask, with its size.
type Fields = [(u32, usize)];

const BULLET_FLAGS: u32 = 0xF;
const FIRST_LINE_START: u32 = 0x400;
const ALIGNMENT: u32 = 0x800;
const TAB_STOPS: u32 = 0x10_0000;
const OF_PARAGRAPH: &Fields = &[
    (BULLET_FLAGS, 2),
    (0x80, 2),
    (0x10, 2),
    (0x40, 2),
    (0x20, 4),
    (ALIGNMENT, 2),
    (0x1000, 2),
    (0x2000, 2),
    (0x4000, 2),
    (0x100, 2),
    (FIRST_LINE_START, 2),
    (0x8000, 2),
    (TAB_STOPS, 0),
    (0x1_0000, 2),
    (0xE_0000, 2),
    (0x20_0000, 2),
];

const FONT_FLAGS: u32 = 0xFFFF;
const SIZE: u32 = 0x2_0000;
const COLOUR: u32 = 0x4_0000;
const SHIFT: u32 = 0x8_0000;
const OF_CHARACTERS: &Fields = &[
    (FONT_FLAGS, 2),
    (0x1_0000, 2),
    (0x20_0000, 2),
    (0x40_0000, 2),
    (0x80_0000, 2),
    (SIZE, 2),
    (COLOUR, 4),
    (SHIFT, 2),
];

const IS_NUMBERED: u32 = 0x200_0000;
const NUMBERING_SCHEME: u32 = 0x100_0000;
const OF_NUMBERING: &Fields = &[(0x80_0000, 2), (IS_NUMBERED, 2), (NUMBERING_SCHEME, 4)];

/// By their numbers in the file.
const SCHEMES: [&str; 21] = [
    "alphaLcPeriod",
    "alphaUcPeriod",
    "arabicParenR",
    "arabicPeriod",
    "romanLcParenBoth",
    "romanLcParenR",
    "romanLcPeriod",
    "romanUcPeriod",
    "alphaLcParenBoth",
    "alphaLcParenR",
    "alphaUcParenBoth",
    "alphaUcParenR",
    "arabicParenBoth",
    "arabicPlain",
    "romanUcParenBoth",
    "romanUcParenR",
    "ea1ChsPlain",
    "ea1ChsPeriod",
    "circleNumDbPlain",
    "circleNumWdWhitePlain",
    "circleNumWdBlackPlain",
];

#[derive(Clone, Default)]
struct Properties {
    mask: u32,
    values: Vec<(u32, u32)>,
}

impl Properties {
    fn take(bytes: &mut &[u8], fields: &Fields) -> Self {
        let mask = take(bytes, 4);
        let value = |(bits, size): &(u32, usize)| {
            // Only the list of tab stops has no fixed size.
            let size = if *size == 0 { 2 + 4 * usize::from(bytes.u16_at(0)) } else { *size };
            (*bits, take(bytes, size))
        };
        Self { mask, values: fields.iter().filter(|(bits, _)| mask & bits != 0).map(value).collect() }
    }

    fn get(&self, bits: u32) -> Option<u32> {
        self.values.iter().find(|(own, _)| *own == bits).map(|(_, value)| *value)
    }
}

fn take(bytes: &mut &[u8], size: usize) -> u32 {
    let value = if size == 2 { bytes.u16_at(0).into() } else { bytes.u32_at(0) };
    *bytes = (*bytes).after(size);
    value
}

pub(super) struct Body<'a> {
    pub records: Vec<Record<'a>>,
    /// How its paragraphs are numbered, which PowerPoint 2000 added.
    pub numbering: &'a [u8],
}

impl Body<'_> {
    fn atom(&self, kind: u16) -> &[u8] {
        self.records.iter().find(|record| record.kind == kind).map_or(&[], |record| record.data)
    }

    /// 0 is a title, 1 a body, 2 notes and 4 any other. 5 to 8 are kinds of the first two.
    fn kind(&self) -> u16 {
        self.atom(HEADER).u16_at(0)
    }

    pub fn is_title(&self) -> bool {
        !self.records.is_empty() && matches!(self.kind(), 0 | 6)
    }

    /// Its one character stands for the slide's number, the date or the footer.
    pub fn is_only_a_field(&self) -> bool {
        matches!((self.atom(WIDE_CHARACTERS), self.atom(NARROW_CHARACTERS)), ([b'*', 0], []) | ([], [b'*']))
            && self.records.iter().any(|record| matches!(record.kind, 0x0FD8 | 0x0FF7..=0x0FFA))
    }

    pub fn is_notes(&self) -> bool {
        self.kind() == 2
    }

    /// One for each line that the writer ended, blank ones too.
    pub fn lines(
        &self,
        styles: [Option<Record<'_>>; 2],
        scheme: &[Rgb],
        backdrop: Option<Rgb>,
        link: &dyn Fn(u32) -> Option<String>,
    ) -> Vec<(Block, Setting)> {
        let wide = self.atom(WIDE_CHARACTERS).chunks(2).map(|unit| unit.u16_at(0));
        let units =
            Vec::from_iter(wide.chain(self.atom(NARROW_CHARACTERS).iter().map(|byte| u16::from(*byte))));
        let (paragraph_runs, character_runs) = self.runs(units.len());
        let links =
            self.records.windows(2).filter(|pair| (pair[0].kind, pair[1].kind) == (ACTION, LINKED_RANGE));
        let links = Vec::from_iter(links.filter_map(|pair| {
            Some((
                pair[1].data.size_at(0)..pair[1].data.size_at(4),
                link(pair[0].atom(ACTION + 1).u32_at(4))?,
            ))
        }));
        let (mut outline, mut start) = (Outline::default(), 0);
        for paragraph in units.split(|unit| *unit == 0x0D) {
            let end = start + paragraph.len();
            let (depth, own) = paragraph_runs
                .iter()
                .find(|(range, _)| range.contains(&start))
                .map(|(_, run)| run.clone())
                .unwrap_or_default();
            let (mut formats, fonts): (Vec<_>, Vec<_>) = self.inherited(styles, depth).into_iter().unzip();
            formats.push(own);
            let mut inherited = Font::default();
            fonts.iter().for_each(|style| set_font(&mut inherited, style, scheme));
            inherited.is_colour_decorative = true;

            let (mut text, mut first) = (Text::default(), None);
            for (range, run) in
                character_runs.iter().filter(|(range, _)| range.start <= end && range.end > start)
            {
                let mut font = inherited.clone();
                set_font(&mut font, run, scheme);
                font.is_colour_decorative |= font.colour == inherited.colour;
                font.link = links
                    .iter()
                    .find(|(linked, _)| linked.contains(&range.start))
                    .map(|(_, target)| target.as_str().into());
                let words = String::from_utf16_lossy(&units[range.start.max(start)..range.end.min(end)]);
                text.append(
                    font.text(&symbols::decoded(&words.replace('\x0B', "\n"), "Wingdings", false), backdrop),
                );
                first.get_or_insert((font.points, run.get(FONT_FLAGS).unwrap_or(0) >> 10 & 0xF));
            }
            let (points, numbering_index) = first.unwrap_or_default();
            let has_bullet = formats
                .iter()
                .rfind(|format| format.mask & 1 != 0)
                .and_then(|format| format.get(BULLET_FLAGS));
            let bullet =
                if has_bullet.unwrap_or(0) & 1 != 0 { self.bullet(numbering_index) } else { Bullet::None };
            let alignment = formats
                .iter()
                .rev()
                .find_map(|format| format.get(ALIGNMENT))
                .filter(|alignment| *alignment < 3);
            let setting = Setting {
                points: points.unwrap_or(USUAL_POINTS),
                alignment: f64::from(alignment.unwrap_or(0)) / 2.0,
            };
            let margin = formats.iter().rev().find_map(|format| format.get(FIRST_LINE_START)).unwrap_or(0);
            outline.add(text, depth, f64::from(margin as i16) / 8.0, bullet, setting);
            start = end + 1;
        }
        outline.lines
    }

    /// The runs of paragraphs, each with its depth, and the runs of characters. Each kind covers the whole text.
    fn runs(&self, length: usize) -> (Runs<(usize, Properties)>, Runs<Properties>) {
        fn read<T: Default>(bytes: &mut &[u8], length: usize, run: impl Fn(&mut &[u8]) -> T) -> Runs<T> {
            let (mut runs, mut start) = (Vec::new(), 0);
            while start <= length {
                let (count, run) = if bytes.is_empty() {
                    (length + 1, T::default())
                } else {
                    (take(bytes, 4) as usize, run(bytes))
                };
                runs.push((start..start + count, run));
                start += count;
            }
            runs
        }
        let bytes = &mut self.atom(PROPERTIES);
        let paragraphs = read(bytes, length, |bytes| {
            (take(bytes, 2).min(4) as usize, Properties::take(bytes, OF_PARAGRAPH))
        });
        (paragraphs, read(bytes, length, |bytes| Properties::take(bytes, OF_CHARACTERS)))
    }

    /// The properties of paragraphs and of characters that apply at a depth, the weakest first.
    fn inherited(&self, styles: [Option<Record<'_>>; 2], depth: usize) -> Vec<(Properties, Properties)> {
        let kinds = match self.kind() {
            6 => vec![0, 6],
            kind @ (5 | 7 | 8) => vec![1, kind],
            kind => vec![kind],
        };
        let mut levels = Vec::new();
        for style in styles.into_iter().flatten().flat_map(|owner| owner.all(MASTER_STYLE)) {
            let bytes = &mut style.data.after(2);
            for _ in (0..usize::from(style.data.u16_at(0)).min(depth + 1))
                .filter(|_| kinds.contains(&style.instance))
            {
                // The kinds that derive from others say which level each is.
                *bytes = (*bytes).after(if style.instance >= 5 { 2 } else { 0 });
                levels.push((Properties::take(bytes, OF_PARAGRAPH), Properties::take(bytes, OF_CHARACTERS)));
            }
        }
        levels
    }

    fn bullet(&self, numbering_index: u32) -> Bullet {
        let (bytes, mut numbering) = (&mut { self.numbering }, Properties::default());
        for _ in 0..=numbering_index {
            numbering = Properties::take(bytes, OF_NUMBERING);
            // Additions to the characters' properties, and to their spelling and language.
            Properties::take(bytes, &[(0x10_0000, 4)]);
            Properties::take(bytes, &[(0x40, 2), (0x20, 4)]);
        }
        let [scheme, start] =
            numbering.get(NUMBERING_SCHEME).map_or([3, 1], |both| [both & 0xFFFF, both >> 16]);
        match numbering.get(IS_NUMBERED) {
            Some(1) => Bullet::Numbered {
                scheme: (*SCHEMES.get(scheme as usize).unwrap_or(&SCHEMES[3])).into(),
                start,
            },
            _ => Bullet::Plain,
        }
    }
}

type Runs<T> = Vec<(Range<usize>, T)>;

fn set_font(font: &mut Font, properties: &Properties, scheme: &[Rgb]) {
    font.points = properties.get(SIZE).filter(|points| *points > 0).map(f64::from).or(font.points);
    if let Some([red, green, blue, number]) = properties.get(COLOUR).map(u32::to_le_bytes) {
        font.colour = if number == 0xFE {
            Some(Rgb::new(red, green, blue))
        } else {
            scheme.get(usize::from(number)).copied()
        };
        font.is_colour_decorative = false;
    }
    if let Some(shift) = properties.get(SHIFT).map(|shift| shift as i16) {
        font.position = (shift != 0).then_some(if shift > 0 { Position::Raised } else { Position::Lowered });
    }
}
