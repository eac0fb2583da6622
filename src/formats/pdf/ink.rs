//! What a page draws: glyphs, straight lines, and how much else. Places are in points from the top left.

use std::collections::HashMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use hayro_interpret::font::{self, GlyphRun};
use hayro_interpret::hayro_cmap::WritingMode;
use hayro_interpret::hayro_syntax::object::dict::keys::CONTENTS;
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::kurbo::{Affine, BezPath, PathEl, PathSeg, Point, Rect, Shape, Vec2};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, InterpreterWarning, Paint, SoftMask, TransformExt, interpret_page,
};

use super::characters::Characters;
use super::measure;
use super::rules::{Rules, THICKNESS};
use crate::document::{Colour, Marks, Rgb};
use crate::formats::{Budget, Unreadable};

const MAX_GLYPHS: usize = 200_000;
const UNITS_PER_EM: f64 = 1000.0;
/// A logo covers less of a page than this, and a screenshot more.
const ILLUSTRATION_SHARE: f64 = 0.04;
/// The arrowheads and rounded boxes of a small diagram, or text that was turned into outlines.
const ILLUSTRATION_CURVES: usize = 40;

pub(super) struct Glyph {
    pub character: char,
    /// Where it starts, on the baseline.
    pub origin: Point,
    /// The way its line runs, of length one.
    pub direction: Vec2,
    pub advance: f64,
    pub size: f64,
    pub marks: Marks,
}

#[derive(Default)]
pub(super) struct Ink {
    /// In the order drawn, which is nearly always the order of reading.
    pub glyphs: Vec<Glyph>,
    pub rules: Rules,
    pub lacks_a_font: bool,
    picture_share: f64,
    curves: usize,
}

impl Glyph {
    pub fn centre(&self) -> Point {
        let up = Vec2::new(self.direction.y, -self.direction.x);
        self.origin + self.direction * self.advance / 2.0 + up * self.size * 0.35
    }
}

impl Ink {
    pub fn of<'a>(
        page: &Page<'a>,
        cache: &InterpreterCache<'a>,
        characters: &Characters<'_>,
        budget: &Budget,
    ) -> Result<Self, Unreadable> {
        match page.page_stream() {
            Some(instructions) => measure::drawing(instructions)?,
            None if page.raw().contains_key(CONTENTS) => return Err(Unreadable::Damaged),
            None => {}
        }
        let lacks_a_font = Arc::new(AtomicBool::new(false));
        let warned = lacks_a_font.clone();
        let warning_sink = Arc::new(move |warning| {
            warned.fetch_or(matches!(warning, InterpreterWarning::UnsupportedFont), Ordering::Relaxed);
        });
        let (width, height) = page.render_dimensions();
        let paper = Rect::new(0.0, 0.0, width.into(), height.into());
        let settings = InterpreterSettings { warning_sink, ..InterpreterSettings::default() };
        let mut context =
            Context::new(page.initial_transform(true).to_kurbo(), paper, cache, page.xref(), settings);
        let mut pen = Pen { ink: Self::default(), paper, last_places: HashMap::new(), characters, budget };
        panic::catch_unwind(AssertUnwindSafe(|| interpret_page(page, &mut context, &mut pen)))
            .map_err(|stop| stop.downcast().map_or(Unreadable::Damaged, |reason| *reason))?;
        Ok(Self { lacks_a_font: lacks_a_font.load(Ordering::Relaxed), ..pen.ink })
    }

    pub fn is_illustrated(&self) -> bool {
        self.picture_share >= ILLUSTRATION_SHARE || self.curves >= ILLUSTRATION_CURVES
    }
}

struct Pen<'a, 'pdf> {
    ink: Ink,
    paper: Rect,
    /// Where each character was drawn lately.
    last_places: HashMap<char, [Point; 8]>,
    characters: &'a Characters<'pdf>,
    budget: &'a Budget,
}

impl Pen<'_, '_> {
    /// The interpreter has no way to be told to stop, so this unwinds to [`Ink::of`], without a panic's message.
    fn stop_if_spent(&self) {
        let is_too_dense = (self.ink.glyphs.len() > MAX_GLYPHS).then_some(Unreadable::TooMuchContent);
        if let Some(reason) = is_too_dense.or(self.budget.check_time().err()) {
            panic::resume_unwind(Box::new(reason));
        }
    }

