//! Wiki pages that a text names in quotes, as in `Wikiの「配送仕様」を参照`.

use crate::text::caseless;

const QUOTES: [(char, char); 4] = [('「', '」'), ('『', '』'), ('“', '”'), ('"', '"')];
/// What may stand between the word and the name, from the last to the first.
const JOINERS: [&str; 6] = ["ページ", "page", "にある", "の", "内", "ページ"];
/// After a name, these make it a part of a wiki's screen: `Wikiの「保存」ボタン`.
const CONTROLS: [&str; 5] = ["ボタン", "タブ", "メニュー", "欄", " button"];
/// The word and its joiners fit in this.
const MAX_LEAD_BYTES: usize = 48;

/// The names, each with its offset. One word may lead several: `Wikiの「配送」と「返品」`.
pub(super) fn names(line: &str) -> Vec<(usize, &str)> {
    let (mut names, mut from, mut follows_name) = (Vec::new(), 0, false);
    for (at, mark) in line.char_indices() {
        let Some(&(_, closing)) = QUOTES.iter().find(|(opening, _)| *opening == mark && at >= from) else {
            continue;
        };
        let lead = &line[from.max(line.floor_char_boundary(at.saturating_sub(MAX_LEAD_BYTES)))..at];
        follows_name = ends_in_wiki(lead)
            || (follows_name && ["", "と", "や", "、", "・", ",", "および", "and"].contains(&lead.trim()));
        if !follows_name {
            continue;
        }
        let start = at + mark.len_utf8();
        let Some(length) = line[start..].find(closing) else { break };
        from = start + length + closing.len_utf8();
        let name = line[start..start + length].trim();
        let is_on_a_screen = CONTROLS.iter().any(|control| line[from..].starts_with(control));
        // A link in quotes is cited as that link.
        if !is_on_a_screen && !name.is_empty() && !name.contains("[[") && !name.contains(":/") {
            names.push((at, name));
        }
    }
    names
}

fn ends_in_wiki(lead: &str) -> bool {
    let lead = caseless(lead);
    let mut rest = lead.trim_end_matches([' ', ':']);
    for joiner in JOINERS {
        rest = rest.strip_suffix(joiner).unwrap_or(rest).trim_end();
    }
    // `/wiki"` ends an address, and `"wiki"` is a word in quotes.
    let before = rest.strip_suffix("wiki").or_else(|| rest.strip_suffix("ウィキ"));
    before.is_some_and(|before| !before.ends_with(['/', '"']))
}

#[cfg(test)]
mod tests {
    use super::names;

    #[test]
    fn a_name_in_quotes_is_a_page_only_after_the_word_wiki() {
        for (line, wanted) in [
            ("Wikiの「配送仕様」を参照", "配送仕様"),
            ("詳細はＷｉｋｉページ『設計/配送』のとおり", "設計/配送"),
            ("ウィキにある「配送」と「返品」を見て「保存」を押す", "配送,返品"),
            ("See the wiki page \"Shipping\" and \"Returns\".", "Shipping,Returns"),
            ("Wikiに「保存」ボタンを足す", ""),
            ("Wikiの「保存」ボタンを押す", ""),
            ("「配送仕様」を参照", ""),
            ("Wikiの「[[配送仕様]]」", ""),
            ("Wikiの「配送仕様", ""),
            ("{\"wiki\": \"on\"}", ""),
        ] {
            let found = Vec::from_iter(names(line).into_iter().map(|(_, name)| name));
            assert_eq!(found.join(","), wanted, "{line}");
        }
    }
}
