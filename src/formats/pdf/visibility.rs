//! Which glyphs a person sees, and against what. A page is painted in order, so a glyph stands on what came
//! before it and is covered by what comes after.

use std::collections::HashMap;

use hayro_interpret::kurbo::{Point, Rect};

use super::content::Ground;
use super::glyph::{COLUMN_GAP, Glyph};
use super::region::Region;
use crate::document::Rgb;

/// Areas are looked up by the level strips of the page that they reach into.
const STRIPS: usize = 128;
/// Of 255. Two colours that differ by no more in each channel look the same.
const SAME_COLOUR: u8 = 12;
/// A highlight is no higher than this, in ems, and text takes at least that share of its length.
const HIGHLIGHT_HEIGHT: f64 = 1.9;
const HIGHLIGHT_FILLED: f64 = 0.7;
/// A picture that takes this share of a page may be a scan of it.
const SCAN_SHARE: f64 = 0.7;

/// What an area or a glyph is painted with.
#[derive(Clone, Copy)]
pub(super) struct Coat {
    /// Unknown for a picture or a pattern.
    pub colour: Option<Rgb>,
    pub opacity: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum AreaKind {
    Fill,
    Picture,
    /// The inside of a closed line, which is not painted.
    Frame,
}

pub(super) struct Area {
    pub kind: AreaKind,
    pub region: Region,
    pub coat: Coat,
    pub glyphs_before: usize,
}

pub(super) struct PaintedGlyph {
    pub glyph: Glyph,
    pub coat: Coat,
    pub is_clipped: bool,
}

/// All that was painted on a page.
#[derive(Default)]
pub(super) struct Painting {
    pub glyphs: Vec<PaintedGlyph>,
    pub areas: Vec<Area>,
}

pub(super) struct Seen {
    pub glyphs: Vec<Glyph>,
    pub grounds: Vec<(Rect, Ground)>,
    pub has_recognised_text: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Sight {
    Shown,
    Clipped,
    Unseen,
    /// Unseen, but on or under the picture with this index, whose words it may hold.
    WithPicture(usize),
}

/// What is painted at one point of a glyph.
struct Spot {
    ground: Option<Rgb>,
    /// The index of the last area that gave the ground its colour.
    top: Option<usize>,
    cover: Option<usize>,
}

impl Coat {
    pub const UNKNOWN: Self = Self { colour: None, opacity: 0.5 };

    pub fn is_opaque(self) -> bool {
        self.opacity > 0.95
    }

    pub fn is_clear(self) -> bool {
        self.opacity < 0.03
    }
}

impl Area {
    pub fn has_bounds(&self, bounds: Rect) -> bool {
        let own = self.region.bounds;
        own.intersect(bounds).area() > own.union(bounds).area() * 0.9
    }
}

struct Areas<'a> {
    all: &'a [Area],
    strips: Vec<Vec<usize>>,
    paper: Rect,
}

impl<'a> Areas<'a> {
    fn new(all: &'a [Area], paper: Rect) -> Self {
        let mut areas = Self { all, strips: vec![Vec::new(); STRIPS], paper };
        for (index, area) in all.iter().enumerate() {
            let reached = areas.strip(area.region.bounds.y0)..=areas.strip(area.region.bounds.y1);
            reached.for_each(|strip| areas.strips[strip].push(index));
        }
        areas
    }

    fn strip(&self, y: f64) -> usize {
        ((y / self.paper.height() * STRIPS as f64) as usize).min(STRIPS - 1)
    }

    /// Those whose bounds hold `point`, in the order painted.
    fn around(&self, point: Point) -> impl Iterator<Item = (usize, &'a Area)> {
        let in_strip = self.strips[self.strip(point.y)].iter().map(|index| (*index, &self.all[*index]));
        in_strip.filter(move |(_, area)| area.region.bounds.contains(point))
    }

    fn spot(&self, point: Point, glyph: &Glyph) -> Spot {
        let mut spot = Spot { ground: Some(Rgb::WHITE), top: None, cover: None };
        for (index, area) in self.around(point) {
            if area.kind == AreaKind::Frame || !area.region.contains(point) {
                continue;
            }
            let coat = if area.region.is_exact { area.coat } else { Coat::UNKNOWN };
            if coat.is_opaque() && area.glyphs_before > glyph.order {
                spot.cover = Some(index);
                continue;
            }
            spot.top = Some(index);
            spot.ground = match coat.is_opaque() {
                true => coat.colour,
                false => {
                    spot.ground.zip(coat.colour).map(|(under, over)| under.mixed_with(over, coat.opacity))
                }
            };
        }
        spot
    }

