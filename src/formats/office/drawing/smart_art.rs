//! SmartArt, as an outline. The file lists its boxes in the order in which they were typed; links give their places.

use std::collections::HashMap;

use super::text::Paragraphs;
use crate::document::{Arrow, Block, Text};
use crate::formats::element::Element;
use crate::formats::office::source::Source;

pub(super) fn blocks(source: Source<'_>, data: &Element) -> Vec<Block> {
    let list = |name| data.child(name).into_iter().flat_map(|list| &list.children);
    let attribute = |element: &Element, name| element.attribute(name).unwrap_or_default().into_owned();
    let mut children: HashMap<String, Vec<(u32, String)>> = HashMap::new();
    for link in list("cxnLst").filter(|link| link.attribute("type").is_none_or(|kind| kind == "parOf")) {
        let child = (link.number("srcOrd").unwrap_or(0), attribute(link, "destId"));
        children.entry(attribute(link, "srcId")).or_default().push(child);
    }
    children.values_mut().for_each(|siblings| siblings.sort());
    let text = |point: &Element| {
        point.child("t").map(|body| Paragraphs::plain(source, None).text(body)).unwrap_or_default()
    };
    let mut texts: HashMap<String, Text> =
        list("ptLst").map(|point| (attribute(point, "modelId"), text(point))).collect();

    let root = list("ptLst").find(|point| attribute(point, "type") == "doc");
    let (mut blocks, mut steps) = (Vec::new(), Vec::new());
    let mut waiting = Vec::from_iter(root.map(|root| (attribute(root, "modelId"), 0_u8)));
    while let Some((id, depth)) = waiting.pop() {
        if let Some(text) = texts.remove(&id).filter(|text| !text.is_blank()) {
            steps.extend((depth == 1).then(|| text.clone()));
            blocks.push(Block::Paragraph { indent: depth.saturating_sub(1), text });
        }
        let below = children.remove(&id).unwrap_or_default().into_iter().rev();
        waiting.extend(below.map(|(_, child)| (child, depth.saturating_add(1))));
    }
    // Such as what is written on the arrows.
    let unlinked = list("ptLst").filter_map(|point| texts.remove(&attribute(point, "modelId")));
    blocks.extend(unlinked.filter(|text| !text.is_blank()).map(Block::paragraph));

    if root
        .and_then(|root| root.child("prSet"))
        .is_some_and(|settings| attribute(settings, "loCatId") == "process")
    {
        let arrow =
            |pair: &[Text]| Arrow::drawn([pair[0].clone(), pair[1].clone()], [false, true], Text::default());
        blocks.extend(steps.windows(2).map(|pair| Block::from(arrow(pair))));
    }
    blocks
}
