//! Colours and fills as DrawingML names them: by value, or by their place in the theme.

use std::collections::HashMap;

use crate::document::Rgb;
use crate::formats::canvas::Fill;
use crate::formats::element::Element;
use crate::formats::font::named_colour;

#[derive(Clone)]
pub(super) struct Theme {
    /// By the theme's own names, such as `dk1`.
    colours: HashMap<String, Rgb>,
    /// A slide says which of those its `tx1`, `bg1` and so on are.
    aliases: HashMap<String, String>,
}

impl Theme {
    pub fn new(theme: Option<&Element>) -> Self {
        let aliases = [("tx1", "dk1"), ("bg1", "lt1"), ("tx2", "dk2"), ("bg2", "lt2")];
        let mut own = Self {
            colours: [("dk1".into(), Rgb::BLACK), ("lt1".into(), Rgb::WHITE)].into(),
            aliases: aliases.map(|(alias, name)| (alias.into(), name.into())).into(),
        };
        for slot in theme.and_then(|theme| theme.find("clrScheme")).iter().flat_map(|scheme| &scheme.children)
        {
            let colour = own.colour(slot);
            own.colours.extend(colour.map(|colour| (slot.name().to_owned(), colour)));
        }
        own
    }

    pub fn set_aliases(&mut self, map: &Element) {
        for (alias, name) in &mut self.aliases {
            if let Some(mapped) = map.attribute(alias) {
                *name = mapped.into();
            }
        }
    }

    /// Of a slide that has none of its own.
    pub fn background(&self) -> Option<Rgb> {
        self.colours.get(self.aliases.get("bg1")?).copied()
    }

    /// From the parent of `<a:schemeClr val="bg1"><a:lumMod val="75000"/></a:schemeClr>` and the like.
    pub fn colour(&self, parent: &Element) -> Option<Rgb> {
        let colour = parent.children.first()?;
        let value = colour.attribute("val")?;
        let base = match colour.name() {
            "srgbClr" => Rgb::parse(&value)?,
            "sysClr" => Rgb::parse(&colour.attribute("lastClr")?)?,
            "schemeClr" => *self.colours.get(self.aliases.get(&*value).map_or(&*value, String::as_str))?,
            _ => named_colour(&value)?,
        };
        let towards_white = share(colour, "lumOff").or(share(colour, "tint").map(|kept| 1.0 - kept));
        let towards_black = share(colour, "lumMod").or(share(colour, "shade")).map(|kept| kept - 1.0);
        Some(base.tinted(towards_white.or(towards_black).unwrap_or(0.0).clamp(-1.0, 1.0)))
    }

    /// The fill that is among an element's properties, if one is.
    pub fn fill(&self, properties: &Element) -> Option<Fill> {
        properties.children.iter().find_map(|fill| match fill.name() {
            "noFill" => Some(Fill::None),
            "solidFill" if opacity(fill) == 0.0 => Some(Fill::None),
            "solidFill" | "gradFill" | "pattFill" if opacity(fill) < 0.95 => Some(Fill::Translucent),
            "solidFill" => Some(self.colour(fill).map_or(Fill::Varied, Fill::Solid)),
            "gradFill" | "pattFill" => Some(Fill::Varied),
            "blipFill" | "grpFill" => Some(Fill::Translucent),
            _ => None,
        })
    }
}

fn share(colour: &Element, name: &str) -> Option<f64> {
    Some(colour.child(name)?.number::<f64>("val")? / 100_000.0)
}

fn opacity(fill: &Element) -> f64 {
    fill.find("alpha").and_then(|alpha| alpha.number::<f64>("val")).map_or(1.0, |alpha| alpha / 100_000.0)
}
