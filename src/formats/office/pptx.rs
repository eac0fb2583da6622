//! A `.pptx` file (ECMA-376): slides, each drawn over its layout and that layout's master.

use std::collections::{HashMap, HashSet};

use kurbo::Rect;

use super::drawing::{Drawing, Parent, Templates, length, placeholder_type};
use super::extras::Extras;
use super::slide::{self, Slide};
use super::source::{Source, members};
use super::theme::Theme;
use crate::document::{Block, Omission, Part, Rgb, Text};
use crate::formats::Unreadable;
use crate::formats::canvas::{Canvas, Surface};
use crate::formats::element::Element;
use crate::formats::office_package::{Package, Relations};

/// A part, with what it refers to.
struct Page {
    root: Element,
    relations: Relations,
}

/// What the slides of one layout share.
struct Design {
    layout: Option<Page>,
    master: Option<Page>,
    theme: Theme,
}

struct Deck<'a> {
    source: Source<'a>,
    presentation: &'a Element,
    /// The names of those who commented, by their ids.
    authors: HashMap<String, String>,
    /// By their layouts' parts.
    designs: HashMap<String, Design>,
}

pub(super) fn read(bytes: &[u8], extras: &Extras<'_>) -> Result<Vec<Part>, Unreadable> {
    let package = Package::open(bytes, extras.budget)?;
    let root = package.relations("")?;
    let main = Page::read(&package, root.first("officeDocument").unwrap_or("ppt/presentation.xml"))?;
    if main.root.name() != "presentation" {
        return Err(Unreadable::Damaged);
    }
    let source = Source { package: &package, relations: &main.relations, theme: &Theme::new(None), extras };
    let lists = ["commentAuthors", "authors"].into_iter().filter_map(|kind| source.tree_of_kind(kind));
    let author = |author: Element| Some((author.attribute("id")?.into(), author.attribute("name")?.into()));
    let authors = lists.flat_map(|list| list.children).filter_map(author).collect();
    let mut deck = Deck { source, presentation: &main.root, authors, designs: HashMap::new() };

    let mut slides = Vec::new();
    for listed in main.root.child("sldIdLst").iter().flat_map(|list| &list.children) {
        let page = source
            .target(listed, "id")
            .ok_or(Unreadable::Damaged)
            .and_then(|part| Page::read(&package, part));
        slides.push(match page {
            Ok(page) => deck.slide(&page),
            // The others keep their numbers.
            Err(Unreadable::Damaged) => {
                extras.omit(Omission::Incomplete);
                Slide::default()
            }
            Err(other) => return Err(other),
        });
    }
    Ok(slide::parts(slides))
}

impl Page {
    fn read(package: &Package<'_>, part: &str) -> Result<Self, Unreadable> {
        Ok(Self { root: package.tree(part)?, relations: package.relations(part)? })
    }

    fn related(&self, package: &Package<'_>, kind: &str) -> Option<Self> {
        Self::read(package, self.relations.first(kind)?).ok()
    }

    fn shapes(&self) -> impl Iterator<Item = &Element> {
        self.root.child("cSld").and_then(|content| content.child("spTree")).into_iter().flat_map(members)
    }

    fn shows_template(&self) -> bool {
        self.root.attribute("showMasterSp").is_none() || self.root.is_on("showMasterSp")
    }
}

impl Design {
    fn of(slide: &Page, package: &Package<'_>) -> Self {
        let layout = slide.related(package, "slideLayout");
        let master = layout.as_ref().and_then(|layout| layout.related(package, "slideMaster"));
        let theme = master.as_ref().and_then(|master| master.related(package, "theme"));
        Self { theme: Theme::new(theme.as_ref().map(|theme| &theme.root)), layout, master }
    }
}

