//! Which characters a glyph stands for.

use std::cell::OnceCell;
use std::collections::HashMap;

use hayro_interpret::font::Glyph;
use hayro_interpret::hayro_cmap::{BfString, CMap, CMapName, CidFamily, load_embedded};
use hayro_interpret::hayro_syntax::Pdf;
use hayro_interpret::hayro_syntax::object::dict::keys::{BASE_FONT, DESCENDANT_FONTS, ENCODING};
use hayro_interpret::hayro_syntax::object::{Array, Dict, Name, Object, String as PdfString};
use unicode_normalization::UnicodeNormalization;

pub(super) const UNDECODABLE: char = char::REPLACEMENT_CHARACTER;

/// Radicals that a font shares with a kanji, and that Unicode does not fold into it.
const RADICALS: &str = "⻄⻑⻘⻝⻤⻨⻩⻫⻭⻯⻲⺠";
const THEIR_KANJI: &str = "西長青食鬼麦黄斉歯竜亀民";

/// macOS and TeX embed a Japanese font with no map to Unicode. Its glyphs are then numbered as in Adobe-Japan1,
/// which the interpreter consults only for fonts that are not embedded.
pub(super) struct Characters<'a> {
    pdf: &'a Pdf,
    japanese: OnceCell<JapaneseFonts>,
}

struct JapaneseFonts {
    /// From each font's codes to its glyph numbers, by its name.
    encodings: HashMap<String, CMap>,
    to_unicode: Option<CMap>,
}

impl<'a> Characters<'a> {
    pub fn of(pdf: &'a Pdf) -> Self {
        Self { pdf, japanese: OnceCell::new() }
    }

    pub fn of_glyph(&self, glyph: &Glyph<'_>) -> String {
        match glyph.as_unicode().or_else(|| self.by_glyph_number(glyph)) {
            Some(BfString::Char(character)) => as_typed([character].into_iter()),
            Some(BfString::String(text)) => as_typed(text.chars()),
            None => UNDECODABLE.into(),
        }
    }

    fn by_glyph_number(&self, glyph: &Glyph<'_>) -> Option<BfString> {
        let Glyph::Outline(glyph) = glyph else { return None };
        let fonts = self.japanese.get_or_init(|| JapaneseFonts::of(self.pdf));
        let to_unicode = fonts.to_unicode.as_ref()?;
        let encoding = fonts.encodings.get(&glyph.font_data()?.postscript_name?)?;
        let number =
            [2, 1, 4].into_iter().find_map(|length| encoding.lookup_cid_code(glyph.char_code(), length))?;
        to_unicode.lookup_bf_string(number)
    }
}

impl JapaneseFonts {
    fn of(pdf: &Pdf) -> Self {
        let mut encodings = HashMap::new();
        for object in pdf.objects() {
            if let Object::Dict(font) = object
                && is_japanese(&font).unwrap_or(false)
                && let Some(name) = font.get::<Name<'_>>(BASE_FONT)
                && let Some(encoding) = font.get::<Name<'_>>(ENCODING)
            {
                // A subset is named as in `ABCDEF+HiraKakuProN-W3`.
                let name = name.as_str().rsplit('+').next().unwrap_or_default();
                if !encodings.contains_key(name) {
                    encodings.extend(
                        predefined(CMapName::from_bytes(&encoding)).map(|map| (name.to_owned(), map)),
                    );
                }
            }
        }
        let to_unicode =
            CidFamily::AdobeJapan1.ucs2_cmap().filter(|_| !encodings.is_empty()).and_then(predefined);
        Self { encodings, to_unicode }
    }
}

fn is_japanese(font: &Dict<'_>) -> Option<bool> {
    let descendant = font.get::<Array<'_>>(DESCENDANT_FONTS)?.iter::<Dict<'_>>().next()?;
    let ordering = descendant.get::<Dict<'_>>(b"CIDSystemInfo")?.get::<PdfString<'_>>(b"Ordering")?;
    Some(ordering.as_bytes() == b"Japan1")
}

fn predefined(name: CMapName<'_>) -> Option<CMap> {
    match name {
        CMapName::IdentityH => Some(CMap::identity_h()),
        CMapName::IdentityV => Some(CMap::identity_v()),
        _ => CMap::parse(load_embedded(name)?, load_embedded),
    }
}

/// Browsers and macOS map the glyph of 日 to the radical ⽇, and `fi` to a ligature. Neither would match a search.
fn as_typed(characters: impl Iterator<Item = char>) -> String {
    let mut text = String::new();
    for character in characters {
        match character {
            '\u{2F00}'..='\u{2FD5}' | '\u{FB00}'..='\u{FB06}' => text.extend(character.nfkc()),
            '\u{2E80}'..='\u{2EFF}' => {
                let mut pairs = RADICALS.chars().zip(THEIR_KANJI.chars());
                text.push(pairs.find(|pair| pair.0 == character).map_or(character, |pair| pair.1));
            }
            _ if character.is_whitespace() => text.push(' '),
            _ if character.is_control() => text.push(UNDECODABLE),
            _ => text.push(character),
        }
    }
    text
}
