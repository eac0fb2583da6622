//! Whether the value at a place is a secret.
//!
//! A specification also writes `password: varchar(255)`, so the less a place looks like a password's own, the
//! more its value must look like a secret.

use super::values::{SHORTEST_TOKEN, is_camel_case, is_placeholder, looks_random};

const SHORTEST_PASSWORD: usize = 4;
const SHORTEST_IN_TEXT: usize = 6;
const SYMBOLS: [char; 5] = ['!', '#', '$', '%', '@'];
/// How a password is stored or checked: `Argon2id`, `varchar255`, `min8-max64`.
const TECHNICAL_WORDS: &str = "argon bcrypt scrypt pbkdf sha aes hmac base64 utf char nchar varchar nvarchar \
    number min max minlength maxlength length";
/// What is said of a password, as its type, its widget or its state. Any other word may be the password itself.
const DESCRIBING_WORDS: &str = "str string text char nchar nvarchar int integer number numeric digits bool \
    boolean byte bytes binary blob any object array list option nullable secure secret hash digest plain \
    plaintext clear cleartext random uuid ascii unicode alphanumeric mandatory necessary optional not null \
    none empty blank default same different unknown tbd todo n a ok ng yes no on off input field box textbox \
    form type name user id email mail password pass pw pwd valid invalid correct incorrect wrong right weak \
    strong short long safe good bad fine set unset reset sent shown hidden lost kept known written read \
    given present absent old new here there above below error mismatch sensitive unique readonly hashed confirmed encrypted \
    fails works view edit read write allow deny";
/// How the words end that English says of a thing: `expired`, `missing`, `visible`.
const DESCRIBING_ENDINGS: [&str; 7] = ["ed", "ing", "ble", "ive", "ary", "ent", "only"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// `DB_PASSWORD=…`, `db.password=…`, `?password=…` or `"password": "…"`.
    Setting,
    /// It is all that is said of the password: `パスワード：…`, `パスワードは … です`, or a cell under that name.
    Alone,
    /// A sentence goes on after it.
    InText,
    /// In the next cell or line, where a column's name often stands.
    AmongNames,
    /// Somewhere in the words that follow the name.
    Nearby,
    AfterTokenName,
}

impl Place {
    pub fn holds_a_secret(self, value: &str) -> bool {
        let is_token = value.len() >= SHORTEST_TOKEN && looks_random(value);
        let is_a_path = value.contains('/') && !value.contains(SYMBOLS) && !looks_generated(value);
        let looks_like_one = || is_token || looks_chosen(value) || is_name_and_year(value);
        let may_be_one = match self {
            // A path, as in the shell's `PWD`, is where a thing is.
            _ if value.starts_with('/') || (self != Self::Setting && is_a_path) => {
                is_token && self != Self::Nearby
            }
            Self::Setting => value.len() >= SHORTEST_PASSWORD && !is_describing_word(value),
            Self::Alone => value.len() >= SHORTEST_PASSWORD && !is_description(value),
            Self::InText => looks_like_one(),
            Self::AmongNames => looks_like_one() && !is_numbered_name(value),
            // Files, packages and commits are named in passing.
            Self::Nearby => {
                let is_joined = value.contains(['.', '_', '-']);
                (if is_joined { is_name_and_year(value) } else { looks_chosen(value) })
                    && !is_numbered_name(value)
                    && !value.bytes().all(|byte| byte.is_ascii_hexdigit() && !byte.is_ascii_uppercase())
            }
            Self::AfterTokenName => is_token && !is_camel_case(value),
        };
        may_be_one
            && !is_placeholder(value)
            && (looks_generated(value) || !(is_code(value) || is_rule(value)))
            && (self == Self::Setting || !is_message_id(value))
    }
}

/// Whether it is a word with a short number, as a product and its version are: `iPhone15`, `OAuth2`, `1Password`.
pub(super) fn may_be_a_product(value: &str) -> bool {
    let name = value.trim_matches(|c: char| c.is_ascii_digit());
    value.len() - name.len() <= 3 && name.bytes().all(|byte| byte.is_ascii_alphabetic())
}

/// Capitals and a number that is filled up with zeros: `E0012`, `MSGE0012`.
fn is_message_id(value: &str) -> bool {
    let number = value.trim_start_matches(|c: char| c.is_ascii_uppercase());
    (3..value.len()).contains(&number.len())
        && number.starts_with('0')
        && number.bytes().all(|byte| byte.is_ascii_digit())
}

/// `Acme-2026!` and `stg_Pass2026`, but not `report_2026.xlsx` or `release-2026`.
fn is_name_and_year(value: &str) -> bool {
    let value = value.trim_end_matches(SYMBOLS);
    let name = value.trim_end_matches(|c: char| c.is_ascii_digit());
    value.len() - name.len() == 4
        && name.contains(|c: char| c.is_ascii_uppercase())
        && name.contains(|c: char| c.is_ascii_lowercase())
        && name.bytes().all(|byte| byte.is_ascii_alphabetic() || b"._-".contains(&byte))
}

/// Whether capitals, small letters and digits follow each other too quickly for words: `aB3(xY)9z`, `Xy7/kP2m`.
fn looks_generated(value: &str) -> bool {
    let kinds: [fn(&u8) -> bool; 3] = [u8::is_ascii_lowercase, u8::is_ascii_uppercase, u8::is_ascii_digit];
    let longest_word = value.split(|c: char| !c.is_ascii_lowercase()).map(str::len).max().unwrap_or(0);
    longest_word <= 2
        && !value.contains(['-', '[', '\\'])
        && kinds.iter().all(|is_of_kind| value.as_bytes().iter().any(is_of_kind))
        && looks_random(value)
}

