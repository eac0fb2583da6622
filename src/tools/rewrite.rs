//! Writing over a stored text without losing any of it: not what a result cut or masked, nor what others just saved.

mod document;
mod edits;
mod loss;
mod merge;
mod place;
mod race;
mod replay;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use tokio::time::Instant;

use super::call::{Call, Failure, WriteCall, telling};
use crate::backlog::{self, Params, text};
use crate::present::{Reply, Shape};
use crate::text::mask::{MASK, Masked, hidden_parts};
use edits::Edits;
use place::Stored;
pub use place::{Place, patch_document};
use race::Write;

const STALE_MARKDOWN: &str = "The text was stored, but Backlog could not turn it back into Markdown, so reads return an \
    outdated text. Make no further edits from here until a person has opened and saved the document.";

/// The caller's word that a whole new text is meant, whatever it drops.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Consent {
    /// Only if the new text is meant to drop parts of the stored one, read or not.
    allow_loss: Option<bool>,
}

impl Consent {
    fn is_given(self) -> bool {
        self.allow_loss == Some(true)
    }

    /// Refuses a whole new text that would lose a part of `stored`. `way_out` is the tool's other way, if it has one.
    pub fn check(
        self,
        call: &Call,
        argument: &str,
        stored: &str,
        new: &str,
        way_out: &str,
    ) -> Result<(), Failure> {
        let Some(loss) = loss::loss(stored, &view(call, stored), new).filter(|_| !self.is_given()) else {
            return Ok(());
        };
        Err(Failure::invalid(format!(
            "nothing was changed. The new {argument} {loss}. It has {} characters, and the stored text {}. \
             {way_out}If the loss is meant, repeat the call with allowLoss: true",
            new.chars().count(),
            stored.chars().count(),
        )))
    }

    /// The same for a text that can only be replaced whole. `stored` reads its owner, and is run only if needed.
    pub async fn check_field(
        self,
        call: &Call,
        field: &str,
        params: &Params,
        stored: impl Future<Output = backlog::Result<Value>>,
    ) -> Result<(), Failure> {
        let Some(new) = params.values(field).next().filter(|_| !self.is_given()) else { return Ok(()) };
        self.check(call, field, text(&stored.await?, field), new, "")
    }
}

/// The stored text as this call's results show it.
fn view<'a>(call: &Call, stored: &'a str) -> Masked<'a> {
    Masked::with_parts(stored, if call.present.is_compact() { hidden_parts(stored) } else { Vec::new() })
}

/// Refuses a write that would store the mask in place of the secret that it stands for.
pub(super) fn refuse_masks(arguments: &Map<String, Value>) -> Result<(), Failure> {
    fn holds_mask(value: &Value) -> bool {
        match value {
            // A model that writes Markdown may escape the brackets.
            Value::String(text) => text.replace('\\', "").contains(MASK),
            Value::Array(items) => items.iter().any(holds_mask),
            // An edit may quote the mask, to remove the secret.
            Value::Object(fields) => {
                fields.iter().any(|(name, value)| name != "oldText" && holds_mask(value))
            }
            _ => false,
        }
    }
    match arguments.iter().find(|(_, value)| holds_mask(value)) {
        Some((name, _)) => Err(Failure::invalid(format!(
            "nothing was changed, since {name} holds {MASK}, which results show in place of a secret. Leave it out. \
             To change a text and keep its secret, use append, or edits that stop short of the mask"
        ))),
        None => Ok(()),
    }
}

/// The arguments that go with a long text's own.
#[derive(Deserialize, JsonSchema)]
pub struct TextChange {
    #[serde(flatten)]
    pub edits: Edits,
    #[serde(flatten)]
    pub consent: Consent,
}

/// What a write to a long text came to.
pub struct Written {
    /// The thing as Backlog returned it.
    pub answer: Value,
    /// The text's new length, where a part of it was changed.
    pub characters: Option<usize>,
    /// Fields for the first block, on anything that did not go the plain way.
    pub told: Map<String, Value>,
}