impl Deck<'_> {
    fn slide(&mut self, page: &Page) -> Slide {
        let package = self.source.package;
        let layout_part = page.relations.first("slideLayout").unwrap_or_default().to_owned();
        let design = &*self.designs.entry(layout_part).or_insert_with(|| Design::of(page, package));
        let (layout, master) = (design.layout.as_ref(), design.master.as_ref());
        let pages = || [Some(page), layout, master].into_iter().flatten();
        let mut theme = design.theme.clone();
        let aliases = pages().find_map(|page| {
            page.root
                .child("clrMapOvr")
                .and_then(|own| own.child("overrideClrMapping"))
                .or(page.root.child("clrMap"))
        });
        aliases.into_iter().for_each(|aliases| theme.set_aliases(aliases));
        let source = Source { relations: &page.relations, theme: &theme, ..self.source };

        let size = ["cx", "cy"].map(|name| length(self.presentation, "sldSz", name));
        let edges = if size[0] > 0.0 {
            Rect::new(0.0, 0.0, size[0], size[1])
        } else {
            Rect::new(0.0, 0.0, 4032.0, 4032.0)
        };
        let background = pages().find_map(|page| page.root.child("cSld")?.child("bg"));
        let mut canvas = Canvas::new(
            Surface::Slide(edges),
            background.map_or(theme.background(), |own| colour_of(own, &theme)),
        );
        let mut templates = Templates {
            layout: layout.map(|layout| &layout.root),
            master: master.map(|master| &master.root),
            usual_text_style: self.presentation.child("defaultTextStyle"),
            animated: HashSet::new(),
            is_being_read: true,
        };
        let draw = |page: &Page, templates: &Templates<'_>, canvas: &mut Canvas| {
            let source = Source { relations: &page.relations, ..source };
            let drawing = Drawing { source, templates: Some(templates), text_box: None };
            page.shapes().for_each(|shape| drawing.add(shape, &Parent::default(), canvas));
        };
        let shown_layout = layout.filter(|_| page.shows_template());
        let shown_master = master.filter(|_| shown_layout.is_some_and(Page::shows_template));
        shown_master
            .into_iter()
            .chain(shown_layout)
            .for_each(|template| draw(template, &templates, &mut canvas));
        let mut margins = vec![Block::flattened(canvas.end_template())];

        templates.is_being_read = false;
        page.root.child("timing").into_iter().for_each(|timing| add_targets(timing, &mut templates.animated));
        draw(page, &templates, &mut canvas);
        margins.extend(texts_of(page, "ftr", source));
        if page
            .root
            .child("cSld")
            .is_some_and(|content| content.child("controls").is_some_and(|list| !list.children.is_empty()))
        {
            source.extras.omit(Omission::Controls);
        }
        let notes = page.relations.first("notesSlide").and_then(|part| {
            let notes = Page { root: source.tree(part)?, relations: package.relations(part).ok()? };
            Some(Text::joined(texts_of(&notes, "body", source), "\n"))
        });
        Slide {
            blocks: source.extras.blocks_of(canvas),
            margins,
            comments: self.comments(source),
            notes: notes.unwrap_or_default(),
            is_hidden: page.root.attribute("show").is_some() && !page.root.is_on("show"),
        }
    }

    /// Those of older versions, and today's with their replies.
    fn comments(&self, source: Source<'_>) -> Vec<Text> {
        let lists = Vec::from_iter(source.relations.all("comments").filter_map(|part| source.tree(part)));
        let threads = lists.iter().flat_map(|list| list.all("cm"));
        let all = threads.flat_map(|first| {
            [first].into_iter().chain(first.all("replyLst").flat_map(|replies| &replies.children))
        });
        let comment = |comment: &Element| {
            let author = comment.attribute("authorId").and_then(|id| self.authors.get(&*id));
            let text = comment
                .child("text")
                .map_or_else(|| Drawing::text_of(source, comment), |text| text.text.as_str().into());
            slide::comment(author.map(String::as_str), text)
        };
        all.map(comment).collect()
    }
}

/// The texts of the placeholders of one type.
fn texts_of(page: &Page, role: &str, source: Source<'_>) -> Vec<Text> {
    let shapes = page.shapes().filter(|shape| placeholder_type(shape).is_some_and(|own| own == role));
    shapes.map(|shape| Drawing::text_of(Source { relations: &page.relations, ..source }, shape)).collect()
}

fn colour_of(background: &Element, theme: &Theme) -> Option<Rgb> {
    match background.child("bgRef") {
        // The theme's first background is plain, and the others have gradients or pictures.
        Some(reference) => theme.colour(reference).filter(|_| reference.number("idx") == Some(1001)),
        None => theme.fill(background.child("bgPr")?)?.colour(),
    }
}

fn add_targets(timing: &Element, ids: &mut HashSet<String>) {
    ids.extend(timing.attribute("spid").map(String::from));
    timing.children.iter().for_each(|child| add_targets(child, ids));
}
