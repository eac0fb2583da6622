//! A number as Excel shows it, except that dates are ISO. `ssfmt` does the digits.

use std::collections::HashMap;
use std::rc::Rc;

use chrono::{NaiveDate, TimeDelta};
use ssfmt::FormatOptions;
use ssfmt::ast::{FormatPart, Section};

use super::palette::default_palette;
use crate::document::Rgb;
use crate::formats::font::named_colour;

/// Excel's own limit.
const MAX_CODE_CHARS: usize = 255;
const MAX_CODES: usize = 5_000;
const SECONDS_A_DAY: f64 = 86_400.0;
/// 10000-01-01, where Excel's calendar ends.
const END_OF_DAYS: f64 = 2_958_466.0;
/// A factor that changes only a number's last bits.
const NUDGE: f64 = 1.0 + 2.0 * f64::EPSILON;

/// The day that a workbook counts from.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Epoch {
    #[default]
    Year1900,
    Year1904,
}

/// A workbook's formats by their ids.
#[derive(Default)]
pub(super) struct NumberFormats {
    epoch: Epoch,
    by_id: HashMap<u32, Rc<NumberFormat>>,
}

impl NumberFormats {
    pub fn new(epoch: Epoch) -> Self {
        Self { epoch, by_id: HashMap::new() }
    }

    pub fn define(&mut self, id: u32, code: &str) {
        if self.by_id.len() < MAX_CODES {
            self.by_id.insert(id, Rc::new(NumberFormat::parse(code, self.epoch)));
        }
    }

    pub fn get(&mut self, id: u32) -> Rc<NumberFormat> {
        if !self.by_id.contains_key(&id) {
            self.define(id, built_in(id));
        }
        self.by_id.get(&id).cloned().unwrap_or_default()
    }
}

/// A file does not spell these out. Those from 27 to 36 and from 50 to 58 are Japanese Excel's.
fn built_in(id: u32) -> &'static str {
    match id {
        27..=31 | 34..=36 | 50..=58 => "yyyy-mm-dd",
        32 => "h\"時\"mm\"分\"",
        33 => "h\"時\"mm\"分\"ss\"秒\"",
        47 => "mm:ss.0",
        5 | 6 | 41 | 42 => "#,##0",
        7 | 8 | 43 | 44 => "#,##0.00",
        // Japanese Excel shows these with a minus sign, where American Excel has brackets.
        37 | 38 => "#,##0",
        39 | 40 => "#,##0.00",
        _ => ssfmt::format_code_from_id(id).unwrap_or("General"),
    }
}

#[derive(Default)]
pub(super) struct NumberFormat {
    kind: Kind,
    epoch: Epoch,
    /// Nothing for `General`, or a code that does not parse.
    parsed: Option<ssfmt::NumberFormat>,
    /// For each of the sections between its semicolons, whether it shows nothing.
    blank_sections: Vec<bool>,
    /// The colour that each of them sets, as `[Red]` does.
    colours: Vec<Option<Rgb>>,
}

/// A number outside a workbook, such as a chart's, in the format that a workbook gave it.
pub(in crate::formats) fn number_in_format(value: f64, code: &str) -> String {
    NumberFormat::parse(code, Epoch::default()).number(value).text
}

pub(super) struct Shown {
    pub text: String,
    /// Excel shows nothing, so the text is the plain number.
    pub is_hidden: bool,
}

#[derive(Clone, Copy, Default)]
enum Kind {
    #[default]
    General,
    Date,
    /// `h:mm`, which starts again at 24 hours.
    Clock,
    /// `[h]:mm`
    Duration,
    Digits,
}

impl NumberFormat {
    pub fn parse(code: &str, epoch: Epoch) -> Self {
        if code.is_empty() || code.chars().count() > MAX_CODE_CHARS || code.eq_ignore_ascii_case("General") {
            return Self::default();
        }
        let Code { portable, letters, has_elapsed, colours, blank_sections } = Code::scan(code);
        let has_time = has_elapsed || letters.contains(['h', 's']);
        let has_date = letters.contains(['y', 'd', 'e', 'g', 'r'])
            || letters.contains("aaa")
            || (letters.contains('m') && !has_time);
        let parsed = ssfmt::NumberFormat::parse(&portable).ok();
        let kind = match &parsed {
            _ if has_date && !has_elapsed => Kind::Date,
            Some(format) if !format.sections().iter().all(is_within_reach) => Kind::General,
            Some(_) if has_elapsed => Kind::Duration,
            Some(_) if has_time => Kind::Clock,
            Some(_) => Kind::Digits,
            None => Kind::General,
        };
        Self { kind, epoch, parsed, blank_sections, colours }
    }

