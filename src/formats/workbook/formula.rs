//! Formulas in the notation of an `.xlsx` file, as far as they are needed: moving one to another cell, and
//! working out the simple tests that conditional formats use.

use std::cmp::Ordering;

use super::grid::Address;

/// Excel's own limit.
const MAX_DEPTH: usize = 64;

/// A cell's address, of which the parts that have no `$` move with their formula.
#[derive(Clone, Copy)]
pub(super) struct Reference {
    at: Address,
    is_row_fixed: bool,
    is_column_fixed: bool,
}

/// From the cell for which a formula was written to the one for which it is used.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub from: Address,
    pub to: Address,
}

impl Reference {
    fn parse(word: &str) -> Option<Self> {
        let at = Address::parse(&word.replace('$', ""))?;
        Some(Self { at, is_row_fixed: word.rfind('$') > Some(0), is_column_fixed: word.starts_with('$') })
    }

    fn moved(self, Move { from, to }: Move) -> Address {
        let moved = |own: u32, from: u32, to: u32, is_fixed| {
            if is_fixed { own } else { (own + to).saturating_sub(from) }
        };
        Address::new(
            moved(self.at.row, from.row, to.row, self.is_row_fixed),
            moved(self.at.column, from.column, to.column, self.is_column_fixed),
        )
    }
}

/// Words, quoted texts and signs. Joined, they are the formula again.
fn tokens(mut rest: &str) -> Vec<&str> {
    let is_in_word = |c: char| c.is_alphanumeric() || "$._".contains(c);
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' | '\'' => rest[1..].find(first).map_or(rest.len(), |end| end + 2),
            _ if is_in_word(first) => rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()),
            _ if ["<>", "<=", ">="].iter().any(|sign| rest.starts_with(sign)) => 2,
            _ => first.len_utf8(),
        };
        tokens.push(&rest[..length]);
        rest = &rest[length..];
    }
    tokens
}

/// The formula as it reads when it is filled into another cell.
pub(super) fn moved(formula: &str, by: Move) -> String {
    let tokens = tokens(formula);
    let written = tokens.iter().enumerate().map(|(index, token)| {
        // `LOG10(` is a function, and `Q1!` a sheet.
        let is_name = matches!(tokens.get(index + 1), Some(&"(" | &"!"));
        let Some(reference) = Reference::parse(token).filter(|_| !is_name) else {
            return (*token).to_owned();
        };
        let address = reference.moved(by).to_string();
        let (column, row) = address.split_at(address.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        let sign = |is_fixed| if is_fixed { "$" } else { "" };
        [sign(reference.is_column_fixed), column, sign(reference.is_row_fixed), row].concat()
    });
    written.collect()
}

/// A cell's value, or a step's result. TRUE and FALSE are 1 and 0.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Operand {
    Blank,
    Number(f64),
    Text(String),
}

impl Operand {
    pub fn is_true(&self) -> bool {
        matches!(self, Self::Number(number) if *number != 0.0)
    }

    fn text(&self) -> String {
        match self {
            Self::Blank => String::new(),
            Self::Number(number) => number.to_string(),
            Self::Text(text) => text.clone(),
        }
    }

    /// As in Excel, case does not count, any text is greater than any number, and a blank is "" or 0.
    fn compare(&self, other: &Self) -> Ordering {
        let number = |operand: &Self| if let Self::Number(number) = operand { *number } else { 0.0 };
        match (self, other) {
            (Self::Number(_), Self::Text(_)) => Ordering::Less,
            (Self::Text(_), Self::Number(_)) => Ordering::Greater,
            (Self::Text(_), _) | (_, Self::Text(_)) => {
                self.text().to_lowercase().cmp(&other.text().to_lowercase())
            }
            _ => number(self).partial_cmp(&number(other)).unwrap_or(Ordering::Equal),
        }
    }
}

pub(super) enum Expression {
    Constant(Operand),
    Cell(Reference),
    /// A function, or a sign of comparison.
    Call(String, Vec<Expression>),
}

impl Expression {
    /// Nothing if it has more than constants, cells of its own sheet, comparisons and calls.
    pub fn parse(formula: &str) -> Option<Self> {
        let tokens = Vec::from_iter(tokens(formula).into_iter().filter(|token| !token.trim().is_empty()));
        let mut rest = &tokens[..];
        Self::comparison(&mut rest, 0).filter(|_| rest.is_empty())
    }

    fn comparison(rest: &mut &[&str], depth: usize) -> Option<Self> {
        let left = Self::term(rest, depth).filter(|_| depth < MAX_DEPTH)?;
        let [sign @ ("=" | "<>" | "<" | "<=" | ">" | ">="), after @ ..] = *rest else { return Some(left) };
        *rest = after;
        Some(Self::Call((*sign).to_owned(), vec![left, Self::term(rest, depth)?]))
    }

