//! The ways in which a list counts its items.

const AIUEO: &str =
    "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン";
const IROHA: &str =
    "イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマケフコエテアサキユメミシヱヒモセスン";
const CIRCLED: &str = "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳";
const KANJI_DIGITS: &str = "〇一二三四五六七八九";

/// `count` in the style that Word has this name for. In a style that is not known here, it is in digits.
pub(super) fn written(count: u32, style: &str) -> String {
    let index = (count as usize).checked_sub(1);
    let nth = |symbols: &str| Some(symbols.chars().nth(index?)?.to_string());
    let cycled = |symbols: &str| Some(symbols.chars().nth(index? % symbols.chars().count())?.to_string());
    let written = match style {
        "none" => Some(String::new()),
        "decimalZero" => Some(format!("{count:02}")),
        // A style of one's own is given by example: `001, 002, 003, ...`.
        _ if style.starts_with('0') => {
            Some(format!("{count:0width$}", width = style.find('1').unwrap_or(0).min(8) + 1))
        }
        "decimalFullWidth" | "decimalFullWidth2" => Some(in_digits(count, "０１２３４５６７８９")),
        "ideographDigital" | "japaneseDigitalTenThousand" => Some(in_digits(count, KANJI_DIGITS)),
        "japaneseCounting" | "chineseCounting" | "chineseCountingThousand" | "taiwaneseCounting" => {
            kanji(count)
        }
        "japaneseLegal" => kanji(count).map(|plain| {
            plain
                .replace('一', "壱")
                .replace('二', "弐")
                .replace('三', "参")
                .replace('五', "伍")
                .replace('十', "拾")
        }),
        "upperLetter" => letters(count),
        "lowerLetter" => letters(count).map(|letters| letters.to_lowercase()),
        "upperRoman" => roman(count),
        "lowerRoman" => roman(count).map(|numeral| numeral.to_lowercase()),
        "decimalEnclosedCircle" | "decimalEnclosedCircleChinese" => nth(CIRCLED),
        "decimalEnclosedParen" => Some(format!("({count})")),
        "decimalEnclosedFullstop" => Some(format!("{count}.")),
        "aiueo" | "aiueoFullWidth" => cycled(AIUEO),
        "iroha" | "irohaFullWidth" => cycled(IROHA),
        "ideographTraditional" => nth("甲乙丙丁戊己庚辛壬癸"),
        "ideographZodiac" => nth("子丑寅卯辰巳午未申酉戌亥"),
        _ => None,
    };
    written.unwrap_or_else(|| count.to_string())
}

/// An item's label in a PowerPoint scheme such as `alphaLcParenR`, which gives `b)`.
pub(super) fn on_slide(count: u32, scheme: &str) -> String {
    const STYLES: [(&str, &str); 7] = [
        ("alphaLc", "lowerLetter"),
        ("alphaUc", "upperLetter"),
        ("romanLc", "lowerRoman"),
        ("romanUc", "upperRoman"),
        ("circleNum", "decimalEnclosedCircle"),
        ("arabicDb", "decimalFullWidth"),
        ("ea1", "japaneseCounting"),
    ];
    let style = STYLES.iter().find(|(start, _)| scheme.starts_with(start)).map_or("", |(_, style)| style);
    let number = written(count, style);
    match scheme {
        _ if scheme.ends_with("ParenBoth") => format!("({number})"),
        _ if scheme.ends_with("ParenR") => format!("{number})"),
        _ if scheme.ends_with("Period") => format!("{number}."),
        _ => number,
    }
}

fn in_digits(count: u32, digits: &str) -> String {
    count.to_string().bytes().filter_map(|digit| digits.chars().nth(usize::from(digit - b'0'))).collect()
}

/// After Z come AA and BB.
fn letters(count: u32) -> Option<String> {
    let index = count.checked_sub(1).filter(|index| *index < 780)?;
    Some(char::from(b'A' + (index % 26) as u8).to_string().repeat(index as usize / 26 + 1))
}

fn roman(mut count: u32) -> Option<String> {
    let values = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    let numerals = values.into_iter().zip("M CM D CD C XC L XL X IX V IV I".split(' '));
    (1..4000).contains(&count).then(|| {
        let take = |(value, numeral): (u32, &str)| {
            let times = count / value;
            count %= value;
            numeral.repeat(times as usize)
        };
        numerals.map(take).collect()
    })
}

/// 21 is 二十一.
fn kanji(count: u32) -> Option<String> {
    let place = |(value, unit): (u32, &str)| match count / value % 10 {
        0 => String::new(),
        1 if value > 1 => unit.to_owned(),
        digit => in_digits(digit, KANJI_DIGITS) + unit,
    };
    (1..10_000).contains(&count).then(|| [(1000, "千"), (100, "百"), (10, "十"), (1, "")].map(place).concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_is_written_in_its_lists_style() {
        for (count, style, label) in [
            (7, "decimalZero", "07"),
            (12, "001, 002, 003, ...", "012"),
            (10, "decimalFullWidth", "１０"),
            (21, "japaneseCounting", "二十一"),
            (110, "japaneseCounting", "百十"),
            (10, "ideographDigital", "一〇"),
            (28, "lowerLetter", "bb"),
            (49, "upperRoman", "XLIX"),
            (2, "aiueoFullWidth", "イ"),
            (2, "irohaFullWidth", "ロ"),
            (21, "decimalEnclosedCircle", "21"),
            (0, "upperLetter", "0"),
            (3, "hebrew1", "3"),
        ] {
            assert_eq!(written(count, style), label);
        }
        assert_eq!([on_slide(2, "alphaLcParenR"), on_slide(2, "circleNumDbPlain")], ["b)", "②"]);
    }
}
