//! A letterhead as it is drawn on every page after its first: with its text and its largest paths, and without
//! the thousands of small ones, which would take most of the time.

use hayro_interpret::hayro_syntax::content::UntypedIter;
use hayro_interpret::hayro_syntax::object::Object;
use hayro_interpret::kurbo::{Point, Rect};

/// Of the paths that are kept.
const PATH_BYTES: usize = 8 << 10;

/// One instruction, or all those of one painted path.
struct Step<'a> {
    source: &'a [u8],
    operator: &'a [u8],
    /// The length of a path's diagonal.
    extent: Option<f64>,
}

pub(super) fn without_small_paths(source: &[u8]) -> Vec<u8> {
    let (mut steps, rest) = steps(source);
    let mut paths = Vec::from_iter(steps.iter_mut().filter(|step| step.extent.is_some()));
    paths.sort_by(|one, other| other.extent.unwrap_or_default().total_cmp(&one.extent.unwrap_or_default()));
    let mut room = PATH_BYTES;
    for path in paths {
        match room.checked_sub(path.source.len()) {
            Some(left) => room = left,
            None => path.source = &[],
        }
    }
    // The colours and saved states of the paths that are gone go too.
    let is_setting =
        |step: &Step<'_>| matches!(step.operator, b"g" | b"G" | b"rg" | b"RG" | b"k" | b"K" | b"w");
    let mut kept: Vec<Step<'_>> = Vec::new();
    for step in steps.into_iter().filter(|step| !step.source.is_empty()) {
        let idle =
            kept.iter().rev().take(16).take_while(|last| is_setting(last) || last.operator == b"cm").count();
        let start = kept.len() - idle;
        if step.operator == b"Q" && kept[..start].last().is_some_and(|last| last.operator == b"q") {
            kept.truncate(start - 1);
            continue;
        }
        if let Some(outdated) =
            (start..kept.len()).find(|at| is_setting(&step) && kept[*at].operator == step.operator)
        {
            kept.remove(outdated);
        }
        kept.push(step);
    }
    Vec::from_iter(kept.iter().map(|step| step.source).chain([rest])).join(&b'\n')
}

/// The steps of `source`, and what follows the last, which the page's next stream may complete.
fn steps(source: &[u8]) -> (Vec<Step<'_>>, &[u8]) {
    let (mut steps, mut start) = (Vec::new(), 0);
    // Of the path that is being built, and whether it does more than paint.
    let (mut bounds, mut must_stay) = (None::<Rect>, false);
    let mut instructions = UntypedIter::new(source);
    while let Some(instruction) = instructions.next() {
        let Some(at) = instruction.operator.first().and_then(|first| source.element_offset(first)) else {
            continue;
        };
        let end = at + instruction.operator.len();
        let operator = &source[at..end];
        let numbers = instruction.operands().cloned().filter_map(Object::into_f32).map(f64::from);
        let mut reach = |x, y| {
            let point = Point::new(x, y);
            bounds = Some(bounds.unwrap_or(Rect::from_points(point, point)).union_pt(point));
        };
        match (operator, &Vec::from_iter(numbers)[..]) {
            (b"re", &[x, y, width, height]) => {
                [(x, y), (x + width, y + height)].into_iter().for_each(|(x, y)| reach(x, y))
            }
            (b"m" | b"l" | b"c" | b"v" | b"y", &[.., x, y]) => reach(x, y),
            (b"W" | b"W*", _) => must_stay = true,
            // A picture's data follows its operator, and so belongs to the next step, which must stay.
            (b"BI", _) => must_stay = true,
            (b"h", _) => {}
            _ => {
                let paints = matches!(
                    operator,
                    b"S" | b"s" | b"f" | b"F" | b"f*" | b"B" | b"B*" | b"b" | b"b*" | b"n"
                );
                let extent = bounds
                    .take()
                    .filter(|_| paints && !must_stay)
                    .map(|bounds| bounds.width().hypot(bounds.height()));
                let operator = if std::mem::take(&mut must_stay) { &[][..] } else { operator };
                steps.push(Step { source: without_comments(&source[start..end]), operator, extent });
                start = end;
            }
        }
    }
    (steps, without_comments(&source[start..]))
}

/// Without the white space and the comments that it starts with.
fn without_comments(mut source: &[u8]) -> &[u8] {
    while let [b'%', comment @ ..] = source.trim_ascii_start() {
        source = &comment[memchr::memchr2(b'\n', b'\r', comment).unwrap_or(comment.len())..];
    }
    source.trim_ascii_start()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_clips_and_the_largest_paths_stay() {
        let specks = "q 1 0 0 rg 2 0 0 2 0 0 cm 1 1 m 2 2 l S Q 0 g 5 5 1 1 re f\n".repeat(5000);
        let source = format!("% logo\n0 0 9 9 re W n {specks}0 0 500 80 re f BT (a) Tj ET /F");
        let thin = String::from_utf8(without_small_paths(source.as_bytes())).unwrap();
        assert!(thin.len() < source.len() / 8, "{}", thin.len());
        assert!(
            thin.starts_with("0 0 9 9 re W n\n")
                && thin.ends_with("0 g\n0 0 500 80 re f\nBT\n(a) Tj\nET\n/F")
        );
    }
}
