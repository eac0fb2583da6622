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
        Malformed("it starts like JSON but is not an object of strings. Store the bare value");
    let split = |text: &str| items(text).map(SecretString::from).collect::<Vec<_>>();
    let text = text.trim_start_matches('\u{feff}').trim();
    let words = if text.starts_with(['{', '[', '"']) {
        let pairs: Map<String, Value> = serde_json::from_str(text).map_err(|_| BAD_JSON)?;
        let values: Option<Vec<_>> = pairs.values().map(Value::as_str).collect();
        values.ok_or(BAD_JSON)?.into_iter().flat_map(split).collect()
    } else {
        split(text)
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
