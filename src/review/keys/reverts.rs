//! How a pull request says that it undoes an issue's work. Every text here is folded and in lower case.
//!
//! | Written | WEB-32 is |
//! |---|---|
//! | `Revert "WEB-32 …"`, `revert: WEB-32 …`, `WEB-32 の対応を切り戻す`, the branch `revert-7-feature/WEB-32` | Undone |
//! | `Revert "Revert "WEB-32 …""`, `Reapply "WEB-32 …"` | Done again |
//! | `WEB-32 Revert button`, `WEB-32 注文を取り消す` | Neither: the word is part of its summary |
//! | `WEB-32 クーポン併用の切り戻し`, `Revert #12 (WEB-32)` | Undone, unless the issue itself asks for that |

use std::ops::Range;

use crate::text::{Script, caseless, has_any, script, starts_with_any};

const QUOTES: [char; 7] = ['"', '\'', '“', '”', '「', '」', '`'];
const BEFORE_A_KEY: &str = "revert|reverts|reverted|reverting|revert of|roll back|rolls back|rollback|rollback of|back out|リバート|切り戻し";
const ITS_WORK: [&str; 5] = ["の対応", "の修正", "の実装", "の変更", "のマージ"];
/// After a key and `を`.
const VERBS: &str = "revert|リバート|ロールバック|切り戻|巻き戻|差し戻|取り消|元に戻|戻";
/// These may come before such a verb.
const ADVERBS: &str = "一旦|いったん|一度|一時的に|暫定的に|急遽|緊急で|すべて|全て";
/// After a key and `の`. Others, such as `差し戻し`, may be a summary or a review's outcome.
const NOUNS: &str = "revert|リバート|切り戻";
/// Words that only ever undo a change, and words that a program may also do to its data.
const OF_A_CHANGE: &str = "reverts|revert|リバート";
const OF_A_CHANGE_OR_DATA: &str = "切り戻し|切り戻す|切戻し|切戻す|ロールバック|rollback|roll back";
/// With these, the second kind describes what a program does: `失敗時にロールバック`.
const CONDITIONS: &str = "時に|時は|場合|たら|際に|際は|自動で|トランザクション|transaction| when | if | on ";
/// What may follow such a word at the end of a line.
const LAST_WORDS: [&str; 9] = ["", "ます", "ました", "する", "します", "しました", "です", "対応", "の対応"];
/// After such a word, these make it the name of a feature.
const FEATURES: &str = "button|feature|option|action|command|support|script|plan|機能|手順|処理|ボタン";
/// An issue with one of these in its summary asks for something to be undone.
const IN_A_SUMMARY: &str =
    "revert|rollback|roll back|undo |リバート|ロールバック|切り戻|切戻|巻き戻|を戻|に戻す|に戻し|に戻せ";
/// The stems of the words that an issue may ask for a revert with, and of those for what a program does.
const ASKING_OF_PEOPLE: &str = "revert|roll back|リバート|切り戻|切戻";
const ASKING_OF_A_PROGRAM: &str = "rollback|roll back|rolled back|rolls back|ロールバック";
/// Before such a word, these make it a plan for some day.
const IN_SOME_CASE: &str = "れば|場合|たら|時は|時に|際は|際に|if |in case";
/// These are only polite.
const SOFTENERS: [&str; 5] = ["可能であれば", "できれば", "出来れば", "よろしければ", "if possible"];
/// A plan that names one of these is the team's, and not a program's.
const TROUBLES: &str = "問題|障害|problem|incident";
/// After such a word, these make it something to do, or to build.
const DOING: &str = "す|します|して|したい|する|を行|を実施|をお願い|お願い|ができ|でき|を可能|機能";

/// Another pull request's title, within this one's.
pub struct Quoted {
    pub place: Range<usize>,
    /// False for the revert of a revert.
    pub is_undone: bool,
}

/// The title that git, GitHub or a conventional commit quotes after `revert`.
pub fn quoted_title(title: &str) -> Option<Quoted> {
    let (start, opening) = title.match_indices("re").find_map(|(at, _)| {
        let is_word = !title[..at].ends_with(|c: char| c.is_ascii_alphabetic());
        opening(&title[at..])
            .filter(|opening| is_word && (opening.has_quote || at == 0))
            .map(|opening| (at, opening))
    })?;
    let (mut rest, mut is_undone) = (&title[start..], false);
    while let Some(next) = self::opening(rest) {
        (rest, is_undone) = (next.rest, is_undone ^ next.undoes);
    }
    // GitHub cuts a long title short of its closing quote.
    let length = rest.rfind(|c| QUOTES.contains(&c) && c != '\'').filter(|_| opening.has_quote);
    let start = title.len() - rest.len();
    Some(Quoted { place: start..start + length.unwrap_or(rest.len()), is_undone })
}