    /// A line that runs through a glyph hides only some of it, so three points must agree.
    fn sight(&self, PaintedGlyph { glyph, coat, is_clipped }: &PaintedGlyph) -> Sight {
        if *is_clipped {
            return Sight::Clipped;
        }
        let (centre, reach) =
            (glyph.centre(), (glyph.up() * glyph.size + glyph.direction * glyph.advance) / 4.0);
        let is_unseen = |point: Point| {
            let spot = self.spot(point, glyph);
            spot.cover.is_some()
                || spot.ground.zip(coat.colour).is_some_and(|(one, other)| look_alike(one, other))
        };
        if !coat.is_clear() && ![centre, centre - reach, centre + reach].into_iter().all(is_unseen) {
            return Sight::Shown;
        }
        let spot = self.spot(centre, glyph);
        // Lettering with effects is drawn as outlines, and its text is laid over them unseen.
        let is_lettering = |area: &Area| {
            area.kind == AreaKind::Fill
                && !area.region.is_box()
                && area.region.bounds.height() < glyph.size * 1.3
        };
        match spot.cover.or(spot.top).filter(|index| self.all[*index].kind == AreaKind::Picture) {
            Some(index) if spot.cover.is_none() || self.is_scan(index) => Sight::WithPicture(index),
            _ if coat.is_clear() && self.around(centre).any(|(_, area)| is_lettering(area)) => Sight::Shown,
            _ => Sight::Unseen,
        }
    }

    fn is_scan(&self, index: usize) -> bool {
        self.all[index].region.bounds.area() >= self.paper.area() * SCAN_SHARE
    }

    /// The smallest box around a glyph. A highlight is none.
    fn frame(&self, glyph: &Glyph) -> Option<usize> {
        let boxes = self.around(glyph.centre()).filter(|(_, area)| {
            area.kind != AreaKind::Picture
                && area.region.bounds.size().min_side() > glyph.size * HIGHLIGHT_HEIGHT
        });
        let size = |area: &Area| area.region.bounds.area();
        boxes.min_by(|one, other| size(one.1).total_cmp(&size(other.1))).map(|(index, _)| index)
    }

