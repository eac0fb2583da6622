//! Runs a page's drawing instructions, and records what they paint.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use hayro_interpret::font::{self, GlyphRun};
use hayro_interpret::hayro_cmap::WritingMode;
use hayro_interpret::hayro_syntax::content::TypedIter;
use hayro_interpret::hayro_syntax::object::dict::keys::{MASK, SMASK};
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::kurbo::{
    self, Affine, BezPath, ParamCurve, PathEl, PathSeg, Point, Rect, Shape, Stroke, StrokeOpts,
};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, FillRule, Image, ImageDrawProps,
    InterpreterCache, InterpreterSettings, InterpreterWarning, Paint, RenderContent, SoftMask, TransformExt,
    interpret, interpret_page,
};

use super::characters;
use super::content::{Figure, PageContent};
use super::glyph::Glyph;
use super::instructions::Instructions;
use super::region::{Region, subpaths};
use super::rules::{Rules, THICKNESS};
use super::visibility::{Area, AreaKind, Coat, PaintedGlyph, Painting};
use crate::document::{Colour, Marks, Rgb};
use crate::formats::{Budget, Unreadable};

/// A page with more of these is given up, so that the other pages can still be read.
const MAX_GLYPHS: usize = 200_000;
const MAX_AREAS: usize = 200_000;
/// More than enough to tell that a page is a drawing.
const MAX_FIGURES: usize = 10_000;
const UNITS_PER_EM: f64 = 1000.0;
/// Smaller text is a speck, in points.
const SMALLEST_TEXT: f64 = 0.5;
/// A shorter slanted edge is the corner of a border, in points.
const SHORTEST_SLANT: f64 = 3.0;
/// White digits are set on these.
const SOLID_CHARACTERS: &str = "■●◆▲▼█⬛⬤";

pub(super) fn record<'a>(
    page: &Page<'a>,
    instructions: &Instructions,
    cache: &InterpreterCache<'a>,
    budget: &Budget,
) -> Result<PageContent, Unreadable> {
    let lacks_a_font = Arc::new(AtomicBool::new(false));
    let warned = lacks_a_font.clone();
    let warning_sink = Arc::new(move |warning| {
        warned.fetch_or(matches!(warning, InterpreterWarning::UnsupportedFont), Ordering::Relaxed);
    });
    let (width, height) = page.render_dimensions();
    let paper = Rect::new(0.0, 0.0, width.into(), height.into());
    // The page's own way to its instructions would keep them in memory for as long as the file is open.
    let render_content = RenderContent::ANNOTATIONS;
    let settings = InterpreterSettings { warning_sink, render_content, ..InterpreterSettings::default() };
    let mut context =
        Context::new(page.initial_transform(true).to_kurbo(), paper, cache, page.xref(), settings);
    let mut recorder = Recorder {
        content: PageContent { paper, is_damaged: instructions.is_damaged, ..PageContent::default() },
        painting: Painting::default(),
        clips: Vec::new(),
        groups: Vec::new(),
        follows_space: false,
        budget,
    };
    if instructions.lacks_small_paths {
        recorder.add_area(AreaKind::Fill, Region::new(paper), Coat::UNKNOWN);
    }
    panic::catch_unwind(AssertUnwindSafe(|| {
        interpret(TypedIter::new(&instructions.bytes), page.resources(), &mut context, &mut recorder);
        recorder.content.first_annotation_glyph = recorder.painting.glyphs.len();
        interpret_page(page, &mut context, &mut recorder);
    }))
    .map_err(|stop| stop.downcast().map_or(Unreadable::Damaged, |reason| *reason))?;
    let seen = recorder.painting.seen(paper);
    Ok(PageContent {
        glyphs: seen.glyphs,
        grounds: seen.grounds,
        has_recognised_text: seen.has_recognised_text,
        lacks_a_font: lacks_a_font.load(Ordering::Relaxed),
        ..recorder.content
    })
}

