//! An estimate of how many tokens a text costs. A real tokeniser's tables would slow a cold start.
//!
//! The weights err high against o200k on Backlog's JSON, in Japanese and in English.

use std::io;

use serde::Serialize;

/// Weights are in twelfths of a token.
const TOKEN: usize = 12;

#[derive(Default)]
struct Meter {
    twelfths: usize,
    previous: u8,
    /// How many bytes of the same kind came just before this one.
    run: usize,
}

impl Meter {
    fn add(&mut self, byte: u8) {
        let continues = match byte {
            b'a'..=b'z' => self.previous.is_ascii_alphabetic(),
            b'A'..=b'Z' => self.previous.is_ascii_uppercase(),
            b'0'..=b'9' => self.previous.is_ascii_digit(),
            b' ' => self.previous == b' ',
            _ => self.previous.is_ascii_punctuation(),
        };
        self.run = if continues { self.run + 1 } else { 0 };
        self.twelfths += match byte {
            b'a'..=b'z' | b'A'..=b'Z' if !continues => TOKEN,
            b'a'..=b'z' if self.run < 8 => 1,
            b'a'..=b'z' | b'A'..=b'Z' => 6,
            b'0'..=b'9' if self.run.is_multiple_of(3) => TOKEN,
            b'0'..=b'9' => 0,
            b' ' => 1,
            ..0x80 if continues => 4,
            ..0x80 => TOKEN,
            // In UTF-8, the first byte tells the script: accents and Cyrillic, kana, kanji, emoji.
            0x80..0xC0 => 0,
            0xC0..0xE0 => 9,
            0xE3 => 10,
            0xE0..0xF0 => 15,
            _ => 36,
        };
        self.previous = byte;
    }

    fn tokens(&self) -> usize {
        self.twelfths.div_ceil(TOKEN)
    }
}

impl io::Write for Meter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        bytes.iter().for_each(|byte| self.add(*byte));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn estimate(text: &str) -> usize {
    let mut meter = Meter::default();
    text.bytes().for_each(|byte| meter.add(byte));
    meter.tokens()
}

/// The estimate for a value written as JSON.
pub fn cost(value: &(impl Serialize + ?Sized)) -> usize {
    let mut meter = Meter::default();
    serde_json::to_writer(&mut meter, value).map_or(usize::MAX, |()| meter.tokens())
}

/// A long start of `text` that costs at most `budget` as a JSON string.
pub fn prefix_within(text: &str, budget: usize) -> &str {
    let mut prefix = &text[..text.floor_char_boundary(budget * TOKEN)];
    loop {
        let cost = cost(prefix);
        if cost <= budget || prefix.is_empty() {
            return prefix;
        }
        // Shrinking by at least a fiftieth bounds the rounds where the cost is uneven.
        let end = (prefix.len() * budget / cost).min(prefix.len() * 49 / 50);
        prefix = &prefix[..prefix.floor_char_boundary(end)];
    }
}
