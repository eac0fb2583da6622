//! What the text of a secret may hold.

use secrecy::{ExposeSecret, SecretString};
use serde_json::{Map, Value};
use subtle::{Choice, ConstantTimeEq};

use super::SecretError::{self, Malformed};
use crate::config::items;

pub trait SecretValue: Sized {
    const NAME: &'static str;

    fn parse(text: &str) -> Result<Self, SecretError>;
}

/// The words in a secret, which is bare text or the JSON object that the AWS console saves.
fn words(text: &str) -> Result<Vec<SecretString>, SecretError> {
    const BAD_JSON: SecretError =
        Malformed("it starts like JSON but is not an object of one string. Store the bare value");
    let text = text.trim_start_matches('\u{feff}').trim();
    // With a second pair, a description could become a token.
    let pair: Option<Map<String, Value>> = text
        .starts_with(['{', '[', '"'])
        .then(|| serde_json::from_str(text).map_err(|_| BAD_JSON))
        .transpose()?;
    let text = match &pair {
        Some(pair) => {
            pair.values().next().and_then(Value::as_str).filter(|_| pair.len() == 1).ok_or(BAD_JSON)?
        }
        None => text,
    };
    // In a generated password a comma is one more symbol. Between plain tokens it is a separator.
    let is_plain =
        items(text).flat_map(str::chars).all(|c| c.is_ascii_alphanumeric() || "-._~+/=".contains(c));
    let words: Vec<SecretString> = if is_plain {
        items(text).map(Into::into).collect()
    } else {
        text.split_whitespace().map(Into::into).collect()
    };
    let printable = words.iter().all(|word| word.expose_secret().chars().all(|c| c.is_ascii_graphic()));
    printable
        .then_some(words)
        .ok_or(Malformed("it holds a character outside printable ASCII. Copy and store it again"))
}

#[derive(Debug)]
pub struct ApiKey(SecretString);

impl ApiKey {
    pub fn expose(&self) -> &str {
        self.0.expose_secret()
    }
}

impl SecretValue for ApiKey {
    const NAME: &'static str = "Backlog API key";

    fn parse(text: &str) -> Result<Self, SecretError> {
        let [key] = words(text)?
            .try_into()
            .map_err(|_| Malformed("it must hold exactly one key, as bare text or a one-pair JSON object"))?;
        Ok(Self(key))
    }
}

/// The token that clients present, or two while they are switched over.
#[derive(Debug)]
pub struct Tokens(Vec<SecretString>);

impl Tokens {
    pub fn accepts(&self, presented: &[u8]) -> bool {
        let matches = self.0.iter().map(|token| token.expose_secret().as_bytes().ct_eq(presented));
        matches.fold(Choice::from(0), |any, this| any | this).into()
    }

    pub fn expose_first(&self) -> &str {
        self.0[0].expose_secret()
    }
}

impl SecretValue for Tokens {
    const NAME: &'static str = "client token";

    fn parse(text: &str) -> Result<Self, SecretError> {
        let tokens = words(text)?;
        let valid =
            (1..=2).contains(&tokens.len()) && tokens.iter().all(|token| token.expose_secret().len() >= 16);
        valid
            .then_some(Self(tokens))
            .ok_or(Malformed("it must hold one or two tokens, each of at least 16 characters"))
    }
}
