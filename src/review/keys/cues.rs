//! The words around a key that say what it is to the pull request. Every text here is folded and in lower case.

use super::reverts;
use crate::text::{Script, has_any, script};

/// What the words around a key say. Where a key stands in several places, the earliest variant wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cue {
    /// `Revert "WEB-1 …"`, `WEB-1 を切り戻す`
    Reverted,
    /// `closes WEB-1`, `課題: WEB-1`
    Own,
    /// No nearby word says what the key is for, and it starts its line.
    Listed,
    /// `WEB-1 は別PRで対応します`
    OtherWork,
    /// No nearby word says what the key is for.
    Unmarked,
    /// `see WEB-1`, which people write of their own issue and of others alike.
    Related,
    /// `背景: WEB-1`, `例: WEB-1`
    Background,
}

/// Words of a heading, or straight before a key. The first row that has one decides.
const LABELS: [(Cue, &str); 5] = [
    (
        Cue::OtherWork,
        "対象外|スコープ外|やらないこと|やっていないこと|やってないこと|残課題|残作業|今後|後続|後続課題|別課題|別チケット|\
         out of scope|not included|future work|next steps|follow-ups|todo|blocks",
    ),
    (
        Cue::Background,
        "背景|経緯|参考|参考資料|参考情報|参考課題|前提|前提条件|前提課題|依存|依存関係|親課題|親チケット|前回|例|例えば|\
         background|context|references|parent|parent issue|epic|dependencies|depends on|blocked by|based on|builds on|\
         follow-up to|follow-up of|follow up to|introduced in|introduced by|added in|caused by|broken by|\
         regression from|regression in|regression of|similar to|same as|unlike|\
         after|since|example|e.g|eg|ex",
    ),
    // Many templates ask for the pull request's own issue in these words.
    (
        Cue::Unmarked,
        "関連課題|関連する課題|関連チケット|関連するチケット|関連issue|関連 issue|related issue|related issues|related ticket|related tickets",
    ),
    (Cue::Related, "関連|参照|related|related to|relates to|see|see also|cf"),
    (
        Cue::Own,
        "課題|課題キー|課題番号|課題url|チケット|チケット番号|チケットurl|backlog|issue|issues|ticket|tickets|\
         close|closes|closed|fix|fixes|fixed|resolve|resolves|resolved|implements|addresses",
    ),
];

/// Anywhere in the key's sentence.
const OTHER_WORK: &str = "別pr|別 pr|別のpr|別の pr|別プルリク|別のプルリク|次のpr|次の pr|後続pr|後続のpr|別ブランチで|別で対応|後で対応|\
    後日対応|次回対応|別途対応|対応しません|含みません|含めません|扱いません|見送ります|\
    separate pr|separate pull request|another pr|another pull request|later pr|next pr|in a follow-up";

/// In the clause before a key.
const DENIALS: &str = "not fix|not close|not address|not resolve|n't fix|n't close|n't address|n't resolve";

/// These set a key aside where they are said of it: `WEB-1 は対象外`. A summary has them too: `WEB-1 対象外の会員を除く`.
const EXCLUSIONS: &str = "対象外|スコープ外|別途|未対応|見送り|保留|対応しない|対応していません|含まない|含まれません|\
    out of scope|not part of|not included|not addressed|not fixed|not resolved|separately|deferred|postponed";

/// Between a key and its ending, these mean the work on it, as in `WEB-1 の対応で入った不具合`.
const ITS_WORK: [&str; 4] = ["の対応", "の修正", "の実装", "対応"];

/// Straight after a key.
const ENDINGS: [(Cue, &str); 4] = [
    (
        Cue::OtherWork,
        "で対応します|で対応予定|で対応する|で行います|で行う|で実装します|で実装予定|will be|will handle|will cover",
    ),
    (
        Cue::Background,
        "で追加|で実装|で導入|で対応|で修正|で変更|で作|で入|が前提|を前提|に依存|を参考|と同様|と同じ|の続き|の後続|のマージ|がマージ|\
         で発生|で生じ|で起き|のデグレ|でデグレ|のリグレッション|によるデグレ|による不具合|による障害|起因|由来|\
         が原因|に起因|に伴|の完了後|のリリース後|のよう|の形式|introduced|added|was",
    ),
    (Cue::Related, "を参照|参照|も参照|に関連|と関連"),
    (Cue::Own, "の対応|を対応|に対応|対応|の修正|を修正|の実装|を実装|を解決|をクローズ|をリリースします"),
];

/// Whether `word` at `at` is no piece of a longer word, as `例` is of `例外` and `fix` of `prefix`.
fn stands_alone(text: &str, at: usize, word: &str) -> bool {
    let (before, after) = (&text[..at], &text[at + word.len()..]);
    let is_letter = |c: char| c.is_ascii_alphabetic();
    let is_kanji = |c| script(c) == Script::Kanji;
    !(word.starts_with(is_letter) && before.ends_with(is_letter)
        || word.ends_with(is_letter) && after.starts_with(is_letter)
        || word.ends_with(is_kanji) && after.starts_with(is_kanji))
}

