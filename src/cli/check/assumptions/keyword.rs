//! How `keyword` matches: each question searches for an issue whose every text is known.

use super::Finding::{Settled, TooLittleData, Unclear};
use super::Found;
use super::survey::{Subject, Survey};
use super::words::{self, NONSENSE, Trial};
use crate::backlog::Result;

const IGNORED: &str = "an issue was found by a word that it lacks";
const NOT_INDEXED: &str = "an issue was not found even by a whole word of its own";

pub async fn part_of_a_word(space: &Survey) -> Found {
    ask(space, "an issue with an English word of seven letters", |subject| {
        words::part_of_a_word(&subject.own_text(), &subject.all_fields_and_comments())
    })
    .await
}

pub async fn inside_a_sentence(space: &Survey) -> Found {
    ask(space, "an issue with a Japanese sentence", |subject| {
        words::inside_a_sentence(&subject.own_text(), &subject.all_fields_and_comments())
    })
    .await
}

pub async fn width(space: &Survey) -> Found {
    ask(space, "an issue with an English word of five letters", |subject| {
        words::in_full_width(&subject.own_text(), &subject.all_fields_and_comments())
    })
    .await
}

pub async fn comments(space: &Survey) -> Found {
    ask(space, "a comment with a word that its issue lacks", |subject| {
        let (text, fields) = (subject.own_text(), subject.all_fields());
        subject.comments.iter().find_map(|comment| words::only_in_comment(comment.content(), &text, &fields))
    })
    .await
}

pub async fn several_words(space: &Survey) -> Found {
    for subject in &space.subjects {
        let text = subject.own_text();
        let Some([first, second]) = words::two_apart(&text, &subject.all_fields_and_comments()) else {
            continue;
        };
        return Ok(if !filters(space, subject).await? {
            Unclear(IGNORED)
        } else if space.finds(subject, &format!("{first} {NONSENSE}")).await? {
            Settled("any one is enough")
        } else if space.finds(subject, &format!("{first} {second}")).await? {
            Settled("all are needed, in any order")
        } else if space.finds(subject, first).await? && space.finds(subject, second).await? {
            Settled("they are one phrase")
        } else {
            Unclear(NOT_INDEXED)
        });
    }
    Ok(TooLittleData("an issue with two different words"))
}

/// Tries the first issue that offers a trial. A hit and a miss each count only beside their control.
async fn ask(space: &Survey, needed: &'static str, choose: impl Fn(&Subject) -> Option<Trial>) -> Found {
    let Some((subject, trial)) = space.subjects.iter().find_map(|subject| Some((subject, choose(subject)?)))
    else {
        return Ok(TooLittleData(needed));
    };
    Ok(if !filters(space, subject).await? {
        Unclear(IGNORED)
    } else if space.finds(subject, &trial.keyword).await? {
        Settled("matches")
    } else if space.finds(subject, &trial.control).await? {
        Settled("does not match")
    } else {
        Unclear(NOT_INDEXED)
    })
}

/// Whether `keyword` has any effect on a search that also names an issue.
async fn filters(space: &Survey, subject: &Subject) -> Result<bool> {
    if let Some(known) = space.keyword_filters.get() {
        return Ok(known);
    }
    let filters = !space.finds(subject, NONSENSE).await?;
    space.keyword_filters.set(Some(filters));
    Ok(filters)
}