/// `revert "` or `revert(scope):`, and the text after it.
struct Opening<'a> {
    undoes: bool,
    has_quote: bool,
    rest: &'a str,
}

fn opening(text: &str) -> Option<Opening<'_>> {
    let rest = text.strip_prefix("revert").or_else(|| text.strip_prefix("reapply"))?;
    let rest = rest.strip_prefix('(').and_then(|scope| scope.split_once(')')).map_or(rest, |(_, rest)| rest);
    let quoted = rest.trim_start_matches([' ', ':']).strip_prefix(QUOTES);
    let rest = quoted.or_else(|| rest.strip_prefix(':'))?.trim_start();
    Some(Opening { undoes: text.starts_with("revert"), has_quote: quoted.is_some(), rest })
}

/// GitHub puts `revert-7-` before the name of the branch that it reverts, and again before that to revert the revert.
pub fn is_undoing_branch(branch: &str) -> bool {
    let (mut rest, mut is_undone) = (branch, false);
    while let Some(after) = rest.strip_prefix("revert").and_then(|after| after.strip_prefix(['-', '/', '_']))
    {
        (rest, is_undone) = (after.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-'), !is_undone);
    }
    is_undone
}

/// Whether the words on either side of a key say that it is undone.
pub fn is_said_of_key(before: &str, after: &str) -> bool {
    if is_conditional(before.rsplit(". ").next().unwrap_or_default()) {
        return false;
    }
    let before = before.trim_end_matches(|c: char| !c.is_alphanumeric());
    let is_labelled = BEFORE_A_KEY.split('|').filter_map(|word| before.strip_suffix(word)).any(|lead| {
        !lead.ends_with(|c: char| c.is_ascii_alphabetic())
            && !lead.ends_with("not ")
            && !lead.ends_with("n't ")
    });
    // In `WEB-32 切り戻し` the word may be the summary, so that is left to `framing_word`.
    if !is_labelled && !after.starts_with(['の', 'を']) {
        return false;
    }
    let after = ITS_WORK.iter().find_map(|work| after.strip_prefix(work)).unwrap_or(after);
    let (words, rest) = match after.strip_prefix('を') {
        Some(rest) => (VERBS, ADVERBS.split('|').find_map(|word| rest.strip_prefix(word)).unwrap_or(rest)),
        None => (NOUNS, after.trim_start_matches('の')),
    };
    is_labelled
        || words.split('|').filter_map(|word| rest.trim_start().strip_prefix(word)).any(ends_the_clause)
}

/// `します` does, but not `しません`, nor `した際の不具合`, nor a quoted title.
fn ends_the_clause(rest: &str) -> bool {
    let after_kana = rest.trim_start().trim_start_matches(|c| script(c) == Script::Hiragana);
    let kana = &rest[..rest.len() - after_kana.len()];
    !after_kana.trim_start().starts_with(|c: char| c.is_alphanumeric() || c == ':' || QUOTES.contains(&c))
        && !kana.contains("ません")
        && !kana.contains("ない")
}

/// The word for a revert that starts or ends a line without keys: a title, or the line above a list.
pub fn framing_word(line: &str) -> Option<&'static str> {
    let line = line.trim_start_matches(|c: char| !c.is_alphabetic());
    let has_condition = has_any(line, CONDITIONS);
    let mut words = OF_A_CHANGE.split('|').chain(OF_A_CHANGE_OR_DATA.split('|').filter(|_| !has_condition));
    words.find(|word| starts_line(line, word) || ends_line(line, word))
}

fn starts_line(line: &str, word: &str) -> bool {
    line.strip_prefix(word).is_some_and(|rest| {
        !rest.starts_with(char::is_alphanumeric) && !starts_with_any(rest.trim_start(), FEATURES)
    })
}

/// A remark in brackets may follow. In `add rollback` and `自動ロールバック`, the word is a feature's name.
fn ends_line(line: &str, word: &str) -> bool {
    line.rsplit_once(word).is_some_and(|(before, after)| {
        let after = after.split('(').next().unwrap_or_default().trim_matches(|c: char| !c.is_alphabetic());
        let before = before.trim_end();
        LAST_WORDS.contains(&after)
            && !before.ends_with(|c: char| c.is_ascii_alphabetic())
            && !["自動", "時の"].iter().any(|words| before.ends_with(*words))
    })
}

