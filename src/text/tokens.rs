//! How many tokens a text costs, without a tokeniser, whose tables would slow a cold start.
//!
//! `o200k.table` holds a fingerprint of each token of OpenAI's o200k tokeniser. A text is cut greedily
//! into the longest pieces that the table knows: `ログイン画面 12345` becomes `ログ`, `イン`, `画`, `面`, ` `,
//! `123`, `45`. That is close to the tokeniser's own count on prose, numbers and rare scripts alike.

use serde::Serialize;

/// Rebuilt from the tokeniser by `UPDATE_DOCS=1 cargo test the_table_holds_the_vocabulary`.
static VOCABULARY: &[u8; 2 * SLOTS] = include_bytes!("o200k.table");
/// Each holds a 16-bit fingerprint, or 0 if it is free. A token takes the first free slot from its own.
const SLOTS: usize = 1 << 18;
/// Longer tokens are rare, and are counted as two or more.
const LONGEST_TOKEN: usize = 15;
/// The tokeniser merges by rank and not greedily, which costs it a few per cent more pieces.
const MARGIN_PERCENT: usize = 8;

/// FNV-1a, which can be extended a byte at a time.
const EMPTY_HASH: u64 = 0xcbf2_9ce4_8422_2325;

fn extend_hash(hash: u64, byte: u8) -> u64 {
    (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
}

fn slot_and_fingerprint(hash: u64) -> (usize, u16) {
    let mixed = (hash ^ (hash >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed >> 46) as usize, ((mixed >> 30) as u16).max(1))
}

fn is_token(hash: u64) -> bool {
    let (mut slot, fingerprint) = slot_and_fingerprint(hash);
    loop {
        match u16::from_le_bytes([VOCABULARY[2 * slot], VOCABULARY[2 * slot + 1]]) {
            0 => return false,
            held if held == fingerprint => return true,
            _ => slot = (slot + 1) % SLOTS,
        }
    }
}

/// The tokeniser first splits a text after each word and number, and no token crosses such a split.
fn splits_between(byte: u8, next: u8) -> bool {
    match byte {
        b'0'..=b'9' => !next.is_ascii_digit(),
        b'a'..=b'z' => next.is_ascii() && !next.is_ascii_lowercase(),
        b'A'..=b'Z' | 0x80.. => next.is_ascii() && !next.is_ascii_alphabetic(),
        _ => next.is_ascii_digit(),
    }
}

/// The length of the longest token that `text` starts with. Every single byte is one.
fn first_token(text: &[u8]) -> usize {
    let (mut hash, mut longest) = (extend_hash(EMPTY_HASH, text[0]), 1);
    for length in 2..=text.len().min(LONGEST_TOKEN) {
        if splits_between(text[length - 2], text[length - 1]) {
            break;
        }
        hash = extend_hash(hash, text[length - 1]);
        // Past its first character, a token all but never ends inside one.
        let is_inside_a_character = text.get(length).is_some_and(|next| next & 0xC0 == 0x80);
        if (length <= 3 || !is_inside_a_character) && is_token(hash) {
            longest = length;
        }
    }
    // Of a run of spaces, the last goes with what follows.
    let ends_a_run = text[..longest].iter().all(|byte| *byte == b' ')
        && text.get(longest).is_some_and(|next| *next != b' ');
    if ends_a_run && longest > 1 { longest - 1 } else { longest }
}

/// The tokens of `text`, or some number above `limit` if there are more, since counting stops there.
fn count(mut text: &[u8], limit: usize) -> usize {
    let mut pieces: usize = 0;
    while !text.is_empty() && pieces <= limit {
        text = &text[first_token(text)..];
        pieces += 1;
    }
    pieces + pieces * MARGIN_PERCENT / 100
}

pub fn estimate(text: &str) -> usize {
    count(text.as_bytes(), usize::MAX)
}

/// Whether `texts` together cost at most `budget`. No token is shorter than a byte, so short ones need no count.
pub fn fit_within(texts: &[&str], budget: usize) -> bool {
    texts.iter().map(|text| text.len()).sum::<usize>() <= budget * 100 / (100 + MARGIN_PERCENT)
        || texts.iter().map(|text| count(text.as_bytes(), budget)).sum::<usize>() <= budget
}

/// The tokens of a value written as JSON, or some number above `limit` if there are more.
pub fn cost(value: &(impl Serialize + ?Sized), limit: usize) -> usize {
    serde_json::to_vec(value).map_or(usize::MAX, |json| count(&json, limit))
}

/// A long start of `text` that costs at most `budget` as a JSON string.
pub fn prefix_within(text: &str, budget: usize) -> &str {
    let mut prefix = &text[..text.floor_char_boundary(budget * LONGEST_TOKEN)];
    loop {
        let cost = cost(prefix, usize::MAX);
        if cost <= budget || prefix.is_empty() {
            return prefix;
        }
        // Shrinking by at least a fiftieth bounds the rounds where the cost is uneven.
        let end = (prefix.len() * budget / cost).min(prefix.len() * 49 / 50);
        prefix = &prefix[..prefix.floor_char_boundary(end)];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_holds_the_vocabulary() {
        let tokeniser = &bpe_openai::o200k_base().bpe;
        let mut slots = vec![0u16; SLOTS];
        let tokens = (0..tokeniser.num_tokens() as u32).map(|id| tokeniser.token_bytes(id));
        for token in tokens.filter(|token| (2..=LONGEST_TOKEN).contains(&token.len())) {
            let (own, fingerprint) =
                slot_and_fingerprint(token.iter().copied().fold(EMPTY_HASH, extend_hash));
            let free = (own..).map(|slot| slot % SLOTS).find(|slot| slots[*slot] == 0).unwrap();
            slots[free] = fingerprint;
        }
        let table: Vec<u8> = slots.into_iter().flat_map(u16::to_le_bytes).collect();
        if std::env::var_os("UPDATE_DOCS").is_some() {
            return std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/src/text/o200k.table"), table)
                .unwrap();
        }
        assert!(table == VOCABULARY, "src/text/o200k.table is out of date");
    }
}
