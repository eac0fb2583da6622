//! Pages as images, for scans and for drawings that words cannot give.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use hayro_interpret::font::FontQuery;
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::{InterpreterSettings, InterpreterWarning};
use image::{DynamicImage, RgbaImage};

use super::instructions::Unpacker;
use crate::document::{self, Document, Image, Layout, Numbers, Omission, comparable};
use crate::formats::picture::{MAX_ANSWER_BYTES, MAX_SIDE, encode};
use crate::formats::{Budget, Unreadable};

const MAX_PAGES_SHOWN: usize = 4;

/// The pages that a part such as `picture of page 3` or `3ページの画像` names.
pub(super) fn wanted_pages(wanted: &str, count: usize) -> Option<Vec<usize>> {
    let wanted = comparable(wanted);
    let after = ["picturesof", "pictureof", "imagesof", "imageof", "picture"]
        .iter()
        .find_map(|start| wanted.strip_prefix(start));
    let pages = after.or(wanted.strip_suffix("の画像"))?;
    document::numbers(pages.trim_end_matches('目'), count)
}

pub(super) fn read(
    pages: &[Option<&Page<'_>>],
    numbers: &[usize],
    budget: &Budget,
) -> Result<Document, Unreadable> {
    let (mut shown, mut bytes) = (Vec::new(), 0);
    let (mut lacking_a_font, mut damaged, mut later) = (Vec::new(), Vec::new(), Vec::new());
    for (at, &number) in numbers.iter().enumerate() {
        let Some(page) = pages[number - 1] else {
            damaged.push(number);
            continue;
        };
        let has_room = shown.is_empty() || (shown.len() < MAX_PAGES_SHOWN && budget.check_time().is_ok());
        let picture = has_room.then(|| render(page)).transpose()?;
        let Some(picture) = picture.filter(|picture| bytes + picture.image.bytes.len() <= MAX_ANSWER_BYTES)
        else {
            later = numbers[at..].to_vec();
            break;
        };
        lacking_a_font.extend(picture.lacks_a_font.then_some(number));
        damaged
            .extend((picture.is_damaged || Unpacker::default().of_page(page).is_damaged).then_some(number));
        bytes += picture.image.bytes.len();
        shown.push(picture.image);
    }
    let part_names = vec![Numbers((1..=pages.len()).collect()).to_string()];
    Ok(Document { part_names, is_selection: true, ..Document::new(Layout::Images(shown), Vec::new()) }
        .omitting(numbers.is_empty().then_some(Omission::NoSuchPart))
        .omitting(Omission::of_pages(later, Omission::LaterPagePictures))
        .omitting(Omission::of_pages(lacking_a_font, Omission::MissingFonts))
        .omitting(Omission::of_pages(damaged, Omission::DamagedPages)))
}

struct Picture {
    image: Image,
    lacks_a_font: bool,
    is_damaged: bool,
}

fn render<'a>(page: &'a Page<'a>) -> Result<Picture, Unreadable> {
    let (lacks_a_font, is_damaged) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicBool::new(false)));
    let (defaults, substituted, warned) =
        (InterpreterSettings::default(), lacks_a_font.clone(), is_damaged.clone());
    let standard_fonts = defaults.font_resolver.clone();
    let settings = InterpreterSettings {
        // Only the Latin fonts that every reader of PDF must have are at hand.
        font_resolver: Arc::new(move |query| {
            substituted.fetch_or(matches!(query, FontQuery::Fallback(_)), Ordering::Relaxed);
            standard_fonts(query)
        }),
        warning_sink: Arc::new(move |warning| {
            let is_loss = matches!(
                warning,
                InterpreterWarning::UnsupportedFont | InterpreterWarning::ImageDecodeFailure
            );
            warned.fetch_or(is_loss, Ordering::Relaxed);
        }),
        ..defaults
    };
    let (width, height) = page.render_dimensions();
    let scale = MAX_SIDE as f32 / width.max(height);
    // A strip of paper still gets a row of pixels.
    let size =
        PixmapSettings { x_scale: scale.max(2.0 / width), y_scale: scale.max(2.0 / height), bg_color: WHITE };
    let pixels = hayro::render(page, &RenderCache::new(), &settings, &RenderSettings::default(), &size);
    let image = RgbaImage::from_raw(
        pixels.width().into(),
        pixels.height().into(),
        pixels.data_as_u8_slice().to_vec(),
    );
    let opaque = DynamicImage::from(image.ok_or(Unreadable::Damaged)?).into_rgb8();
    Ok(Picture {
        image: encode(opaque.into(), false)?,
        lacks_a_font: lacks_a_font.load(Ordering::Relaxed),
        is_damaged: is_damaged.load(Ordering::Relaxed),
    })
}