    /// The sections are for positive numbers, negative ones, zero and text, unless they have conditions.
    fn section_of(&self, value: f64) -> usize {
        let by_condition = self.parsed.as_ref().filter(|format| format.has_condition()).and_then(|format| {
            let chosen = section_for(format, value)?;
            format.sections().iter().position(|section| std::ptr::eq(section, chosen))
        });
        by_condition.unwrap_or(if value < 0.0 { 1 } else { 2 * usize::from(value == 0.0) })
    }

    /// A value that the format hides, or cannot show, comes as a plain number.
    pub fn number(&self, value: f64) -> Shown {
        let section = self.section_of(value);
        let has_conditions =
            matches!((self.kind, &self.parsed), (Kind::Digits, Some(format)) if format.has_condition());
        let is_blank = self.blank_sections.get(section).or(self.blank_sections.first()) == Some(&true);
        if is_blank && !has_conditions {
            return Shown { text: general(value), is_hidden: true };
        }
        let is_in_calendar = value.abs() < END_OF_DAYS;
        let shown = match (self.kind, &self.parsed) {
            (Kind::Date, _) if is_in_calendar => self.date(value),
            // Dates start in 1901, and whatever is smaller is a count of hours.
            (Kind::Clock, _) if is_in_calendar && value > 366.0 => self.date(value),
            (Kind::Clock, Some(format)) if is_in_calendar && value.abs() >= 1.0 => {
                Some(format!("{} ({})", time(format, value), hours(value)))
            }
            (Kind::Clock | Kind::Duration, Some(format)) if is_in_calendar => Some(time(format, value)),
            (Kind::Digits, Some(format)) if value.abs() < 1e15 => digits(format, value).map(|text| {
                let may_lose_sign =
                    value < 0.0 && (self.colours.iter().any(Option::is_some) || has_conditions);
                if may_lose_sign && looks_positive(format, value, &text) {
                    format!("-{}", text.trim_start())
                } else {
                    text
                }
            }),
            _ => None,
        };
        let is_hidden = shown.as_ref().is_some_and(|text| text.trim().is_empty());
        Shown { text: shown.filter(|_| !is_hidden).unwrap_or_else(|| general(value)), is_hidden }
    }

    /// The colour that the format gives this number, in place of its font's.
    pub fn colour_of(&self, value: f64) -> Option<Rgb> {
        *self.colours.get(self.section_of(value)).or(self.colours.first())?
    }

    /// The same for a text, which the last section shows if it has an `@`.
    pub fn colour_of_text(&self) -> Option<Rgb> {
        self.parsed
            .as_ref()?
            .sections()
            .last()
            .filter(|last| last.has_text_placeholder())
            .and(*self.colours.last()?)
    }

    pub fn hides_text(&self) -> bool {
        self.blank_sections.get(3) == Some(&true)
    }

    /// What a format such as `@"様"` puts before and after a text.
    pub fn around_text(&self) -> Option<(String, String)> {
        let (Kind::Digits, Some(format)) = (self.kind, &self.parsed) else { return None };
        let parts = &format.sections().last()?.parts;
        let at = parts.iter().position(|part| *part == FormatPart::TextPlaceholder)?;
        let (before, after) = (literals(&parts[..at]), literals(&parts[at..]));
        (!before.is_empty() || !after.is_empty()).then_some((before, after))
    }

    fn date(&self, days: f64) -> Option<String> {
        let day_zero = match self.epoch {
            _ if days < 0.0 => return None,
            Epoch::Year1904 => NaiveDate::from_ymd_opt(1904, 1, 1),
            Epoch::Year1900 if days < 1.0 => return Some(hours(days)),
            // Excel counts a 29 February 1900, which never was.
            Epoch::Year1900 if days < 61.0 => NaiveDate::from_ymd_opt(1899, 12, 31),
            Epoch::Year1900 => NaiveDate::from_ymd_opt(1899, 12, 30),
        };
        let elapsed = TimeDelta::try_seconds((days * SECONDS_A_DAY).round() as i64)?;
        let moment = day_zero?.and_hms_opt(0, 0, 0)?.checked_add_signed(elapsed)?;
        Some(moment.to_string().trim_end_matches(" 00:00:00").to_owned())
    }
}

