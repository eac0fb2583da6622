//! Text that is not set along one line: ruby, fractions, and Japanese that runs downwards.

use hayro_interpret::kurbo::{Point, Rect};

use super::glyph::{COLUMN_GAP, Glyph};
use super::lines;
use super::rules::{Rule, Rules};

/// Ruby is half the size of its word.
const RUBY_SIZE: f64 = 0.62;

/// Word and LibreOffice set vertical text one upright glyph at a time, each right below the last.
pub(super) fn join_vertical_text(glyphs: &mut [Glyph]) {
    let is_below = |last: &Glyph, next: &Glyph| {
        let step = (next.centre() - last.centre()) / last.size;
        last.is_level() && next.is_level() && step.x.abs() < 0.7 && (0.3..1.15).contains(&step.y)
    };
    for column in glyphs.chunk_by_mut(is_below) {
        let letters = column.iter().filter(|glyph| glyph.is_japanese() && glyph.character.is_alphabetic());
        if letters.count() >= 3 {
            column.iter_mut().for_each(Glyph::run_downwards);
        }
    }
}

/// Takes away the small kana that stand over kanji to give their reading.
pub(super) fn drop_ruby(glyphs: &mut Vec<Glyph>) {
    let is_kanji =
        |glyph: &&Glyph| matches!(glyph.character, '々' | '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}');
    let mut kanji = Vec::from_iter(glyphs.iter().filter(|glyph| glyph.is_level()).filter(is_kanji));
    kanji.sort_by(|one, other| one.origin.y.total_cmp(&other.origin.y));
    let stands_on_kanji = |kana: &Glyph| {
        let below = &kanji[kanji.partition_point(|base| base.origin.y <= kana.origin.y)..];
        below.iter().take_while(|base| base.origin.y < kana.origin.y + kana.size * 4.0).any(|base| {
            kana.size <= base.size * RUBY_SIZE
                && (0.6..1.3).contains(&((base.origin.y - kana.origin.y) / base.size))
                && (kana.centre().x - base.centre().x).abs() < base.size * 1.3
        })
    };
    let is_same_run = |last: &Glyph, next: &Glyph| last.size == next.size && last.gap_to(next).is_some();
    let mut is_kept = Vec::new();
    for run in glyphs.chunk_by(is_same_run) {
        let is_kana = |glyph: &Glyph| glyph.is_level() && matches!(glyph.character, 'ぁ'..='ヿ');
        // A form has this label over the label of a name.
        let is_label = ["フリガナ", "ふりがな"]
            .iter()
            .any(|label| label.chars().eq(run.iter().map(|glyph| glyph.character)));
        let is_ruby = run.iter().all(is_kana) && !is_label && run.iter().all(stands_on_kanji);
        is_kept.extend(run.iter().map(|_| !is_ruby));
    }
    let mut is_kept = is_kept.into_iter();
    glyphs.retain(|_| is_kept.next().unwrap_or(true));
}

/// Writes each fraction along its line, as `(p×10)/110`. Its bar touches no other line.
pub(super) fn flatten_fractions(glyphs: &mut Vec<Glyph>, rules: &Rules) {
    let mut bars = Vec::from_iter(
        rules.groups().into_iter().filter(|group| group.upright.is_empty()).flat_map(|group| group.level),
    );
    // A fraction within a fraction has the shorter bar.
    bars.sort_by(|one, other| (one.to - one.from).total_cmp(&(other.to - other.from)));
    for bar in bars {
        let Some((flat, terms)) = fraction(glyphs, bar) else { continue };
        let is_term = |glyph: &Glyph| terms.contains(glyph.centre());
        let first = glyphs.iter().position(is_term).unwrap_or_default();
        glyphs.retain(|glyph| !is_term(glyph));
        glyphs.splice(first..first, flat);
    }
}

/// The glyphs that write a fraction, and where its terms stood. A bar, unlike an underline, is level with the
/// middle of the text beside it, and has centred terms of which the longer fills it.
fn fraction(glyphs: &[Glyph], bar: Rule) -> Option<(Vec<Glyph>, Rect)> {
    let beside = glyphs.iter().filter(|glyph| glyph.is_level()).find(|glyph| {
        let distance = (bar.from - glyph.origin.x - glyph.advance).max(glyph.origin.x - bar.to) / glyph.size;
        (-0.1..COLUMN_GAP).contains(&distance) && (glyph.centre().y - bar.at).abs() < glyph.size * 0.25
    })?;
    let (em, length) = (beside.size, bar.to - bar.from);
    let terms = Rect::new(bar.from, bar.at - em * 1.3, bar.to, bar.at + em * 1.2);
    let (above, below): (Vec<_>, Vec<_>) = glyphs
        .iter()
        .filter(|glyph| terms.contains(glyph.centre()))
        .cloned()
        .partition(|glyph| glyph.centre().y < bar.at);
    let (above, below) = (lines::from_top(above), lines::from_top(below));
    let ([above], [below]) = (&above[..], &below[..]) else { return None };
    let is_centred = |bounds: Rect| (bounds.center().x - terms.center().x).abs() < em * 0.4;
    if !is_centred(above.bounds)
        || !is_centred(below.bounds)
        || above.bounds.width().max(below.bounds.width()) < length - em
    {
        return None;
    }
    let sign = |character| Glyph { character, follows_space: false, ..beside.clone() };
    let enclosed =
        |term: &[Glyph]| match term.iter().all(|glyph| glyph.character.is_numeric()) || term.len() == 1 {
            true => term.to_vec(),
            false => [&[sign('(')], term, &[sign(')')]].concat(),
        };
    let mut flat = [enclosed(&above.glyphs), vec![sign('/')], enclosed(&below.glyphs)].concat();
    // 1½ is not 11/2.
    if beside.character.is_alphanumeric() && !beside.is_japanese() {
        flat = [vec![sign('(')], flat, vec![sign(')')]].concat();
    }
    let advance = length / flat.len() as f64;
    for (glyph, index) in flat.iter_mut().zip(0..) {
        let origin = Point::new(bar.from + advance * f64::from(index), beside.origin.y);
        (glyph.origin, glyph.advance, glyph.size) = (origin, advance, em);
    }
    Some((flat, terms))
}
