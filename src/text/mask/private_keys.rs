//! The lines of a private key, however they are quoted, escaped or cut off.
//!
//! Lines of base64 that follow each other closely make a block. A block is a key if a key's opening or closing
//! line stands next to it, or if it starts as keys do. So a sentence that only names the opening line stays.

use std::ops::Range;

use super::values::{is_base64, is_crossed_out, looks_random, runs};

const SHORTEST_LINE: usize = 12;
/// Room for a log's prefix on each line, or for the headers of an encrypted key.
const LONGEST_GAP: usize = 120;
/// In the first line of RSA (PKCS #8 and #1), EC, Ed25519 and OpenSSH keys, and of a PEM file encoded once more.
const SIGNATURES: [&str; 8] = [
    "ADANBgkqhkiG9w0BAQEFAASC",
    "IBAAKCA",
    "IBAAKBgQ",
    "MHcCAQEEI",
    "MIGHAgEAMBMG",
    "MC4CAQAwBQYDK2Vw",
    "b3BlbnNzaC1rZXktdjE",
    "LS0tLS1CRUdJTi",
];

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let is_line = |run: &Range<usize>| {
        let line = &text[run.clone()];
        line.len() >= 60 || ((line.len() >= 40 || looks_random(line)) && !is_crossed_out(line))
    };
    // Most texts name no key, and then only a full line can start one.
    let shortest =
        if text.contains("PRIVATE KEY") || text.contains("Private-Lines:") { SHORTEST_LINE } else { 40 };
    let lines = Vec::from_iter(runs(text, shortest, is_base64).filter(is_line));
    let are_close = |a: &Range<usize>, b: &Range<usize>| {
        b.start - a.end <= LONGEST_GAP && !text[a.end..b.start].contains("----")
    };
    let mut found = Vec::<Range<usize>>::new();
    for block in lines.chunk_by(are_close) {
        let (start, end) = (block[0].start, block[block.len() - 1].end);
        let before = &text[text.floor_char_boundary(start.saturating_sub(LONGEST_GAP))..start];
        let after = &text[end..text.floor_char_boundary(end + LONGEST_GAP)];
        let is_closed = after.split_once("END ").is_some_and(|(_, label)| names_a_private_key(label));
        let is_opened = before.contains("Private-Lines:")
            || before
                .rsplit_once("BEGIN ")
                .is_some_and(|(_, label)| names_a_private_key(label) && !label.contains("END "));
        let has_signature =
            |line: &Range<usize>| SIGNATURES.iter().any(|start| text[line.clone()].contains(start));
        let first = if is_opened || is_closed { Some(0) } else { block.iter().position(has_signature) };
        let Some(first) = first else { continue };
        // Prose between two lines is no part of the key.
        for lines in block[first..].chunk_by(|a, b| text[a.end..b.start].is_ascii()) {
            let start = lines[0].start;
            let is_in_escape = text[..start].ends_with('\\');
            found.push(start + usize::from(is_in_escape)..lines[lines.len() - 1].end);
        }
        // The last line may be too short to tell from a word.
        let rest = after.split_once("----").filter(|(rest, _)| is_closed && rest.is_ascii());
        if let (Some((rest, _)), Some(key)) = (rest, found.last_mut()) {
            key.end += rest.trim_end().trim_end_matches("\\n").trim_end_matches("\\r").len();
        }
    }
    found
}

/// Whether the words after `BEGIN` or `END` are those of a private key, and not of a certificate.
fn names_a_private_key(label: &str) -> bool {
    label.split('-').next().is_some_and(|words| words.contains("PRIVATE KEY"))
}