    fn term(rest: &mut &[&str], depth: usize) -> Option<Self> {
        let token = *rest.split_off_first().filter(|_| depth < MAX_DEPTH)?;
        if token == "(" {
            return Self::comparison(rest, depth + 1).filter(|_| rest.split_off_first() == Some(&")"));
        }
        if rest.first() == Some(&"(") {
            let mut arguments = Vec::new();
            while *rest.split_off_first().filter(|sign| ["(", ",", ")"].contains(*sign))? != ")" {
                if rest.first() != Some(&")") {
                    arguments.push(Self::comparison(rest, depth + 1)?);
                }
            }
            return Some(Self::Call(token.to_uppercase(), arguments));
        }
        Some(Self::Constant(match token {
            "TRUE" => Operand::Number(1.0),
            "FALSE" => Operand::Number(0.0),
            "-" => Operand::Number(-rest.split_off_first()?.parse::<f64>().ok()?),
            _ if let Some(text) = token.strip_prefix('"') => {
                Operand::Text(text.strip_suffix('"')?.to_owned())
            }
            _ if let Some(reference) = Reference::parse(token) => return Some(Self::Cell(reference)),
            _ => Operand::Number(token.parse().ok()?),
        }))
    }

    /// Nothing if it calls a function that is not known here.
    pub fn evaluate(&self, by: Move, value_at: &impl Fn(Address) -> Operand) -> Option<Operand> {
        let (name, arguments) = match self {
            Self::Constant(operand) => return Some(operand.clone()),
            Self::Cell(reference) => return Some(value_at(reference.moved(by))),
            Self::Call(name, arguments) => (name.as_str(), arguments),
        };
        let values =
            arguments.iter().map(|argument| argument.evaluate(by, value_at)).collect::<Option<Vec<_>>>()?;
        let truth = match (name, &values[..]) {
            ("=", [a, b]) => a.compare(b).is_eq(),
            ("<>", [a, b]) => a.compare(b).is_ne(),
            ("<", [a, b]) => a.compare(b).is_lt(),
            ("<=", [a, b]) => a.compare(b).is_le(),
            (">", [a, b]) => a.compare(b).is_gt(),
            (">=", [a, b]) => a.compare(b).is_ge(),
            ("AND", all) => all.iter().all(Operand::is_true),
            ("OR", any) => any.iter().any(Operand::is_true),
            ("NOT", [a]) => !a.is_true(),
            ("ISBLANK", [a]) => *a == Operand::Blank,
            ("LEN", [a]) => return Some(Operand::Number(a.text().chars().count() as f64)),
            ("TRIM", [a]) => return Some(Operand::Text(a.text().trim().to_owned())),
            ("ROW", []) => return Some(Operand::Number(f64::from(by.to.row + 1))),
            ("MOD", [Operand::Number(a), Operand::Number(b)]) => {
                return Some(Operand::Number(a.rem_euclid(*b)));
            }
            // Excel writes "contains" as NOT(ISERROR(SEARCH(…))). A blank stands for the error of not finding.
            ("SEARCH", [part, whole]) if !part.text().contains(['*', '?']) => {
                let is_found = whole.text().to_lowercase().contains(&part.text().to_lowercase());
                return Some(if is_found { Operand::Number(1.0) } else { Operand::Blank });
            }
            ("ISERROR", [a]) if matches!(&arguments[0], Self::Call(name, _) if name == "SEARCH") => {
                !a.is_true()
            }
            _ => return None,
        };
        Some(Operand::Number(f64::from(u8::from(truth))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ONE_DOWN_AND_RIGHT: Move =
        Move { from: Address { row: 0, column: 0 }, to: Address { row: 1, column: 1 } };

    #[test]
    fn only_references_without_a_dollar_move() {
        let formula = r#"LOG10(A1)+$A1+A$1+$A$1+Q1!B2:C3&"A1"&'A1 案'!Z9"#;
        assert_eq!(
            moved(formula, ONE_DOWN_AND_RIGHT),
            r#"LOG10(B2)+$A2+B$1+$A$1+Q1!C3:D4&"A1"&'A1 案'!AA10"#
        );
    }

    #[test]
    fn a_test_is_worked_out_or_known_to_be_unknown() {
        let value_at = |at: Address| match at.to_string().as_str() {
            "A2" => Operand::Text("Done 済".into()),
            "B2" => Operand::Number(5.0),
            _ => Operand::Blank,
        };
        for (formula, truth) in [
            (r#"$A1="done 済""#, Some(true)),
            (r#"AND(A1>=5, OR($C1<>"", A1<-1))"#, Some(false)),
            (r#"NOT(ISERROR(SEARCH("済",$A1)))"#, Some(true)),
            ("LEN(TRIM(C1))=0", Some(true)),
            ("MOD(ROW(),2)=1", Some(false)),
            ("A1<TODAY()", None),
            ("A1+1>2", None),
            ("Sheet2!A1=1", None),
        ] {
            let result =
                Expression::parse(formula).and_then(|test| test.evaluate(ONE_DOWN_AND_RIGHT, &value_at));
            assert_eq!(result.map(|result| result.is_true()), truth, "{formula}");
        }
    }
}
