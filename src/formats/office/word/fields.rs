//! Fields. Most store what they show. For the others, it follows from their instruction.

use crate::document::{Aside, Content, Marks, Text, Tick};
use crate::formats::office::equation::grouped;
use crate::formats::office::symbols;

pub fn tick(is_ticked: bool) -> Text {
    Content::Tick(if is_ticked { Tick::On } else { Tick::Off }).into()
}

/// What is chosen from a drop-down list, and what could be.
pub fn choice(chosen: Text, choices: &[String]) -> Text {
    if choices.is_empty() {
        return chosen;
    }
    Text::joined([chosen, Text::aside(Aside::Choices, choices.join(", ").as_str().into())], "")
}

/// The words of an instruction, where a quoted text is one.
fn arguments(instruction: &str) -> Vec<&str> {
    let pieces = instruction.split('"').enumerate();
    pieces
        .flat_map(|(at, piece)| if at % 2 == 1 { vec![piece] } else { piece.split_whitespace().collect() })
        .collect()
}

pub(super) fn is_of_kind(instruction: &str, kind: &str) -> bool {
    instruction.split_whitespace().next().is_some_and(|first| first.eq_ignore_ascii_case(kind))
}

/// Where a `HYPERLINK` leads, unless that is within the document.
pub(super) fn link(instruction: &str) -> Option<Box<str>> {
    let arguments = is_of_kind(instruction, "HYPERLINK").then(|| arguments(instruction))?;
    let target = arguments.get(1).filter(|target| !target.starts_with(['\\', '#']) && !target.is_empty())?;
    let place = arguments.windows(2).find(|pair| pair[0] == "\\l").map(|pair| format!("#{}", pair[1]));
    Some(format!("{target}{}", place.unwrap_or_default()).into())
}

/// What a field shows that stores no result.
pub(super) fn computed(instruction: &str, marks: &Marks) -> Option<Text> {
    let (kind, rest) = instruction.trim().split_once(' ')?;
    let words = match kind.to_ascii_uppercase().as_str() {
        "EQ" => return Some(typeset(rest, marks, 0)),
        "MACROBUTTON" | "GOTOBUTTON" => rest.trim().split_once(' ')?.1.trim().to_owned(),
        "SYMBOL" => {
            let arguments = arguments(rest);
            let font = arguments.windows(2).find(|pair| pair[0] == "\\f").map_or("", |pair| pair[1]);
            symbols::character(font, arguments.first()?.parse().ok()?).into()
        }
        _ => return None,
    };
    Some(Text::marked(&words, marks.clone()))
}

/// Word keeps several kinds of typography as `EQ` fields:
///
/// ```text
/// \o\ad(\s\up 9(しめび),締日)    締日, with ruby
/// \o\ac(○,要)                    要 in a ring
/// \f(1,2)                        1/2
/// ```
fn typeset(code: &str, marks: &Marks, depth: usize) -> Text {
    const MAX_DEPTH: usize = 16;
    let (mut line, mut rest) = (Text::default(), code);
    while let Some((before, call)) = rest.split_once('\\').filter(|_| depth < MAX_DEPTH)
        && let Some((switches, inside)) = call.split_once('(')
    {
        let (arguments, after) = split_arguments(inside);
        let has = |switch: &str| switches.split('\\').any(|own| own.trim().eq_ignore_ascii_case(switch));
        let set = |argument: &str| typeset(argument, marks, depth + 1);
        line.push_words(before.trim(), marks.clone());
        line.append(match arguments[..] {
            [ruby, base] if has("o") && ruby.contains("\\s\\up") && !base.contains("\\s\\do") => set(base),
            [ring, inner] | [inner, ring]
                if has("o") && ["○", "◯", "〇", "□", "△", "◇"].contains(&ring.trim()) =>
            {
                typeset(inner, &Marks { is_circled: true, ..marks.clone() }, depth + 1)
            }
            [above, below] if has("f") => Text::joined([grouped(set(above)), grouped(set(below))], "/"),
            [inner] | ["", inner] if has("r") => Text::joined(["√".into(), grouped(set(inner))], ""),
            [inner] if has("b") => grouped(set(inner)),
            [inner] if has("s") && depth == 0 => {
                let sign = if switches.contains("do") { "_" } else { "^" };
                Text::joined([sign.into(), grouped(set(inner))], "")
            }
            _ => {
                Text::joined(arguments.iter().map(|argument| set(argument)), if has("o") { "" } else { ", " })
            }
        });
        rest = after;
    }
    line.push_words(rest.trim(), marks.clone());
    line
}

/// Up to the bracket that closes them, and what follows that.
fn split_arguments(inside: &str) -> (Vec<&str>, &str) {
    let (mut arguments, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, character) in inside.char_indices() {
        match character {
            '(' => depth += 1,
            ')' if depth > 0 => depth -= 1,
            ',' | ';' | ')' if depth == 0 => {
                arguments.push(&inside[start..at]);
                start = at + 1;
                if character == ')' {
                    return (arguments, &inside[start..]);
                }
            }
            _ => {}
        }
    }
    arguments.push(&inside[start..]);
    (arguments, "")
}