    /// Gives each glyph its frame and its shade, and marks the shades that hug their text as highlights.
    fn set_backgrounds(&self, glyphs: &mut [Glyph]) {
        let mut on_area: HashMap<usize, Vec<usize>> = HashMap::new();
        for (at, glyph) in glyphs.iter_mut().enumerate() {
            let spot = self.spot(glyph.centre(), glyph);
            (glyph.frame, glyph.shade) = (self.frame(glyph), spot.ground.and_then(Rgb::as_fill));
            // White text on a dark band is a title.
            if let Some(top) = spot.top.filter(|_| spot.ground.is_some_and(is_light)) {
                on_area.entry(top).or_default().push(at);
            }
        }
        for (area, on_it) in on_area {
            let (first, last) = (&glyphs[on_it[0]], &glyphs[on_it[on_it.len() - 1]]);
            let size = self.all[area].region.bounds.size();
            let is_upright = first.direction.x.abs() < 0.5;
            let (length, height) =
                if is_upright { (size.height, size.width) } else { (size.width, size.height) };
            let text_length = first.origin.distance(last.origin) + last.advance;
            let Area { region, coat, .. } = &self.all[area];
            let is_outlined = |next: &Area| next.kind == AreaKind::Frame && next.has_bounds(region.bounds);
            let is_shape =
                self.all.get(area + 1).is_some_and(is_outlined) || (coat.is_opaque() && !region.is_box());
            if !is_shape
                && (first.size / 2.0..=first.size * HIGHLIGHT_HEIGHT).contains(&height)
                && text_length >= length * HIGHLIGHT_FILLED
            {
                on_it.iter().for_each(|at| glyphs[*at].marks.fill = glyphs[*at].shade);
            }
        }
    }
}

fn channels(colour: Rgb) -> [u8; 3] {
    let [_, red, green, blue] = colour.0.to_be_bytes();
    [red, green, blue]
}

fn look_alike(one: Rgb, other: Rgb) -> bool {
    channels(one).into_iter().zip(channels(other)).all(|(one, other)| one.abs_diff(other) <= SAME_COLOUR)
}

fn is_light(colour: Rgb) -> bool {
    channels(colour).into_iter().any(|channel| channel > 180)
}

impl Painting {
    /// What is covered, clipped or in the colour of its ground is left out. Only the end of a line that is cut off
    /// stays, marked as hidden, since `上限は10` would otherwise pass for all of `上限は100`.
    pub fn seen(self, paper: Rect) -> Seen {
        let areas = Areas::new(&self.areas, paper);
        let sights = Vec::from_iter(self.glyphs.iter().map(|painted| areas.sight(painted)));
        let transcribed = transcribed_pictures(&self.glyphs, &sights, &areas);
        let (mut glyphs, mut overprints) = (Vec::<Glyph>::new(), Overprints::default());
        // The glyph drawn last, at its true place, if it was kept.
        let mut last: Option<Glyph> = None;
        for (PaintedGlyph { glyph, .. }, sight) in self.glyphs.into_iter().zip(sights) {
            let kept = match sight {
                Sight::WithPicture(picture) if !transcribed.contains(&picture) => None,
                Sight::Shown | Sight::WithPicture(_) => (!overprints.repeat(&glyph)).then(|| glyph.clone()),
                Sight::Clipped => {
                    let runs_on =
                        last.and_then(|last| last.gap_to(&glyph)).is_some_and(|gap| gap < COLUMN_GAP);
                    glyphs.last().filter(|_| runs_on).map(|shown| hidden_behind(shown, &glyph))
                }
                Sight::Unseen => None,
            };
            last = kept.is_some().then_some(glyph);
            glyphs.extend(kept);
        }
        areas.set_backgrounds(&mut glyphs);
        let ground = |area: &Area| {
            let shade = area.coat.colour.and_then(Rgb::as_fill);
            (area.region.bounds, shade.map_or(Ground::Blank, Ground::Shade))
        };
        let is_ground =
            |area: &&Area| area.kind == AreaKind::Fill && area.coat.is_opaque() && area.region.is_box();
        let grounds = self.areas.iter().filter(is_ground).map(ground).collect();
        Seen {
            glyphs,
            grounds,
            has_recognised_text: transcribed.iter().any(|picture| areas.is_scan(*picture)),
        }
    }
}

/// The pictures whose unseen text is what they show, as in a scan that was made searchable. A picture with more
/// text that is seen is only a background.
fn transcribed_pictures(glyphs: &[PaintedGlyph], sights: &[Sight], areas: &Areas<'_>) -> Vec<usize> {
    let mut unseen: HashMap<usize, usize> = HashMap::new();
    for sight in sights {
        if let Sight::WithPicture(picture) = sight {
            *unseen.entry(*picture).or_default() += 1;
        }
    }
    unseen.retain(|picture, unseen| {
        let shown = glyphs.iter().zip(sights).filter(|(_, sight)| **sight == Sight::Shown);
        let bounds = areas.all[*picture].region.bounds;
        shown.filter(|(painted, _)| bounds.contains(painted.glyph.centre())).count() < *unseen
    });
    unseen.into_keys().collect()
}

/// It takes the place of the last glyph that is shown, and so stays in that one's cell.
fn hidden_behind(shown: &Glyph, clipped: &Glyph) -> Glyph {
    let mut hidden =
        Glyph { character: clipped.character, follows_space: clipped.follows_space, ..shown.clone() };
    hidden.marks.is_hidden = true;
    hidden
}

/// A font without a bold face is made bold by printing the text again, a hair to the side.
#[derive(Default)]
struct Overprints {
    /// Where each character was drawn lately.
    places: HashMap<char, [Point; 8]>,
}

impl Overprints {
    fn repeat(&mut self, glyph: &Glyph) -> bool {
        let places = self.places.entry(glyph.character).or_insert([Point::new(f64::MAX, f64::MAX); 8]);
        if places.iter().any(|place| place.distance_squared(glyph.origin) < (glyph.size * 0.1).powi(2)) {
            return true;
        }
        places.rotate_right(1);
        places[0] = glyph.origin;
        false
    }
}