/// Whether an issue itself asks for what `word` says, so that a pull request with the word does its work.
pub fn is_asked_for(word: &str, summary: &str, description: &str) -> bool {
    let is_of_a_program = has_any(word, ASKING_OF_A_PROGRAM);
    let stems = if is_of_a_program { ASKING_OF_A_PROGRAM } else { ASKING_OF_PEOPLE };
    let asks = |sentence: &str| {
        stems.split('|').filter_map(|stem| sentence.split_once(stem)).any(|(before, after)| {
            let is_a_plan = is_conditional(before) && (!is_of_a_program || has_any(before, TROUBLES));
            !is_a_plan && is_something_to_do(before, after)
        })
    };
    let description = caseless(description);
    has_any(&caseless(summary), IN_A_SUMMARY)
        || description.split(['\n', '。']).flat_map(|text| text.split(". ")).any(asks)
}

/// The word has an object or is a verb, unlike in a template's `## 切り戻し`, `切り戻し可否` or `Rollback: redeploy`.
fn is_something_to_do(before: &str, after: &str) -> bool {
    let after =
        after.strip_prefix('し').filter(|rest| !rest.starts_with(['ま', 'て', 'た'])).unwrap_or(after);
    let is_last = !after.contains(char::is_alphanumeric);
    let object = after.strip_prefix(' ').filter(|next| !starts_with_any(next, FEATURES));
    let has_english_object =
        object.is_some_and(|next| next.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '#'));
    has_english_object
        || (starts_with_any(after, DOING) && !has_any(after, "ない|ません|不要|方法|手順"))
        || (is_last && before.trim_end().ends_with(['の', 'を']))
        || (is_last && is_conditional(before))
}

fn is_conditional(clause: &str) -> bool {
    let clause = SOFTENERS.iter().fold(clause.to_owned(), |clause, words| clause.replace(words, ""));
    has_any(&clause, IN_SOME_CASE)
}

#[cfg(test)]
mod tests {
    use super::{is_asked_for, is_said_of_key};

    #[test]
    fn a_pull_requests_own_plan_for_trouble_undoes_nothing() {
        assert!(is_said_of_key("障害のため ", "を切り戻します"));
        assert!(!is_said_of_key("問題があれば ", "を切り戻します"));
        assert!(!is_said_of_key("if it breaks, revert ", ""));
    }

    #[test]
    fn a_request_to_revert_is_told_from_a_plan_to() {
        for (word, summary, description, is_asked) in [
            ("revert", "Coupons", "Please revert #123.", true),
            ("revert", "Coupons", "Please revert https://github.com/a/b/pull/1", true),
            ("切り戻し", "クーポン", "#123 の切り戻しをお願いします", true),
            ("切り戻し", "クーポン", "対応内容：クーポン併用の切り戻し", true),
            ("切り戻し", "上限を元に戻す", "", true),
            ("ロールバック", "一括登録", "失敗した場合はロールバックする。", true),
            ("ロールバック", "一括登録", "問題があればロールバックする。", false),
            ("ロールバック", "一括登録", "## ロールバック手順\n前の版を入れる", false),
            ("rollback", "Import", "Rollback: redeploy the last tag", false),
            ("切り戻し", "クーポン", "障害時には切り戻しを行う。", false),
            ("切り戻し", "クーポン", "■切り戻し\n前の版を入れる", false),
            ("切り戻し", "クーポン", "障害が出ているため、#123 の切り戻しをお願いします", true),
            ("切り戻し", "クーポン", "不要になったため切り戻しをお願いします", true),
            ("切り戻し", "クーポン", "対応方針：#123 の切り戻し", true),
            ("切り戻し", "クーポン", "可能であれば本日中に切り戻してください", true),
            ("revert", "クーポン", "#123 を切り戻す", true),
            ("切り戻し", "クーポン", "#123 をリバートしてください", true),
            ("revert", "Coupons", "Please revert #12, see the explanation. Tell me if it fails.", true),
            ("revert", "Checkout", "Please roll back #12.", true),
            ("rollback", "Import", "If a row fails, roll back the import.", true),
            ("revert", "Fix undocumented API limit", "## How to revert", false),
            ("revert", "Coupons", "If sales drop, revert this change.", false),
            ("切り戻し", "クーポン", "## 切り戻しについて\n## リリース・切り戻し\n切り戻し可否：可", false),
            ("切り戻し", "クーポン", "- [ ] 切り戻し確認\n|切り戻し|可|\n5. 切り戻し\n切り戻しは不要", false),
            ("切り戻し", "払い戻し機能の追加", "", false),
            ("切り戻し", "差し戻し通知の追加", "", false),
        ] {
            assert_eq!(is_asked_for(word, summary, description), is_asked, "{summary}: {description}");
        }
    }
}