struct Recorder<'a> {
    content: PageContent,
    painting: Painting,
    /// Each lies within the one before.
    clips: Vec<Region>,
    groups: Vec<Blending>,
    follows_space: bool,
    budget: &'a Budget,
}

/// How something is mixed with what lies under it.
#[derive(Clone, Copy)]
struct Blending {
    opacity: f64,
    keeps_colours: bool,
}

impl Blending {
    fn new(opacity: f32, is_masked: bool, mode: BlendMode) -> Self {
        let lets_through = is_masked || mode != BlendMode::Normal;
        Self {
            opacity: f64::from(opacity) * if lets_through { 0.7 } else { 1.0 },
            keeps_colours: !is_masked
                && matches!(mode, BlendMode::Normal | BlendMode::Multiply | BlendMode::Darken),
        }
    }
}

impl Recorder<'_> {
    /// The interpreter has no way to be told to stop, so this unwinds to [`record`], without a panic's message.
    fn stop_if_spent(&self) {
        let is_too_dense = self.painting.glyphs.len() > MAX_GLYPHS || self.painting.areas.len() > MAX_AREAS;
        if let Some(reason) =
            is_too_dense.then_some(Unreadable::TooMuchContent).or(self.budget.check_time().err())
        {
            panic::resume_unwind(Box::new(reason));
        }
    }

    fn clip(&self) -> Region {
        self.clips.last().cloned().unwrap_or_else(|| Region::new(self.content.paper))
    }

    fn blended(&self, coat: Coat, own: Blending) -> Coat {
        self.groups.iter().chain([&own]).fold(coat, |coat, blending| Coat {
            colour: coat.colour.filter(|_| blending.keeps_colours),
            opacity: coat.opacity * blending.opacity,
        })
    }

    fn coat(&self, props: &DrawProps<'_>) -> Coat {
        let coat = match &props.paint {
            Paint::Color(colour) => {
                let [red, green, blue, alpha] = colour.to_rgba().to_rgba8();
                Coat { colour: Some(Rgb::new(red, green, blue)), opacity: f64::from(alpha) / 255.0 }
            }
            Paint::Pattern(_) => Coat::UNKNOWN,
        };
        self.blended(coat, Blending::new(1.0, props.soft_mask.is_some(), props.blend_mode))
    }

    fn add_area(&mut self, kind: AreaKind, region: Region, coat: Coat) {
        if region.bounds.area() > 0.0 {
            self.painting.areas.push(Area { kind, region, coat, glyphs_before: self.painting.glyphs.len() });
        }
    }

    fn add_figure(&mut self, figure: Figure) {
        if self.content.figures.len() < MAX_FIGURES {
            self.content.figures.push(figure);
        }
    }

    fn add_glyph(
        &mut self,
        drawn: &font::Glyph<'_>,
        transform: Affine,
        mode: WritingMode,
        coat: Coat,
        clip: &Region,
    ) {
        let origin = transform * Point::ZERO;
        let (right, up) =
            (transform * Point::new(1.0, 0.0) - origin, transform * Point::new(0.0, 1.0) - origin);
        let size = up.length() * UNITS_PER_EM;
        // A font that is made of drawings has a scale of its own, so its size says little.
        let (width, smallest) = match drawn {
            font::Glyph::Outline(glyph) => (glyph.advance_width(), SMALLEST_TEXT),
            font::Glyph::Type3(glyph) => (glyph.advance_width(), 0.0),
        };
        // A stand-in font is squeezed to the width of the real one, which may be none.
        let direction = if right.length() > 0.0 { right } else { up.turn_90() }.normalize();
        let mut whole = Glyph { origin, direction, advance: size, size, ..Glyph::default() };
        match mode {
            WritingMode::Horizontal => {
                whole.advance = right.length() * width.map_or(UNITS_PER_EM / 2.0, f64::from)
            }
            WritingMode::Vertical => whole.run_downwards(),
        }
        if !(size > smallest && whole.centre().is_finite()) {
            self.content.is_damaged |= size > smallest || size.is_nan();
            return;
        }
        let text = characters::of(drawn);
        let advance = whole.advance / text.chars().count() as f64;
        let is_clipped = !clip.contains(whole.centre());
        if !is_clipped && !coat.is_clear() && text.starts_with(|first| SOLID_CHARACTERS.contains(first)) {
            let bounds = Rect::from_center_size(whole.centre(), (size, size));
            self.add_area(AreaKind::Fill, Region::new(bounds), Coat::UNKNOWN);
        }
        for (character, index) in text.chars().zip(0..) {
            let follows_space = std::mem::replace(&mut self.follows_space, character == ' ');
            if character != ' ' {
                let glyph = Glyph {
                    character,
                    origin: whole.origin + whole.direction * advance * f64::from(index),
                    advance,
                    order: self.painting.glyphs.len(),
                    follows_space,
                    marks: Marks { colour: coat.colour.and_then(Rgb::as_text), ..Marks::default() },
                    ..whole.clone()
                };
                self.painting.glyphs.push(PaintedGlyph { glyph, coat, is_clipped });
            }
        }
    }

    fn add_rule(&mut self, one: Point, other: Point, clip: Rect) {
        let (bounds, clip) = (Rect::from_points(one, other), clip.inflate(THICKNESS, THICKNESS));
        if clip.overlaps(bounds) {
            let shown = bounds.intersect(clip);
            self.content.rules.add(Point::new(shown.x0, shown.y0), Point::new(shown.x1, shown.y1));
        }
    }

    /// Word and browsers draw a line as a thin filled box.
    fn add_filled(&mut self, outline: &[PathEl], clip: Rect) {
        let bounds = outline.bounding_box();
        let middle = bounds.center();
        if bounds.height() <= THICKNESS && bounds.width() > bounds.height() {
            self.add_rule(Point::new(bounds.x0, middle.y), Point::new(bounds.x1, middle.y), clip);
        } else if bounds.width() <= THICKNESS {
            self.add_rule(Point::new(middle.x, bounds.y0), Point::new(middle.x, bounds.y1), clip);
        } else if clip.overlaps(bounds) {
            self.add_shape(outline);
        }
    }

    fn add_stroked(&mut self, outline: &[PathEl], coat: Coat, is_dashed: bool, clip: Rect) {
        let bounds = outline.bounding_box();
        if !clip.overlaps(bounds) {
            return;
        }
        let segments = Vec::from_iter(kurbo::segments(outline.iter().copied()));
        let ends = outline[0].end_point().zip(outline[outline.len() - 1].end_point());
        let is_closed =
            ends.is_none_or(|(start, end)| start.distance(end) < 1.0) && bounds.size().min_side() > THICKNESS;
        let is_straight = |segment: &PathSeg| matches!(segment, PathSeg::Line(line) if Rules::is_straight(line.p0, line.p1));
        let is_square = segments.iter().all(is_straight);
        if is_closed {
            let fill = self
                .painting
                .areas
                .last()
                .filter(|area| area.kind == AreaKind::Fill && area.has_bounds(bounds));
            let (is_filled, is_opaque) = (fill.is_some(), fill.is_some_and(|fill| fill.coat.is_opaque()));
            self.add_area(AreaKind::Frame, Region::new(bounds), coat);
            if is_opaque && self.content.rules.run_through(bounds) {
                self.content.overlays.push((bounds, self.painting.glyphs.len()));
                return self.add_figure(Figure::Shape(bounds));
            }
            let is_oval = !is_square && (0.72..0.85).contains(&(outline.area().abs() / bounds.area()));
            let is_red = coat.colour.and_then(Rgb::as_text) == Some(Colour::Red);
            if !is_filled && (is_oval || is_red) && clip.contains_rect(bounds) {
                return self.add_figure(Figure::Ring(bounds));
            }
        }
        // The straight sides of a rounded box or a callout are no table's borders.
        match segments[..] {
            _ if is_square => segments.iter().for_each(|side| self.add_rule(side.start(), side.end(), clip)),
            [PathSeg::Line(line)] => self.add_figure(Figure::Slant(line)),
            _ if (is_dashed || !is_closed) && bounds.size().min_side() >= SHORTEST_SLANT * 3.0 => {
                self.add_figure(Figure::Shape(bounds))
            }
            _ => self.add_shape(outline),
        }
    }

    fn add_shape(&mut self, outline: &[PathEl]) {
        let (mut curves, mut has_slant) = (0, false);
        for segment in kurbo::segments(outline.iter().copied()) {
            match segment {
                PathSeg::Line(line) if Rules::is_straight(line.p0, line.p1) => {}
                PathSeg::Line(line) if line.length() >= SHORTEST_SLANT => has_slant = true,
                _ => curves += 1,
            }
        }
        if has_slant {
            self.add_figure(Figure::Shape(outline.bounding_box()));
        }
        if curves > 0 {
            self.add_figure(Figure::Curves(outline.bounding_box(), curves));
        }
    }
}

