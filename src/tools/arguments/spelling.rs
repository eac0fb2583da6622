//! Numbers and dates as people type them.

use chrono::NaiveDate;
use serde_json::Number;
use unicode_normalization::UnicodeNormalization;

/// In half-width characters and lower case, without surrounding space.
pub fn plain(text: &str) -> String {
    text.nfkc().collect::<String>().trim().to_lowercase()
}

pub fn number(text: &str) -> Option<Number> {
    let text = plain(text);
    text.parse::<i64>().ok().map(Number::from).or_else(|| Number::from_f64(text.parse().ok()?))
}

/// The day as written, in Backlog's `yyyy-MM-dd`. A time after it is dropped.
pub fn date(text: &str) -> Option<String> {
    const FORMS: [&str; 4] = ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y年%m月%d日"];
    let text = plain(text);
    let (day, rest) = FORMS.iter().find_map(|form| NaiveDate::parse_and_remainder(&text, form).ok())?;
    let is_time = rest
        .strip_prefix(['t', ' '])
        .is_some_and(|time| time.starts_with(|c: char| c.is_ascii_digit()) && time.contains(':'));
    // `26/4/1` would be a day in the first century.
    let has_full_year = text.bytes().take_while(u8::is_ascii_digit).count() == 4;
    (has_full_year && (rest.is_empty() || is_time)).then(|| day.to_string())
}

/// The URLs of a list that was sent as one text. Each runs up to the next, since a name may have spaces and commas.
pub fn urls(list: &str) -> Vec<String> {
    let lines = list.replace("https://", "\nhttps://").replace("http://", "\nhttp://");
    let urls = lines.lines().map(|url| url.trim_matches(|c: char| c.is_whitespace() || ",，、".contains(c)));
    urls.filter(|url| !url.is_empty()).map(str::to_owned).collect()
}