/// A call, a pattern, or the place where the secret is kept.
fn is_code(value: &str) -> bool {
    let is_name = |name: &str| {
        name.len() > 1 && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.:!".contains(&byte))
    };
    // An argument is a name, a number or a quoted text, which the value stops short of.
    let is_call = value.split_once('(').is_some_and(|(name, rest)| {
        is_name(name)
            && (rest.contains(')') || !looks_chosen(rest.trim_end_matches(|c: char| c.is_ascii_digit())))
    });
    is_call
        || ["^", "/^", "arn:", "&color("].iter().any(|start| value.starts_with(start))
        || value.contains(":/")
}

/// `Argon2id`, `required|min:8`, `a-zA-Z0-9`, `8-64` and `8..64chars`.
fn is_rule(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    // `Max2024!` is someone's name and a year.
    let is_a_size = |rest: &str| {
        !rest.starts_with(|c: char| c.is_ascii_alphabetic())
            && rest.len() < 2 * SHORTEST_TOKEN
            && !rest.contains(SYMBOLS)
            && !rest.parse().is_ok_and(|year: u32| (1950..2040).contains(&year))
    };
    let is_technical =
        TECHNICAL_WORDS.split_whitespace().any(|word| lower.strip_prefix(word).is_some_and(is_a_size));
    let ranges = ["a-z", "A-Z", "0-9"].iter().filter(|range| value.contains(**range)).count();
    let unit = lower.trim_start_matches(|c: char| c.is_ascii_digit() || "-+~.".contains(c));
    let is_length = match unit {
        "" => value.contains(['-', '~', '+']) || value.contains(".."),
        _ => {
            unit.len() < lower.len()
                && ["char", "byte", "digit", "bit"].iter().any(|word| unit.starts_with(word))
        }
    };
    is_technical || is_length || value.contains('|') || (value.len() < 2 * SHORTEST_TOKEN && ranges >= 2)
}

/// Whether it mixes letters with digits or symbols, as people are told to.
fn looks_chosen(value: &str) -> bool {
    // A symbol at an end belongs to a type, as in `String!`, and one near a dot to an address.
    let inside = value.trim_matches(|c: char| !c.is_ascii_alphanumeric());
    let has_symbol = inside.contains(SYMBOLS) && !inside.contains('.');
    let count = |is_counted: fn(&u8) -> bool| value.bytes().filter(is_counted).count();
    let digits = count(u8::is_ascii_digit);
    // A code has a few capitals, as in `MSG001`, and a file's name a dot.
    let is_in_capitals = count(u8::is_ascii_uppercase) > 3 && digits > 2 && !value.contains(['-', '_']);
    value.len() >= SHORTEST_IN_TEXT
        && (count(u8::is_ascii_lowercase) > 0 || is_in_capitals)
        && (has_symbol || (digits > 0 && !value.contains('.')))
}

/// `address1`, `newPassword2`, `txtPass01`.
fn is_numbered_name(value: &str) -> bool {
    let name = value.trim_end_matches(|c: char| c.is_ascii_digit());
    let longest_number = if name.contains(|c: char| c.is_ascii_uppercase()) { 2 } else { 1 };
    value.len() - name.len() <= longest_number
        && name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_')
}

/// Whether it says what a password is like, as `Option<String>` does, or names a variable, as `form.password` does.
fn is_description(value: &str) -> bool {
    let is_made_of = |signs: &str| value.chars().all(|c| signs.contains(c));
    // `WEB-123` and `MSG-E001` are keys, and `case-sensitive` is English.
    let is_hyphenated = value.contains('-')
        && (value.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
            && value.matches('-').count() == 1
            || value.starts_with(|c: char| c.is_ascii_uppercase())
                && !value.contains(|c: char| c.is_ascii_lowercase()));
    if is_hyphenated || is_made_of("YMDymd/-") {
        return true;
    }
    if value.contains(|c: char| c.is_ascii_digit()) {
        return false;
    }
    let words = words(value);
    let describes = |word: &String| {
        is_describing_word(word)
            || DESCRIBING_ENDINGS.iter().any(|ending| word.len() > ending.len() + 3 && word.ends_with(ending))
    };
    let is_variable = value.starts_with(|c: char| c.is_ascii_lowercase())
        && value.bytes().all(|byte| byte.is_ascii_alphabetic() || b"_.".contains(&byte))
        && words.len() > 1
        && (value.contains('.') || words.iter().any(|word| word.starts_with("passw") || word == "secret"));
    is_variable || words.iter().all(describes)
}

fn is_describing_word(word: &str) -> bool {
    DESCRIBING_WORDS.split_whitespace().any(|known| known == word)
}

/// The words of a name in camel or snake case, in lower case.
fn words(value: &str) -> Vec<String> {
    let (mut words, mut previous) = (Vec::<String>::new(), ' ');
    for c in value.chars() {
        let goes_on =
            previous.is_ascii_alphabetic() && !(previous.is_ascii_lowercase() && c.is_ascii_uppercase());
        match words.last_mut() {
            _ if !c.is_ascii_alphabetic() => {}
            Some(word) if goes_on => word.push(c.to_ascii_lowercase()),
            _ => words.push(c.to_ascii_lowercase().into()),
        }
        previous = c;
    }
    words
}