impl<'a> Device<'a> for Recorder<'_> {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        self.stop_if_spent();
        let (mut coat, clip) = (self.coat(&props), self.clip());
        if matches!(mode, DrawMode::Invisible) {
            coat.opacity = 0.0;
        }
        for glyph in run.glyphs() {
            self.add_glyph(glyph, props.transform * glyph.transform(), run.writing_mode(), coat, &clip);
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        self.stop_if_spent();
        let (path, coat, clip) = (props.transform * path, self.coat(&props), self.clip());
        if coat.is_clear() || !path.is_finite() {
            return;
        }
        if let DrawMode::Fill(rule) | DrawMode::FillAndStroke(rule, _) = mode {
            self.add_area(AreaKind::Fill, clip.within(&path, *rule), coat);
            subpaths(&path).for_each(|outline| self.add_filled(outline, clip.bounds));
        }
        if let DrawMode::Stroke(stroke) | DrawMode::FillAndStroke(_, stroke) = mode {
            let width = f64::from(stroke.line_width) * props.transform.determinant().abs().sqrt();
            let is_dashed = !stroke.dash_array.is_empty();
            // A line as broad as a marker pen's paints an area.
            if width > THICKNESS * 2.0 {
                let pen = Stroke::new(width).with_caps(stroke.line_cap);
                let band = kurbo::stroke(&path, &pen, &StrokeOpts::default(), 0.5);
                let coat = if is_dashed { Coat::UNKNOWN } else { coat };
                self.add_area(AreaKind::Fill, clip.within(&band, FillRule::NonZero), coat);
            }
            if width <= THICKNESS * 2.0 || path.elements().len() > 2 {
                subpaths(&path).for_each(|outline| self.add_stroked(outline, coat, is_dashed, clip.bounds));
            }
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        self.stop_if_spent();
        let pixels = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        let region = self.clip().within(&(props.transform * pixels.to_path(0.1)), FillRule::NonZero);
        let has_holes = match &image {
            Image::Stencil(_) => true,
            Image::Raster(raster) => {
                [SMASK, MASK, b"SMaskInData"].iter().any(|key| raster.stream().dict().contains_key(key))
            }
        };
        let blending = Blending::new(1.0, has_holes || props.soft_mask.is_some(), props.blend_mode);
        self.add_figure(Figure::Picture(region.bounds));
        self.add_area(AreaKind::Picture, region, self.blended(Coat { colour: None, opacity: 1.0 }, blending));
    }

    /// Every form starts with this, so forms that only draw each other are stopped too.
    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.stop_if_spent();
        self.clips.push(self.clip().within(&clip.path, clip.fill));
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn push_transparency_group(
        &mut self,
        opacity: f32,
        mask: Option<SoftMask<'a>>,
        mode: BlendMode,
        _: bool,
        _: bool,
    ) {
        self.groups.push(Blending::new(opacity, mask.is_some(), mode));
    }

    fn pop_transparency_group(&mut self) {
        self.groups.pop();
    }
}