fn first_cue(table: &[(Cue, &str)], is_there: impl Fn(&str) -> bool) -> Option<Cue> {
    table.iter().find(|(_, words)| words.split('|').any(&is_there)).map(|(cue, _)| *cue)
}

pub fn of_heading(heading: &str) -> Option<Cue> {
    let has = |word: &str| heading.match_indices(word).any(|(at, _)| stands_alone(heading, at, word));
    let is_set_aside = has_any(heading, OTHER_WORK) || has_any(heading, EXCLUSIONS);
    if is_set_aside { Some(Cue::OtherWork) } else { first_cue(&LABELS, has) }
}

/// The cue that `text` ends in, but for punctuation and a particle.
pub fn of_label(text: &str) -> Option<Cue> {
    let text = text.trim_end_matches(|c: char| !c.is_alphanumeric());
    let text = text.trim_end_matches('は').trim_end_matches("として");
    first_cue(&LABELS, |word| text.ends_with(word) && stands_alone(text, text.len() - word.len(), word))
}

/// The cue of a key, from the text between it and its neighbours on the line.
pub fn around(before: &str, after: &str) -> Option<Cue> {
    let before = before.rsplit('。').next().unwrap_or_default();
    let after = after.split('。').next().and_then(|rest| rest.split(". ").next()).unwrap_or_default();
    let after = after.trim_start_matches([' ', '>', ']', ')', '」', '】']);
    if reverts::is_said_of_key(before, after) {
        return Some(Cue::Reverted);
    }
    let label = of_label(before);
    let ending = of_ending(after);

    // In `WEB-1 の対応です(テストは別PR)`, the other work is the tests.
    let is_claimed = label == Some(Cue::Own) || ending == Some(Cue::Own);
    let own_clause = match is_claimed {
        true if !after.contains("は、") => after.split(['、', ',', ';', '(']).next().unwrap_or_default(),
        _ => after,
    };
    let lead =
        before.rsplit(". ").next().and_then(|lead| lead.rsplit(['、', ',', ';']).next()).unwrap_or_default();
    let is_summary = label == Some(Cue::Own) && !goes_on_as_a_sentence(after);
    let own_clause = if is_summary { "" } else { own_clause };
    if is_set_aside(lead, own_clause) {
        return Some(Cue::OtherWork);
    }
    if !is_claimed && (has_any(lead, EXCLUSIONS) || has_any(own_clause, EXCLUSIONS)) {
        return label.or(ending).filter(|cue| *cue != Cue::Unmarked).or(Some(Cue::Related));
    }
    match label {
        Some(Cue::Own | Cue::Unmarked) if !is_summary => ending.or(label),
        _ => label.or(ending),
    }
}

/// Whether a particle follows a key. Anything else is taken for the summary.
pub fn goes_on_as_a_sentence(after: &str) -> bool {
    after.trim_start_matches([' ', '>']).starts_with(['は', 'が', 'を', 'に', 'で', 'と', 'の', 'も', 'へ'])
}

/// Whether a summary's key tells where the work comes from: `WEB-32 の横展開`, `WEB-32 対応時のバグ`.
pub fn is_a_source(before: &str, after: &str) -> bool {
    let after = after.trim_start_matches([' ', '>']);
    let after_work = ITS_WORK.iter().find_map(|work| after.strip_prefix(work));
    !before.trim_end().ends_with([',', '、', '/', '・', 'と', '&', '+'])
        && after_work.unwrap_or(after).starts_with(['の', 'で', '時', '漏'])
        && !after_work.is_some_and(|rest| rest.starts_with("です"))
}

/// The cue that the text after a key starts with.
fn of_ending(after: &str) -> Option<Cue> {
    let starting = |text: &str| first_cue(&ENDINGS, |words| text.starts_with(words));
    let is_background = |rest: &str| rest.starts_with('後') || starting(rest) == Some(Cue::Background);
    match ITS_WORK.iter().find_map(|work| after.strip_prefix(work)) {
        Some(rest) if is_background(rest) => Some(Cue::Background),
        _ => starting(after),
    }
}

/// Whether the clauses on either side of a key say that it is not this pull request's work.
fn is_set_aside(lead: &str, clause: &str) -> bool {
    let said_of_it = match clause.split_once('は') {
        Some((_, predicate)) if goes_on_as_a_sentence(clause) => predicate,
        _ if ["is ", "are ", "will ", "has been "].iter().any(|verb| clause.starts_with(verb)) => clause,
        _ => "",
    };
    let remark = clause.trim_matches(|c: char| !c.is_alphanumeric()).trim_end_matches("です");
    // In `Link does not resolve (WEB-1)`, the key is not what is denied.
    let is_denied = has_any(lead, DENIALS) && !lead.ends_with(['(', '[']);
    is_denied
        || has_any(lead, OTHER_WORK)
        || has_any(clause, OTHER_WORK)
        || has_any(said_of_it, EXCLUSIONS)
        || EXCLUSIONS.split('|').any(|words| remark == words)
}
