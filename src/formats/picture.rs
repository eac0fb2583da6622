//! An image as models accept it: scaled to fit, or in pieces where scaling would make it illegible.

use std::io::Cursor;

use bytes::Bytes;
use image::codecs::jpeg::JpegEncoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, Rgb, RgbImage};

use super::{Budget, Unreadable};
use crate::document::{self, Document, Image, ImageType, Layout, Numbers, Omission};

/// Claude refuses a side over 8,000 pixels, or over 2,000 once a conversation holds many images.
pub(super) const MAX_SIDE: u32 = 2000;
/// Bedrock's limit for one image. It is ours for a whole answer, which then fits Lambda's 6 MB as base64.
pub(super) const MAX_ANSWER_BYTES: usize = 3_750_000;
/// A photo of 50 megapixels.
const MAX_DECODED_BYTES: u64 = 150 << 20;
/// Models scale a longer side down to this, so a piece is no longer.
const PIECE_LENGTH: u32 = 1568;
/// So that a line of text on a cut is whole in one of the two pieces.
const OVERLAP: u32 = 64;
const MAX_PIECES_SHOWN: usize = 8;
const JPEG_QUALITIES: [u8; 2] = [85, 50];

/// By its first bytes, since a model's API refuses an image that is not what its type says.
pub fn image_type(bytes: &[u8]) -> Option<ImageType> {
    match bytes {
        [0x89, b'P', b'N', b'G', b'\r', b'\n', ..] => Some(ImageType::Png),
        [0xFF, 0xD8, 0xFF, ..] => Some(ImageType::Jpeg),
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Some(ImageType::Gif),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some(ImageType::Webp),
        _ => None,
    }
}

pub(super) fn read(bytes: Bytes, wanted: Option<&str>, budget: &Budget) -> Result<Document, Unreadable> {
    // Even an image that goes out as it came is decoded: a damaged one would fail the model's whole request.
    let (mut image, orientation) = decode(&bytes)?;
    image.apply_orientation(orientation);
    let (long, short) = (image.width().max(image.height()), image.width().min(image.height()));
    let format = image_type(&bytes);
    let is_photo = format == Some(ImageType::Jpeg);
    // A phone's screen is a little over twice as long as it is wide, and is legible whole.
    if long > MAX_SIDE && long / 5 > short / 2 {
        return pieces(&image, is_photo, wanted, budget);
    }
    let fits =
        long <= MAX_SIDE && bytes.len() <= MAX_ANSWER_BYTES && orientation == Orientation::NoTransforms;
    let shown = match format {
        Some(format) if fits => Image { bytes, format },
        _ => encode(image, is_photo)?,
    };
    Ok(Document::new(Layout::Images(vec![shown]), Vec::new()))
}

fn decode(bytes: &[u8]) -> Result<(DynamicImage, Orientation), Unreadable> {
    let mut reader = ImageReader::new(Cursor::new(bytes));
    reader.set_format(image::guess_format(bytes)?);
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_DECODED_BYTES);
    reader.limits(limits);
    let mut decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    // A grey image is small to decode, but takes as long as any other to scale.
    if decoder.total_bytes().max(u64::from(width) * u64::from(height) * 3) > MAX_DECODED_BYTES {
        return Err(Unreadable::TooMuchContent);
    }
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    Ok((DynamicImage::from_decoder(decoder)?, orientation))
}

impl From<ImageError> for Unreadable {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::Limits(_) => Self::TooMuchContent,
            ImageError::Unsupported(_) => Self::NotAnImage,
            _ => Self::Damaged,
        }
    }
}

/// A screenshot of 1280×9000 becomes six pieces of 1280×1568 or less, from the top.
fn pieces(
    image: &DynamicImage,
    is_photo: bool,
    wanted: Option<&str>,
    budget: &Budget,
) -> Result<Document, Unreadable> {
    let (width, height) = (image.width(), image.height());
    let length = PIECE_LENGTH.max(width.min(height));
    let count = (width.max(height) - OVERLAP).div_ceil(length - OVERLAP) as usize;
    let numbers = match wanted {
        Some(wanted) => document::numbers(wanted, count).unwrap_or_default(),
        None => (1..=count).collect(),
    };
    let (mut shown, mut bytes) = (Vec::new(), 0);
    for number in numbers.iter().take(MAX_PIECES_SHOWN) {
        if !shown.is_empty() && budget.check_time().is_err() {
            break;
        }
        let start = (*number as u32 - 1) * (length - OVERLAP);
        let piece = match height > width {
            true => image.crop_imm(0, start, width, length),
            false => image.crop_imm(start, 0, length, height),
        };
        let piece = encode(piece, is_photo)?;
        bytes += piece.bytes.len();
        if bytes > MAX_ANSWER_BYTES {
            break;
        }
        shown.push(piece);
    }
    let missing = Numbers(numbers[shown.len()..].to_vec());
    let part_names = vec![Numbers((1..=count).collect()).to_string()];
    Ok(Document { part_names, is_selection: true, ..Document::new(Layout::Images(shown), Vec::new()) }
        .omitting(numbers.is_empty().then_some(Omission::NoSuchPart))
        .omitting((!missing.0.is_empty()).then_some(Omission::Pieces { count, missing })))
}

/// PNG keeps a screenshot's text sharp. JPEG is for a photo, and for whatever is too large as PNG.
pub(super) fn encode(mut image: DynamicImage, is_photo: bool) -> Result<Image, Unreadable> {
    if image.width().max(image.height()) > MAX_SIDE {
        image = image.thumbnail(MAX_SIDE, MAX_SIDE);
    }
    if !is_photo {
        let mut png = Cursor::new(Vec::new());
        image.write_to(&mut png, ImageFormat::Png)?;
        if png.get_ref().len() <= MAX_ANSWER_BYTES {
            return Ok(Image { bytes: png.into_inner().into(), format: ImageType::Png });
        }
    }
    let opaque = on_white(image);
    for quality in JPEG_QUALITIES {
        let mut jpeg = Vec::new();
        JpegEncoder::new_with_quality(&mut jpeg, quality).encode_image(&opaque)?;
        if jpeg.len() <= MAX_ANSWER_BYTES {
            return Ok(Image { bytes: jpeg.into(), format: ImageType::Jpeg });
        }
    }
    Err(Unreadable::TooMuchContent)
}

/// JPEG has no transparency, and black text on a clear ground would become black on black.
fn on_white(image: DynamicImage) -> RgbImage {
    if !image.color().has_alpha() {
        return image.into_rgb8();
    }
    let image = image.into_rgba8();
    RgbImage::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue, alpha] = image.get_pixel(x, y).0.map(u32::from);
        Rgb([red, green, blue].map(|channel| (255 - (255 - channel) * alpha / 255) as u8))
    })
}
