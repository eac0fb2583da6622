//! An equation (Office Math) on one line: a fraction becomes `(p×10)/110`, and a power `2^n`.

use super::source::{has_switch, value};
use crate::document::Text;
use crate::formats::element::Element;

/// The terms of a row, one after another.
fn text(math: &Element, run: &dyn Fn(&Element) -> Text) -> Text {
    let mut line = Text::default();
    for (index, term) in math.children.iter().enumerate() {
        let written = written(term, run);
        // 1/2 before x must not read as 1/2x, nor 2^n before x as 2^nx.
        let is_factor = |other: Option<&Element>, edge: fn(&str) -> Option<char>| {
            let other = other.map(|other| other.whole_text()).unwrap_or_default();
            edge(&other).is_some_and(|character| character.is_alphanumeric() || "()/÷".contains(character))
        };
        let is_followed = is_factor(math.children.get(index + 1), |next| next.chars().next());
        let follows = is_factor(math.children[..index].last(), |before| before.chars().last());
        line.append(match term.name() {
            "f" if is_followed || follows => around("(", written, ")"),
            "borderBox" | "box" if (is_followed || follows) && written.plain().contains('/') => {
                around("(", written, ")")
            }
            "sSup" | "sSub" | "sSubSup" | "rad" if is_followed => around("", written, " "),
            _ => written,
        });
    }
    line
}

fn written(term: &Element, run: &dyn Fn(&Element) -> Text) -> Text {
    let part = |name| term.child(name).map(|part| text(part, run)).unwrap_or_default();
    let all = |name, separator: &str| Text::joined(term.all(name).map(|part| text(part, run)), separator);
    let script = |sign, name| {
        let script = part(name);
        if script.is_blank() { script } else { around(sign, grouped(script), "") }
    };
    let properties = term.child(&format!("{}Pr", term.name()));
    let setting =
        |name, usual: &'static str| properties.and_then(|own| value(own, name)).unwrap_or(usual.into());
    let pieces = match term.name() {
        "r" => vec![run(term)],
        "f" if setting("type", "") == "noBar" => vec![part("num"), ", ".into(), part("den")],
        "f" => vec![grouped(part("num")), "/".into(), grouped(part("den"))],
        "sSup" | "sSub" | "sSubSup" => vec![grouped(part("e")), script("_", "sub"), script("^", "sup")],
        "sPre" => vec![script("_", "sub"), script("^", "sup"), " ".into(), part("e")],
        "limLow" => vec![part("e"), script("_", "lim")],
        "limUpp" => vec![part("e"), script("^", "lim")],
        "rad" if part("deg").is_blank() => vec!["√".into(), grouped(part("e"))],
        "rad" => vec![grouped(part("e")), around("^(1/", grouped(part("deg")), ")")],
        "d" => {
            vec![around(&setting("begChr", "("), all("e", &setting("sepChr", "|")), &setting("endChr", ")"))]
        }
        "nary" => {
            vec![
                (&*setting("chr", "∫")).into(),
                script("_", "sub"),
                script("^", "sup"),
                " ".into(),
                grouped(part("e")),
            ]
        }
        "func" => vec![part("fName"), " ".into(), grouped(part("e"))],
        "acc" => vec![grouped(part("e")), (&*setting("chr", "\u{302}")).into()],
        "bar" => vec![around("¯(", part("e"), ")")],
        "m" => vec![around("[", Text::joined(term.all("mr").map(|row| written(row, run)), "; "), "]")],
        "mr" => vec![all("e", ", ")],
        "eqArr" => vec![all("e", "; ")],
        "oMathPara" => vec![all("oMath", "\n")],
        "phant" if properties.is_some_and(|own| own.child("show").is_some() && !has_switch(own, "show")) => {
            Vec::new()
        }
        "borderBox" => {
            let is_struck = |own| {
                ["strikeH", "strikeV", "strikeBLTR", "strikeTLBR"].iter().any(|line| has_switch(own, line))
            };
            let mut boxed = part("e");
            boxed.mark(|marks| marks.is_struck |= properties.is_some_and(is_struck));
            vec![boxed]
        }
        "del" | "moveFrom" => Vec::new(),
        name if name.ends_with("Pr") => Vec::new(),
        _ => vec![text(term, run)],
    };
    Text::joined(pieces, "")
}

/// A whole equation, or several on lines of their own. `run` gives the text of an `m:r`, with its marks.
pub(super) fn whole(math: &Element, run: &dyn Fn(&Element) -> Text) -> Text {
    written(math, run)
}

fn around(before: &str, inner: Text, after: &str) -> Text {
    Text::joined([before.into(), inner, after.into()], "")
}

/// In brackets, unless it is one number, one word, or has brackets already.
pub(super) fn grouped(term: Text) -> Text {
    let plain = term.plain();
    let inside =
        plain.strip_prefix(['(', '[', '⌊', '⌈']).and_then(|rest| rest.strip_suffix([')', ']', '⌋', '⌉']));
    let is_one = plain.chars().all(|character| character.is_ascii_digit() || character == '.')
        || plain.chars().all(char::is_alphabetic)
        || inside.is_some_and(|inside| !inside.contains([')', ']', '⌋', '⌉']));
    if is_one { term } else { around("(", term, ")") }
}
