//! Okurigana: the kana that inflect a kanji. Inside a compound they are optional, so `申し込み`, `申込み`
//! and `申込` are one word.

use super::script::{Script, script};

/// The kana that end a verb when another word is joined to it. `に` and `で` are nearly always particles.
const JOINING_KANA: &str = "いきぎしちびみりえけげせてねべめれ";

/// The verbs that compounds are usually made of, each with its okurigana.
const VERBS: &str = "申し 問い 取り 受け 引き 振り 絞り 読み 書き 切り 打ち 組み 差し 割り 繰り 貸し 借り 売り 買い 払い \
    立ち 積み 届け 呼び 並び 置き 入れ 乗り 待ち 持ち 貼り 張り 埋め 折り 吹き 締め 追い 送り 預け 使い 作り 抜き 巻き \
    洗い 掛け 押し 突き 詰め 請け 据え 建て 吸い 流し 飛び 込み 合い 付け 替え 換え 消し 出し 上げ 下げ 渡し 当て 落ち \
    戻し 返し 直し 越し 分け 継ぎ 止め 回し 扱い 寄せ 除き 捨て 揃え 開き 去り 外し 放し 違い";

pub fn joins(kana: char) -> bool {
    JOINING_KANA.contains(kana)
}

fn verb(kanji: char) -> Option<&'static str> {
    VERBS.split(' ').find(|verb| verb.starts_with(kanji))
}

pub fn is_verb(kanji: char, kana: char) -> bool {
    verb(kanji).is_some_and(|verb| verb.ends_with(kana))
}

/// `申込` as `申し込`, where both kanji are known as parts of such compounds.
pub fn spelled_out(first: char, second: char) -> Option<String> {
    verb(second).and(verb(first)).map(|first| format!("{first}{second}"))
}

/// The part of a word that every spelling shares but for its inner kana: `問い合` for `お問い合わせ`.
pub fn core(word: &str) -> &str {
    word.trim_start_matches(['お', 'ご']).trim_end_matches(|c| script(c) == Script::Hiragana)
}

/// The kanji of a word that is all kanji and okurigana: `問合` for `お問い合わせ`.
pub fn kanji_of(word: &str) -> Option<String> {
    let kanji: String = core(word).chars().filter(|c| script(*c) == Script::Kanji).collect();
    (length_at_start(core(word), &kanji)? == core(word).len()).then_some(kanji)
}

/// How many bytes at the start of `text` are these `kanji`, with or without okurigana between them.
pub fn length_at_start(text: &str, kanji: &str) -> Option<usize> {
    let mut kanji = kanji.chars();
    let mut rest = text.strip_prefix(kanji.next()?)?;
    for next in kanji {
        // The longest okurigana are two kana, as in `問い合わせ先` and `見積もり書`.
        let after_one = rest.strip_prefix(joins);
        let after_two = || rest.strip_prefix(['わ', 'も', 'と'])?.strip_prefix(joins);
        rest = after_one.or_else(after_two).unwrap_or(rest).strip_prefix(next)?;
    }
    Some(text.len() - rest.len())
}
