//! Which shapes' colours say something. Most are decoration, so a colour is marked only where the text speaks of
//! it, as in 「グレーは対象外」, or where a few boxes are greyed or highlighted among many that are alike.

use std::collections::HashMap;

use super::shape::{Fill, Form, Shape};
use crate::document::Colour;

fn names(colour: Colour) -> &'static [&'static str] {
    match colour {
        Colour::Grey => &["グレー", "灰色", "網掛", "網かけ", "grey", "gray"],
        Colour::Black => &["黒色", "黒塗"],
        Colour::Red => &["赤色", "赤は", "赤の", "赤い", "赤塗", " red "],
        Colour::Pink => &["ピンク", "桃色", "赤色", "pink"],
        Colour::Orange => &["オレンジ", "橙", "orange"],
        Colour::Yellow => &["黄色", "黄は", "yellow"],
        Colour::Green => &["緑", "グリーン", "green"],
        Colour::Blue => &["青色", "青は", "青の", "青い", "水色", "ブルー", "blue"],
        Colour::Purple => &["紫", "purple"],
    }
}

pub(super) fn mark(shapes: &mut [Shape]) {
    let blocks = shapes.iter().flat_map(|shape| &shape.blocks);
    let said = blocks.fold(String::from(" "), |said, block| said + &block.plain().to_lowercase() + " ");
    let colour = |shape: &Shape| shape.fill.colour().and_then(|fill| fill.as_fill());
    let is_box = |shape: &&mut Shape| {
        let is_figure = matches!(shape.form, Form::Box | Form::Oval | Form::Other) && !shape.is_bare();
        is_figure
            && !shape.blocks.is_empty()
            && !shape.is_title
            && !shape.is_hidden
            && shape.fill != Fill::Varied
    };
    let mut boxes = Vec::from_iter(shapes.iter_mut().filter(is_box));
    let mut counts: HashMap<Option<Colour>, usize> = HashMap::new();
    for shape in &boxes {
        *counts.entry(colour(shape)).or_default() += 1;
    }
    let (total, most) = (boxes.len(), counts.values().copied().max().unwrap_or(0));
    counts.retain(|colour, count| {
        let stands_out =
            matches!(colour, Some(Colour::Grey | Colour::Yellow)) && most * 3 >= total * 2 && *count < most;
        stands_out || colour.is_some_and(|colour| names(colour).iter().any(|name| said.contains(name)))
    });
    for shape in &mut boxes {
        let fill = colour(shape);
        if counts.contains_key(&fill) {
            shape.mark(|marks| marks.fill = marks.fill.or(fill));
        }
    }
}
