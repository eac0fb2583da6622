//! Images, within what models accept.

use base64::prelude::*;
use image::{DynamicImage, GenericImageView, GrayImage, ImageFormat, Luma, RgbImage};
use rust_xlsxwriter::{Image, Workbook};
use serde_json::{Value, json};

use super::{Attached, made, unread};
use crate::support::event;

/// Every image of the answer, decoded as the type that it claims to be.
async fn shown(file: &Attached, more: Value) -> Vec<DynamicImage> {
    let response = file.0.send(&event::call("get_file", Attached::arguments(more))).await;
    assert!(json!(response.body.to_string()).to_string().len() < 6_000_000, "Lambda's limit");
    let blocks = response.body["result"]["content"].as_array().unwrap();
    let decode = |block: &Value| {
        let bytes = BASE64_STANDARD.decode(block["data"].as_str()?).unwrap();
        assert!(bytes.len() <= 3_750_000);
        let format = ImageFormat::from_mime_type(block["mimeType"].as_str().unwrap()).unwrap();
        Some(image::load_from_memory_with_format(&bytes, format).unwrap())
    };
    blocks.iter().filter_map(decode).collect()
}

fn sizes(images: &[DynamicImage]) -> Vec<(u32, u32)> {
    images.iter().map(GenericImageView::dimensions).collect()
}

/// Its shade tells how far down a pixel is.
fn screenshot(width: u32, height: u32) -> Vec<u8> {
    made::encoded(GrayImage::from_fn(width, height, |_, y| Luma([(y / 100) as u8])), ImageFormat::Png)
}

#[tokio::test]
async fn a_very_tall_screenshot_comes_unscaled_in_overlapping_pieces() {
    let pieces = shown(&Attached::new("全体.png", screenshot(128, 9000)).await, json!({})).await;
    assert_eq!(sizes(&pieces), [[(128, 1568); 5].as_slice(), &[(128, 1480)]].concat());
    assert_eq!(Vec::from_iter(pieces.iter().map(|piece| piece.get_pixel(0, 0)[0])), [0, 15, 30, 45, 60, 75]);
}

#[tokio::test]
async fn pieces_beyond_one_answer_are_named_and_can_be_asked_for() {
    let file = Attached::new("全体.png", screenshot(16, 15_000)).await;
    assert!(unread(&file.get(json!({})).await).contains("10 overlapping pieces. These are not shown: 9-10."));
    assert_eq!(shown(&file, json!({"part": "9-10"})).await[0].get_pixel(0, 0)[0], 120);
}

#[tokio::test]
async fn an_image_that_is_too_large_is_made_to_fit() {
    let wide = Attached::new("広い.png", screenshot(2400, 1200)).await;
    assert_eq!(sizes(&shown(&wide, json!({})).await), [(2000, 1000)]);
    let mut heavy = made::encoded(RgbImage::new(40, 30), ImageFormat::Jpeg);
    heavy.extend(made::noise(5_000_000));
    assert_eq!(sizes(&shown(&Attached::new("写真.jpg", heavy).await, json!({})).await), [(40, 30)]);
    let bitmap = Attached::new("画面.bmp", made::encoded(RgbImage::new(4, 3), ImageFormat::Bmp)).await;
    assert_eq!(bitmap.get(json!({})).await.image["mimeType"], "image/png");
}

#[tokio::test]
async fn the_largest_image_that_goes_out_as_it_is_fits_lambdas_response() {
    let mut bytes = made::encoded(RgbImage::new(4, 3), ImageFormat::Png);
    bytes.resize(3_750_000, 0);
    let file = Attached::new("a.png", bytes.clone()).await;
    assert_eq!(shown(&file, json!({})).await.len(), 1);
    assert!(file.get(json!({})).await.image["data"] == BASE64_STANDARD.encode(bytes));
}

#[tokio::test]
async fn a_photo_is_turned_the_way_it_was_held() {
    let jpeg = made::encoded(RgbImage::new(40, 30), ImageFormat::Jpeg);
    let turned_right =
        b"\xFF\xE1\0\x22Exif\0\0MM\0\x2A\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let file = Attached::new("写真.jpg", [&jpeg[..2], turned_right, &jpeg[2..]].concat()).await;
    assert_eq!(sizes(&shown(&file, json!({})).await), [(30, 40)]);
}

#[tokio::test]
async fn a_workbooks_screenshots_and_sheets_are_parts() {
    let mut book = Workbook::new();
    book.add_worksheet().set_name("表紙").unwrap().write(0, 0, "画面設計書").unwrap();
    let sheet = book.add_worksheet().set_name("画面 A").unwrap();
    sheet
        .write_row(0, 0, ["項目", "桁"])
        .unwrap()
        .write_row(1, 0, ["氏名", "40"])
        .unwrap()
        .write_row(2, 0, ["住所", "80"])
        .unwrap();
    sheet.insert_image(11, 1, &Image::new_from_buffer(&screenshot(30, 20)).unwrap()).unwrap();
    let file = Attached::new("画面.xlsx", book.save_to_buffer().unwrap()).await;
    assert_eq!(file.get(json!({})).await.json["pictures"], json!({"picture 1": "画面 A!B12"}));
    for part in ["picture 1", "picture B12", "画面 A!B12"] {
        assert_eq!(sizes(&shown(&file, json!({"part": part})).await), [(30, 20)], "{part}");
    }
    assert_eq!(file.part("1").await.json["sheets"], json!([{"name": "表紙", "text": "画面設計書\n"}]));
    let found = file.get(json!({"part": "画面ａ", "keyword": "住所"})).await;
    assert_eq!(found.json["sheets"], json!([{"name": "画面 A", "text": "項目|桁\n住所|80\n"}]));
}
