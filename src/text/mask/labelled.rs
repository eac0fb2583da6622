//! Secrets that are known by where they stand: in a URL's user part, or after a name such as `DB_PASSWORD`.
//!
//! A specification also writes `password: varchar(255)`, so the less a place looks like a setting, the more
//! its value must look like a secret.

use std::ops::Range;

use super::values::{is_placeholder, looks_random};

/// How names end, in lower case and without `_`, `-` or spaces.
const PASSWORD_NAMES: [&str; 7] =
    ["password", "passwd", "passphrase", "pwd", "dbpass", "secret", "パスワード"];
const TOKEN_NAMES: [&str; 17] = [
    "token",
    "apikey",
    "accesskey",
    "secretkey",
    "secretkeybase",
    "privatekey",
    "accountkey",
    "appkey",
    "authorization",
    "signature",
    "&sig",
    "sessionid",
    "sessid",
    "トークン",
    "シークレット",
    "apiキー",
    "アクセスキー",
];
/// How a password is stored or checked: `Argon2id`, `varchar255`, `min8-max64`.
const TECHNICAL_WORDS: [&str; 12] =
    ["argon", "bcrypt", "scrypt", "pbkdf", "sha", "aes", "hmac", "base64", "utf", "varchar", "min", "max"];
const SHORTEST_TOKEN: usize = 16;

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut read_to) = (Vec::new(), 0);
    // The last byte of `：` and of `＝` is enough to find them by.
    let signs = text
        .bytes()
        .enumerate()
        .filter(|(_, byte)| matches!(byte, b':' | b'=' | b'|' | b'>' | b'\t' | 0x9A | 0x9D));
    for (last, _) in signs {
        let Some(up_to_sign) = text.get(..=last) else { continue };
        let Some(before) = up_to_sign.strip_suffix([':', '=', '|', '>', '\t', '：', '＝']) else {
            continue;
        };
        if text[before.len()..].starts_with("://") {
            found.extend(password_in_url(text, before.len() + "://".len()));
        } else if last >= read_to
            && let Some(value) = Value::after(text, before.len()..last + 1)
        {
            read_to = value.range.end;
            if value.is_secret(&text[value.range.clone()]) {
                found.push(value.range);
            }
        }
    }
    found
}

/// People paste passwords with `@`, `#` or `/` in them unescaped, so this is laxer than a URL parser.
fn password_in_url(text: &str, start: usize) -> Option<Range<usize>> {
    const LONGEST: usize = 300;
    let rest = &text[start..text.floor_char_boundary(start + LONGEST)];
    let rest = rest.find("://").map_or(rest, |next_url| &rest[..next_url]);
    let colon = rest.find(|c: char| !c.is_ascii_graphic() || ":/?[\"".contains(c))?;
    let after_user = rest[colon..].strip_prefix(':')?;
    let after_user = after_user.split(|c: char| !c.is_ascii_graphic() || c == '"').next()?;
    let first_at = after_user.find('@')?;
    // Where a host's name follows that `@`, any later one is in the path.
    let host = after_user[first_at..].split(['/', '?', ',']).next().unwrap_or_default();
    let host_end = if host.contains(['.', ':']) { first_at + host.len() } else { after_user.len() };
    let password = &after_user[..after_user[..host_end].rfind('@')?];
    let after_port = password.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_port = (after_port.len() < password.len() && after_port.starts_with(['/', '?', ',', ')', '|']))
        || password.to_ascii_lowercase().starts_with("port/");
    let start = start + colon + 1;
    (!is_port && !is_placeholder(password)).then_some(start..start + password.len())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    /// `DB_PASSWORD=…`, `db.password=…`, `?password=…` or `"password": "…"`.
    Setting,
    /// `password: …`
    Prose,
    /// After a token's name, or in the cell next to any secret's name. That cell often holds a column's name.
    TokensOnly,
}

/// What follows the name of a secret.
struct Value {
    range: Range<usize>,
    place: Place,
}