impl Written {
    /// The answer for a wiki page or a document.
    pub fn into_page_reply(self, call: &Call, url: String) -> Reply {
        let reply = match self.characters {
            Some(characters) => call.present.confirmation(&self.answer, Some(url), characters),
            None => {
                Reply::new(call.present.adding(call.present.compact(Shape::Plain, self.answer), "url", url))
            }
        };
        telling(reply, self.told)
    }
}

impl TextChange {
    /// Whether the call changes the text, in part or by a whole new one in `params`.
    fn applies(&self, place: &Place, params: &Params) -> bool {
        self.edits.are_given() || params.values(place.parameter()).any(|text| !text.is_empty())
    }

    /// Fails as [`Self::write`] would for the text as it is now, and writes nothing.
    pub async fn rehearse(&self, call: &Call, place: &Place, params: &Params) -> Result<(), Failure> {
        self.add_to(call, place, &place.read().await?, &mut params.clone()).map(drop)
    }

    /// Sends `params` with the change, which is made to the text as it is just before. `url` names the thing.
    pub async fn write(
        &self,
        call: &WriteCall,
        place: &Place,
        url: String,
        mut params: Params,
    ) -> Result<Written, Failure> {
        let _turn = call.turns.wait_for(url).await;
        if !self.applies(place, &params) {
            let answer = place.write(&call.permit, &changing(params)?).await?;
            return Ok(Written { answer, characters: None, told: Map::new() });
        }
        let started = Instant::now();
        let stored = place.read().await?;
        self.add_to(call, place, &stored, &mut params)?;
        let (params, read) = (changing(params)?, stored.text.unwrap_or_default());
        let answer = place.write(&call.permit, &params).await?;
        let sent = params.values(place.parameter()).next().unwrap_or(&read).to_owned();

        let write = Write { read, sent, answer, took: started.elapsed() };
        let is_stale = |write: &Write| write.answer["markdownIsFallback"] == true;
        let (write, mut told) = match is_stale(&write) || write.sent == write.read {
            true => (write, Map::new()),
            false => race::settle(call, place, write).await?,
        };
        told.extend(is_stale(&write).then(|| ("warning".to_owned(), STALE_MARKDOWN.into())));
        Ok(Written {
            characters: self.edits.are_given().then(|| write.sent.chars().count()),
            answer: write.answer,
            told,
        })
    }

    fn add_to(
        &self,
        call: &Call,
        place: &Place,
        stored: &Stored,
        params: &mut Params,
    ) -> Result<(), Failure> {
        let parameter = place.parameter();
        let whole = params.values(parameter).next();
        if whole.is_some() && self.edits.are_given() {
            return Err(Failure::invalid(format!(
                "{parameter} replaces the whole text, so it cannot go with append or edits"
            )));
        }
        let unusable = match (stored.flaw, &stored.text) {
            (Some(flaw), _) => Some(flaw.to_string()),
            (_, None) => Some("Backlog sent no text to change".into()),
            _ => None,
        };
        if let Some(why) = unusable.filter(|_| whole.is_none() || !self.consent.is_given()) {
            return Err(Failure::NotStored(format!(
                "{why}, so a write could lose what it does not show. A person can edit it in Backlog. \
                 To replace all of it, give {parameter} with allowLoss: true"
            )));
        }
        let stored = stored.text.as_deref().unwrap_or_default();
        if let Some(new) = whole {
            let is_document = matches!(place, Place::Document(_));
            if is_document && !self.consent.is_given() && document::is_from_tidied(stored, new) {
                return Err(Failure::invalid(
                    "nothing was changed. The new content lacks the editor's markup or spacing, which an issue's context leaves \
                     out. Use append or edits to change a part. If the loss is meant, repeat the call with allowLoss: true",
                ));
            }
            return self.consent.check(
                call,
                parameter,
                stored,
                new,
                "Use append or edits to change a part. ",
            );
        }
        let revised = self.edits.revise(stored, &view(call, stored));
        let revised = revised.map_err(|bad| Failure::invalid(format!("nothing was changed, since {bad}")))?;
        if revised.as_str() != stored {
            params.push_revised(parameter, revised);
        }
        Ok(())
    }
}

/// Backlog answers an update that changes nothing with an error that does not say so.
pub fn changing(params: Params) -> Result<Params, Failure> {
    if params.is_empty() { Err(Failure::NothingToChange { note: None }) } else { Ok(params) }
}
