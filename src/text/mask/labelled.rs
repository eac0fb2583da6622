//! Secrets that are known by where they stand: in a URL's user part, after a name such as `DB_PASSWORD`,
//! or under one in a CSV file.
//!
//! A specification also writes `password: varchar(255)`, so the less a place looks like a setting, the more
//! its value must look like a secret.

use std::ops::Range;

use super::values::{is_camel_case, is_placeholder, looks_random};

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
const AROUND_A_CELL: [char; 4] = [' ', '"', '\r', '\n'];

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut read_to) = (passwords_in_columns(text), 0);
    // The last byte of `：`, `＝` and `】` is enough to find them by.
    let signs = text
        .bytes()
        .enumerate()
        .filter(|(_, byte)| matches!(byte, b':' | b'=' | b'|' | b'>' | b'\t' | 0x9A | 0x9D | 0x91));
    for (last, _) in signs {
        let Some(up_to_sign) = text.get(..=last) else { continue };
        let Some(before) = up_to_sign.strip_suffix([':', '=', '|', '>', '\t', '：', '＝', '】']) else {
            continue;
        };
        if text[before.len()..].starts_with("://") {
            let start = before.len() + "://".len();
            found.extend(token_in_url(text, start));
            found.extend(password_in_url(text, start));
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

/// The cells under a password's name in the first row of a CSV table.
fn passwords_in_columns(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut line_start) = (Vec::new(), 0);
    let (mut table_commas, mut column) = (0, None);
    for line in text.split_inclusive('\n') {
        let commas = line.matches(',').count();
        if commas != table_commas {
            table_commas = commas;
            column = line.split(',').position(|cell| commas > 0 && names_a_password(unquoted(cell)));
        } else if let Some(column) = column {
            let mut cells = line.split(',');
            let offset: usize = cells.by_ref().take(column).map(|cell| cell.len() + 1).sum();
            let cell = cells.next().unwrap_or_default();
            let word = unquoted(cell);
            let start = line_start + offset + cell.len() - cell.trim_start_matches(AROUND_A_CELL).len();
            let value = Value { range: start..start + word.len(), place: Place::Prose };
            if word.bytes().all(|byte| byte.is_ascii_graphic()) && value.is_secret(word) {
                found.push(value.range);
            }
        }
        line_start += line.len();
    }
    found
}

fn unquoted(cell: &str) -> &str {
    cell.trim_start_matches(AROUND_A_CELL).trim_end_matches(AROUND_A_CELL)
}

/// Git hosts take a token in place of the user: `https://<token>@github.com`.
fn token_in_url(text: &str, start: usize) -> Option<Range<usize>> {
    let user = text[start..].split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
    let end = start + user.len();
    let stands_alone = ["@", ":@", ":x-oauth-basic@"].iter().any(|next| text[end..].starts_with(next));
    (stands_alone && user.len() >= SHORTEST_TOKEN && looks_random(user) && !is_placeholder(user))
        .then_some(start..end)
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
        let label = label.strip_suffix('】').unwrap_or(label);
        let is_password = names_a_password(label);
        if !is_password && !TOKEN_NAMES.iter().any(|name| ends_with_name(label, name)) {
            return None;
        }
        let opened = text[sign.end..].trim_start_matches([' ', '　', '>', '=', '*', '\\']);
        let rest = opened.strip_prefix(['"', '\'', '`', '「']).unwrap_or(opened);
        let (start, is_quoted) = (text.len() - rest.len(), rest.len() < opened.len());

        let before_name = label.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let is_in_list = before_name.ends_with(['?', '&', ';']);
        let may_hold_separators = &text[sign.clone()] == "=" && !is_in_list;
        let ends_value = |&(at, c): &(usize, char)| match c {
            ',' | ';' => !is_quoted && (!may_hold_separators || ends_a_setting(&rest[at + 1..])),
            '<' | '|' => !is_quoted,
            '&' => is_in_list,
            _ => !c.is_ascii_graphic() || "\"'`\\".contains(c),
        };
        let value = rest.char_indices().find(ends_value).map_or(rest, |(at, _)| &rest[..at]);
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
        // `required|min:8`, `a-zA-Z0-9` and `8-64`.
        let is_rule = is_technical
            || value.contains('|')
            || (value.len() < 2 * SHORTEST_TOKEN
                && ["a-z", "A-Z", "0-9"].iter().filter(|range| value.contains(**range)).count() >= 2)
            || value.bytes().all(|byte| byte.is_ascii_digit() || b"-~".contains(&byte))
                && value.contains(['-', '~']);
        let has = |class: fn(&u8) -> bool| value.as_bytes().iter().any(class);
        let is_token = value.len() >= SHORTEST_TOKEN && looks_random(value);
        match self.place {
            _ if is_rule => false,
            // A path, as in the shell's `PWD`, is where a thing is.
            _ if value.starts_with('/') => is_token,
            Place::Setting => value.len() >= 4,
            Place::Prose => {
                // A symbol at an end belongs to a type, as in `String!`, and one near a dot to an address.
                let inside = value.trim_matches(|c: char| !c.is_ascii_alphanumeric());
                let has_symbol = inside.contains(['!', '#', '$', '%', '@']) && !inside.contains('.');
                let is_mixed = has(u8::is_ascii_lowercase) && (has(u8::is_ascii_digit) || has_symbol);
                // `8..64chars` and `12-character` are lengths.
                let is_length = lower
                    .trim_start_matches(|c: char| c.is_ascii_digit() || "-+~.".contains(c))
                    .starts_with("char");
                is_token || (value.len() >= 7 && is_mixed && !is_length)
            }
            Place::TokensOnly => is_token && !is_camel_case(value),
        }
    }
}

/// Whether nothing, or another setting, follows a `,` or `;`. Otherwise that sign is part of the value.
fn ends_a_setting(next: &str) -> bool {
    !next.starts_with(|c: char| c.is_ascii_graphic())
        || next.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_').starts_with('=')
}

/// The short names count only as whole words: `MAIL_PASS`, but not `bypass`.
fn names_a_password(label: &str) -> bool {
    let last_word = label.rsplit(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    ["pass", "pw"].iter().any(|name| last_word.eq_ignore_ascii_case(name))
        || PASSWORD_NAMES.iter().any(|name| ends_with_name(label, name))
}

fn is_identifier(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.:!".contains(&byte))
}

/// `AWS_SECRET_ACCESS_KEY`, `secretAccessKey` and `Secret access key` all end with `accesskey`.
fn ends_with_name(label: &str, name: &str) -> bool {
    let mut written = label.bytes().rev().filter(|byte| !matches!(byte, b'_' | b'-' | b' '));
    name.bytes().rev().all(|wanted| written.next().is_some_and(|byte| byte.to_ascii_lowercase() == wanted))
}