/// From what stands in the brackets of `[White]`, `[白]` or `[Color2]`.
fn section_colour(name: &str) -> Option<Rgb> {
    const JAPANESE: [&str; 8] = ["黒", "白", "赤", "緑", "青", "黄", "紫", "水"];
    let number =
        name.to_ascii_lowercase().trim_start_matches("color").trim_start_matches('色').trim().parse();
    let index = number.ok().and_then(|number: usize| number.checked_add(7));
    match index.or(JAPANESE.iter().position(|known| *known == name)) {
        Some(index) => default_palette().get(index).copied(),
        None => named_colour(name),
    }
}

/// `ssfmt` raises ten to the number of places in 64 bits, and overflows past that.
fn is_within_reach(section: &Section) -> bool {
    let count = |parts: &[FormatPart], is_counted: fn(&FormatPart) -> bool| {
        parts.iter().filter(|part| is_counted(part)).count()
    };
    let point = section.parts.iter().position(|part| *part == FormatPart::DecimalPoint);
    let places = count(&section.parts[point.unwrap_or(section.parts.len())..], |part| {
        matches!(part, FormatPart::Digit(_))
    });
    let scalings =
        count(&section.parts, |part| matches!(part, FormatPart::Percent | FormatPart::ThousandsSeparator));
    places <= 15 && scalings <= 5 && section.metadata.max_subsecond_precision.is_none_or(|places| places <= 3)
}

/// Excel keeps 15 digits.
fn general(value: f64) -> String {
    let rounded = format!("{value:.14e}").parse().unwrap_or(value);
    if rounded == 0.0 || (1e-15..1e21).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:E}")
    }
}

fn hours(days: f64) -> String {
    let seconds = (days.abs() * SECONDS_A_DAY).round() as u64;
    let sign = if days < 0.0 { "-" } else { "" };
    let text = format!("{sign}{}:{:02}", seconds / 3600, seconds / 60 % 60);
    if seconds.is_multiple_of(60) { text } else { format!("{text}:{:02}", seconds % 60) }
}

/// `ssfmt` shows nothing for a negative time.
fn time(format: &ssfmt::NumberFormat, days: f64) -> String {
    let sign = if days < 0.0 { "-" } else { "" };
    // A third of a day is stored as a little less than eight hours.
    let days = ((days.abs() * SECONDS_A_DAY * 1000.0).round() + 0.01) / 1000.0 / SECONDS_A_DAY;
    format!("{sign}{}", format.format(days, &FormatOptions::default()))
}

fn digits(format: &ssfmt::NumberFormat, value: f64) -> Option<String> {
    let (section, unsigned) = match format.sections() {
        [_, negative, ..] if value < 0.0 && !negative.has_text_placeholder() => (negative, -value),
        [_, _, zero, ..] if value == 0.0 => (zero, value),
        sections => (sections.first()?, value),
    };
    // `ssfmt` cuts General to the eleven characters of a narrow column, and puts it before any words.
    let is_value =
        |part: &FormatPart| matches!(part, FormatPart::GeneralNumber | FormatPart::TextPlaceholder);
    if let Some(at) = section.parts.iter().position(is_value).filter(|_| !format.has_condition()) {
        return Some(literals(&section.parts[..at]) + &general(unsigned) + &literals(&section.parts[at..]));
    }
    // 1.005 is stored as a little less, and Excel rounds it up all the same.
    let is_exact = value.fract() == 0.0 || value.abs() > 1e11 || format.has_condition();
    let value = if is_exact { nudged_if_scaled(format, value) } else { value * NUDGE };
    format.try_format(value, &FormatOptions::default()).ok()
}

/// `ssfmt` truncates a whole number that it scales, so that 1999 under `0,` is 1. Any other number it rounds.
fn nudged_if_scaled(format: &ssfmt::NumberFormat, value: f64) -> f64 {
    let Some(section) = section_for(format, value) else { return value };
    let mut after_digits =
        section.parts.iter().rev().take_while(|part| !matches!(part, FormatPart::Digit(_)));
    let is_truncated = after_digits.any(|part| *part == FormatPart::ThousandsSeparator)
        && !section.parts.contains(&FormatPart::DecimalPoint);
    let nudged = value * NUDGE;
    let keeps_section = section_for(format, nudged).is_some_and(|other| std::ptr::eq(section, other));
    if is_truncated && keeps_section { nudged } else { value }
}

