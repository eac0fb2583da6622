//! How text is marked in documents, slides and PDFs.

/// Stands in a cell that the one above covers.
pub(super) const AS_ABOVE: &str = "^";

/// What a run of text's looks say about it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Look {
    #[default]
    Plain,
    /// As in 「赤字箇所を対応」. Other colours are mostly decoration.
    Red,
    Struck,
}

impl Look {
    pub fn of_colour([red, green, blue]: [u8; 3]) -> Self {
        if red >= 0xB0 && green.max(blue) <= 0x50 { Self::Red } else { Self::Plain }
    }

    pub fn opening(self) -> &'static str {
        match self {
            Self::Plain => "",
            Self::Red => "[red: ",
            Self::Struck => "~~",
        }
    }

    pub fn closing(self) -> &'static str {
        match self {
            Self::Plain => "",
            Self::Red => "]",
            Self::Struck => "~~",
        }
    }
}
