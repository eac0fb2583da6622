//! Colours by the names that people use for them: 「赤字」, 「グレーの行」.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rgb(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Colour {
    Grey,
    Black,
    Red,
    Pink,
    Orange,
    Yellow,
    Green,
    Blue,
    Purple,
}

impl Colour {
    pub fn name(self) -> &'static str {
        match self {
            Self::Grey => "grey",
            Self::Black => "black",
            Self::Red => "red",
            Self::Pink => "pink",
            Self::Orange => "orange",
            Self::Yellow => "yellow",
            Self::Green => "green",
            Self::Blue => "blue",
            Self::Purple => "purple",
        }
    }
}

impl Rgb {
    pub const BLACK: Self = Self(0);
    pub const WHITE: Self = Self(0xFF_FFFF);

    /// From `RRGGBB` or `AARRGGBB`. Excel ignores the alpha.
    pub fn parse(hex: &str) -> Option<Self> {
        u32::from_str_radix(hex, 16).ok().map(|value| Self(value & 0xFF_FFFF))
    }

    pub fn new(red: u8, green: u8, blue: u8) -> Self {
        Self(u32::from_be_bytes([0, red, green, blue]))
    }

    /// Toward white for a tint up to 1, and toward black down to -1.
    pub fn tinted(self, tint: f64) -> Self {
        self.mixed_with(if tint < 0.0 { Self::BLACK } else { Self::WHITE }, tint.abs())
    }

    pub fn mixed_with(self, other: Self, share: f64) -> Self {
        let (own, other) = (self.channels(), other.channels());
        let mix = |at: usize| ((own[at] + (other[at] - own[at]) * share) * 255.0).round() as u8;
        Self::new(mix(0), mix(1), mix(2))
    }

    /// Nothing for black, for what passes as black, and for the white of a dark heading.
    pub fn as_text(self) -> Option<Colour> {
        let (darkest, brightest) = self.extremes();
        if brightest - darkest < 0.2 {
            (0.45..0.92).contains(&brightest).then_some(Colour::Grey)
        } else {
            (brightest > 0.38).then(|| self.hue())
        }
    }

    /// Nothing for white. The palest grey that Excel offers is 95% white.
    pub fn as_fill(self) -> Option<Colour> {
        let (darkest, brightest) = self.extremes();
        if brightest - darkest > 0.05 {
            Some(self.hue())
        } else if brightest < 0.15 {
            Some(Colour::Black)
        } else {
            (darkest < 0.97).then_some(Colour::Grey)
        }
    }

    pub fn is_pale(self) -> bool {
        self.extremes().0 > 0.84
    }

    fn hue(self) -> Colour {
        let [red, green, blue] = self.channels();
        let degrees = (3f64.sqrt() * (green - blue)).atan2(2.0 * red - green - blue).to_degrees();
        let is_light = self.extremes().0 > 0.55;
        match degrees.rem_euclid(360.0) as u32 {
            15..42 => Colour::Orange,
            42..70 => Colour::Yellow,
            70..170 => Colour::Green,
            170..255 => Colour::Blue,
            255..345 if red < 0.9 || blue > red => Colour::Purple,
            255..345 => Colour::Pink,
            _ if is_light => Colour::Pink,
            _ => Colour::Red,
        }
    }

    fn channels(self) -> [f64; 3] {
        let [_, red, green, blue] = self.0.to_be_bytes();
        [red, green, blue].map(|channel| f64::from(channel) / 255.0)
    }

    fn extremes(self) -> (f64, f64) {
        let [red, green, blue] = self.channels();
        (red.min(green).min(blue), red.max(green).max(blue))
    }
}