impl Value {
    fn after(text: &str, sign: Range<usize>) -> Option<Self> {
        let label = text[..sign.start].trim_end_matches([' ', '　', '"', '\'', '\\', '*', '`']);
        let names_any = |names: &[&str]| names.iter().any(|name| ends_with_name(label, name));
        let is_password = names_any(&PASSWORD_NAMES);
        if !is_password && !names_any(&TOKEN_NAMES) {
            return None;
        }
        let opened = text[sign.end..].trim_start_matches([' ', '　', '>', '=', '*', '\\']);
        let rest = opened.strip_prefix(['"', '\'', '`', '「']).unwrap_or(opened);
        let (start, is_quoted) = (text.len() - rest.len(), rest.len() < opened.len());

        let before_name = label.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let is_in_list = before_name.ends_with(['?', '&', ';']);
        let ends_value = |c: char| {
            !c.is_ascii_graphic()
                || "\"'`\\".contains(c)
                || (!is_quoted && "<|,;".contains(c))
                || (is_in_list && c == '&')
        };
        let value = rest.split(ends_value).next().unwrap_or_default();
        let value = if is_quoted { value } else { value.trim_end_matches(['.', ')']) };
        // `"password": "8 characters or more"` and `PASSWORD=UUID形式` go on as prose.
        let after = &rest[value.len()..];
        let is_whole = if is_quoted {
            after.starts_with(['"', '\'', '`', '\\', '」'])
        } else {
            !after.starts_with(char::is_alphabetic)
        };
        let is_assigned = &text[label.len()..start] == "="
            && (is_in_list
                || before_name.ends_with(['.', '-'])
                || label.ends_with(|c: char| c.is_ascii_uppercase()));
        let place = match &text[sign] {
            _ if !is_password => Place::TokensOnly,
            "|" | "\t" => Place::TokensOnly,
            _ if is_whole && (is_assigned || opened.starts_with(['"', '\''])) => Place::Setting,
            _ => Place::Prose,
        };
        Some(Self { range: start..start + value.len(), place })
    }

    fn is_secret(&self, value: &str) -> bool {
        // A call, a pattern, or the place where the secret is kept.
        let is_code = (value.contains('(') && value.split('(').next().is_some_and(is_identifier))
            || value.starts_with('^')
            || value.starts_with("/^")
            || value.starts_with("arn:")
            || value.contains(":/");
        if is_code || is_placeholder(value) {
            return false;
        }
        let lower = value.to_ascii_lowercase();
        let is_technical = TECHNICAL_WORDS.iter().any(|word| {
            lower.strip_prefix(word).is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_alphabetic()))
        });
        // `required|min:8` and `8-64`.
        let is_rule = is_technical
            || value.contains('|')
            || value.bytes().all(|byte| byte.is_ascii_digit() || b"-~".contains(&byte))
                && value.contains(['-', '~']);
        let has = |class: fn(&u8) -> bool| value.as_bytes().iter().any(class);
        let is_token = value.len() >= SHORTEST_TOKEN && looks_random(value);
        match self.place {
            _ if is_rule => false,
            // A path, as in the shell's `PWD`, is where a thing is.
            Place::Setting => is_token || (value.len() >= 4 && !value.starts_with('/')),
            Place::Prose => {
                let is_mixed = has(u8::is_ascii_lowercase) && has(u8::is_ascii_digit);
                // `8chars` and `12-character` are lengths.
                let is_length = lower
                    .trim_start_matches(|c: char| c.is_ascii_digit() || "-+~".contains(c))
                    .starts_with("char");
                is_token || (value.len() >= 7 && is_mixed && !is_length)
            }
            Place::TokensOnly => is_token,
        }
    }
}

fn is_identifier(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.:!".contains(&byte))
}

/// `AWS_SECRET_ACCESS_KEY`, `secretAccessKey` and `Secret access key` all end with `accesskey`.
fn ends_with_name(label: &str, name: &str) -> bool {
    let mut written = label.bytes().rev().filter(|byte| !matches!(byte, b'_' | b'-' | b' '));
    name.bytes().rev().all(|wanted| written.next().is_some_and(|byte| byte.to_ascii_lowercase() == wanted))
}
