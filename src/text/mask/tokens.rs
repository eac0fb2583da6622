//! Tokens that are known by how they start.

use std::ops::Range;

use super::values::{SHORTEST_TOKEN, is_base64, is_crossed_out, looks_random, runs};

/// Prefixes that no word has, each group with the fewest characters that follow it.
const ISSUERS: [(&[&str], usize); 5] = [
    // GitHub and GitLab
    (&["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "glrt-", "gldt-"], 20),
    // Google
    (&["AIza", "ya29.", "GOCSPX-"], 24),
    // Slack and Stripe
    (
        &["xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xapp-", "sk_live_", "sk_test_", "rk_live_", "whsec_"],
        16,
    ),
    // Anthropic, OpenAI, DigitalOcean, Shopify, PyPI and Docker
    (&["sk-ant-", "sk-proj-", "dop_v1_", "shpat_", "pypi-AgE", "dckr_pat_"], 20),
    // A JSON Web Token
    (&["eyJhbGci", "eyJ0eXAi", "eyJraWQi"], 30),
];
/// Prefixes that a name may have too, so what follows must look random.
const SHORT_PREFIXES: [&str; 4] = ["sk-", "npm_", "hf_", "SG."];
const SHORTEST_AFTER_A_SHORT_PREFIX: usize = 30;
/// What stands before a token, and stays.
const INTRODUCTIONS: [&str; 4] = ["Bearer ", "bearer ", "Basic ", "token "];
/// Whoever knows such a URL's path can post to it.
const WEBHOOKS: [&str; 2] = ["hooks.slack.com/services/", "discord.com/api/webhooks/"];

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for run in runs(text, SHORTEST_TOKEN, |byte| is_base64(byte) || b"_-.~".contains(&byte)) {
        let word = text[run.clone()].trim_end_matches('.');
        let is_introduced = INTRODUCTIONS.iter().any(|before| text[..run.start].ends_with(before));
        let webhook = WEBHOOKS.iter().find_map(|start| Some(word.find(start)? + start.len()));
        if let Some(start) = webhook.or(is_introduced.then_some(0))
            && word.len() - start >= SHORTEST_TOKEN
            && looks_random(&word[start..])
            && !is_crossed_out(&word[start..])
        {
            found.push(run.start + start..run.start + word.len());
        }
        let mut at = run.start;
        while at + SHORTEST_TOKEN <= run.end {
            let token = starts_a_word(&text[..at]).then(|| token_at(&text[at..run.end])).flatten();
            let Some(token) = token else {
                at += 1;
                continue;
            };
            if token.is_real {
                found.push(at..at + token.length);
            }
            at += token.length;
            if token.is_aws_key_id {
                found.extend(aws_secret_after(text, at));
            }
        }
    }
    found
}

/// In a log or in JSON, a word may follow an escape such as `\n` or `%3D`.
fn starts_a_word(before: &str) -> bool {
    match before.as_bytes() {
        [.., b'\\', b'n' | b't'] | [.., b'%', _, _] | [] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
    }
}

/// Something in the shape of a token.
struct Token {
    length: usize,
    is_real: bool,
    is_aws_key_id: bool,
}

fn token_at(text: &str) -> Option<Token> {
    const AWS_KEY_ID: usize = 20;
    if text.starts_with("AKIA") || text.starts_with("ASIA") {
        let length = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
        let id = &text[..length];
        let is_id = length == AWS_KEY_ID && !id.contains(|c: char| c.is_ascii_lowercase());
        return Some(Token { length, is_real: is_id && !is_crossed_out(id), is_aws_key_id: is_id });
    }
    let issued = ISSUERS.iter().find_map(|(prefixes, shortest)| {
        Some((*prefixes.iter().find(|prefix| text.starts_with(**prefix))?, *shortest))
    });
    let short = || SHORT_PREFIXES.into_iter().find(|prefix| text.starts_with(prefix));
    let (prefix, shortest) = issued.or_else(|| Some((short()?, SHORTEST_AFTER_A_SHORT_PREFIX)))?;
    let rest = &text[prefix.len()..];
    let body = rest.split(['/', '+', '=', '~']).next().unwrap_or_default().trim_end_matches('.');
    // `ghp_your_personal_access_token` is words, however long.
    let is_words = body
        .split(['_', '-', '.'])
        .all(|word| word.len() < 16 && word.bytes().all(|byte| byte.is_ascii_alphabetic()));
    let is_made = if issued.is_some() { !is_words } else { looks_random(body) };
    let is_real = body.len() >= shortest && is_made && !is_crossed_out(body);
    Some(Token { length: prefix.len() + body.len(), is_real, is_aws_key_id: false })
}

/// AWS's secret key has no prefix, but is pasted next to its id, as in the console's CSV file.
fn aws_secret_after(text: &str, id_end: usize) -> Option<Range<usize>> {
    const LENGTH: usize = 40;
    let near = &text[id_end..text.floor_char_boundary(id_end + 200)];
    let mut candidates = runs(near, LENGTH, |byte| is_base64(byte) && byte != b'=');
    let secret = candidates.find(|run| run.len() == LENGTH && !is_crossed_out(&near[run.clone()]))?;
    Some(id_end + secret.start..id_end + secret.end)
}