    fn add_glyph(
        &mut self,
        drawn: &font::Glyph<'_>,
        transform: Affine,
        mode: WritingMode,
        colour: Option<Colour>,
    ) {
        let origin = transform * Point::ZERO;
        let (right, up) =
            (transform * Point::new(1.0, 0.0) - origin, transform * Point::new(0.0, 1.0) - origin);
        let size = up.length() * UNITS_PER_EM;
        let width = match drawn {
            font::Glyph::Outline(glyph) => glyph.advance_width(),
            font::Glyph::Type3(glyph) => glyph.advance_width(),
        };
        let (direction, advance) = match mode {
            WritingMode::Horizontal => {
                (right.normalize(), right.length() * width.map_or(UNITS_PER_EM / 2.0, f64::from))
            }
            WritingMode::Vertical => (-up.normalize(), size),
        };
        if !(size > 0.0 && direction.is_finite() && self.paper.inflate(size, size).contains(origin)) {
            return;
        }
        let text = self.characters.of_glyph(drawn);
        if text.chars().next().is_none_or(|first| self.is_overprint(first, origin, size)) {
            return;
        }
        let advance = advance / text.chars().count() as f64;
        for (character, index) in text.chars().zip(0..) {
            let origin = origin + direction * advance * f64::from(index);
            self.ink.glyphs.push(Glyph {
                character,
                origin,
                direction,
                advance,
                size,
                marks: Marks { colour, ..Marks::default() },
            });
        }
    }

    /// A font without a bold face is made bold by printing the text again, a hair to the side.
    fn is_overprint(&mut self, character: char, origin: Point, size: f64) -> bool {
        let places = self.last_places.entry(character).or_insert([Point::new(f64::MAX, f64::MAX); 8]);
        if places.iter().any(|place| place.distance_squared(origin) < (size * 0.1).powi(2)) {
            return true;
        }
        places.rotate_right(1);
        places[0] = origin;
        false
    }

    /// Word and browsers draw a line as a thin filled box.
    fn add_filled(&mut self, path: &BezPath) {
        for outline in path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_))) {
            if !matches!(outline, [PathEl::MoveTo(_), _, ..]) {
                continue;
            }
            let bounds = outline.bounding_box();
            let middle = bounds.center();
            if bounds.height() <= THICKNESS && bounds.width() > bounds.height() {
                self.ink.rules.add(Point::new(bounds.x0, middle.y), Point::new(bounds.x1, middle.y));
            } else if bounds.width() <= THICKNESS {
                self.ink.rules.add(Point::new(middle.x, bounds.y0), Point::new(middle.x, bounds.y1));
            }
        }
    }
}

impl<'a> Device<'a> for Pen<'_, '_> {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        self.stop_if_spent();
        let colour = match &props.paint {
            Paint::Color(colour) => {
                let [red, green, blue, _] = colour.to_rgba().to_rgba8();
                // As in 「赤字箇所を対応」. Other colours are mostly decoration.
                Rgb::new(red, green, blue).as_text().filter(|colour| *colour == Colour::Red)
            }
            Paint::Pattern(_) => None,
        };
        for glyph in run.glyphs() {
            self.add_glyph(glyph, props.transform * glyph.transform(), run.writing_mode(), colour);
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        self.stop_if_spent();
        let path = props.transform * path;
        let is_stroked = matches!(mode, DrawMode::Stroke(_) | DrawMode::FillAndStroke(..));
        for segment in path.segments() {
            match segment {
                PathSeg::Line(line) if Rules::is_straight(line.p0, line.p1) => {
                    if is_stroked {
                        self.ink.rules.add(line.p0, line.p1);
                    }
                }
                _ => self.ink.curves += 1,
            }
        }
        if matches!(mode, DrawMode::Fill(_)) {
            self.add_filled(&path);
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        self.stop_if_spent();
        let pixels = f64::from(image.width()) * f64::from(image.height());
        self.ink.picture_share += props.transform.determinant().abs() * pixels / self.paper.area();
    }

    /// Every form starts with this, so forms that only draw each other are stopped too.
    fn push_clip_path(&mut self, _: &ClipPath) {
        self.stop_if_spent();
    }

    fn pop_clip(&mut self) {}

    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode, _: bool, _: bool) {}

    fn pop_transparency_group(&mut self) {}
}