/// The section that shows a number other than zero.
fn section_for(format: &ssfmt::NumberFormat, value: f64) -> Option<&Section> {
    let sections = format.sections();
    let chosen = if format.has_condition() {
        sections.iter().find(|section| section.condition.is_none_or(|test| test.evaluate(value)))
    } else {
        sections.get(usize::from(value < 0.0))
    };
    chosen.or(sections.last())
}

/// Whether `text`, which shows a negative `value`, has no minus, ▲ or bracket to tell it from its opposite.
fn looks_positive(format: &ssfmt::NumberFormat, value: f64, text: &str) -> bool {
    let [own, opposite] = [value, -value].map(|number| {
        section_for(format, number).map(|section| literals(&section.parts)).unwrap_or_default()
    });
    text.chars().any(|c| matches!(c, '1'..='9'))
        && !text.contains('-')
        && own.chars().all(|c| c.is_whitespace() || opposite.contains(c))
}

fn literals(parts: &[FormatPart]) -> String {
    let texts = parts.iter().filter_map(|part| match part {
        FormatPart::Literal(text) | FormatPart::EscapedLiteral(text) => Some(text.as_str()),
        _ => None,
    });
    texts.collect()
}

/// A format code, taken apart far enough to tell its kind.
struct Code {
    /// Without what only Japanese Excel knows, such as `G/標準`, `[赤]` and `[DBNum3]`.
    portable: String,
    /// The letters that stand for parts of a date or time, in lower case.
    letters: String,
    has_elapsed: bool,
    colours: Vec<Option<Rgb>>,
    blank_sections: Vec<bool>,
}

impl Code {
    fn scan(code: &str) -> Self {
        let code = code.replace("G/標準", "General");
        let mut scanned = Self {
            portable: String::new(),
            letters: String::new(),
            has_elapsed: false,
            colours: vec![None],
            blank_sections: vec![true],
        };
        let mut rest = code.as_str();
        while let Some(first) = rest.chars().next() {
            let through = |end: char| rest[1..].find(end).map_or(rest.len(), |at| at + 2);
            let starts_with =
                |word: &str| rest.get(..word.len()).is_some_and(|s| s.eq_ignore_ascii_case(word));
            let length = match first {
                '"' => through('"'),
                '[' => through(']'),
                '\\' | '_' | '*' => rest.chars().take(2).map(char::len_utf8).sum(),
                _ if starts_with("General") => "General".len(),
                _ if starts_with("AM/PM") => "AM/PM".len(),
                _ if starts_with("E+") || starts_with("E-") => 2,
                _ => {
                    scanned.letters.push(first.to_ascii_lowercase());
                    first.len_utf8()
                }
            };
            let token;
            (token, rest) = rest.split_at(length);
            let is_padding = token.starts_with(['_', '*']) || token.trim_matches(['"', '\\', ' ']).is_empty();
            let is_setting =
                token.starts_with('[') && !token[1..].starts_with(['h', 'm', 's', 'H', 'M', 'S']);
            if token == ";" {
                scanned.blank_sections.push(true);
                scanned.colours.push(None);
            } else if let Some(is_blank) = scanned.blank_sections.last_mut() {
                *is_blank &= is_padding || is_setting;
            }
            if let Some(inside) = token.strip_prefix('[') {
                let is_elapsed = inside.trim_end_matches(']').chars().all(|c| "hmsHMS".contains(c));
                scanned.has_elapsed |= is_elapsed;
                if !is_elapsed && !inside.starts_with(['<', '>', '=', '$']) {
                    if let Some(colour) = scanned.colours.last_mut() {
                        *colour = section_colour(inside.trim_end_matches(']')).or(*colour);
                    }
                    continue;
                }
            }
            scanned.portable.push_str(token);
            // `ssfmt` drops a General that ends its section, so a blank follows it.
            if token.eq_ignore_ascii_case("General") {
                scanned.portable.push_str("_ ");
            }
        }
        scanned
    }
}
