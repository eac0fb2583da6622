//! The pieces of an RTF file.

pub(super) enum Token<'a> {
    Open,
    Close,
    /// `\strike0` is `strike` with 0, and `\*` is `*` with nothing.
    Control(&'a str, Option<i32>),
    /// Of text, in the current font's encoding.
    Byte(u8),
}

pub(super) struct Tokens<'a>(pub &'a [u8]);

impl<'a> Tokens<'a> {
    fn take(&mut self, count: usize) -> &'a str {
        let (taken, rest) = self.0.split_at(count.min(self.0.len()));
        self.0 = rest;
        str::from_utf8(taken).unwrap_or_default()
    }

    fn take_while(&mut self, belongs: impl Fn(&u8) -> bool) -> &'a str {
        self.take(self.0.iter().take_while(|byte| belongs(byte)).count())
    }

    fn after_backslash(&mut self) -> Token<'a> {
        let word = self.take_while(u8::is_ascii_alphabetic);
        if word.is_empty() {
            return match self.take(1) {
                "'" => Token::Byte(u8::from_str_radix(self.take(2), 16).unwrap_or(b'?')),
                escaped @ ("\\" | "{" | "}") => Token::Byte(escaped.as_bytes()[0]),
                "\r" | "\n" => Token::Control("par", None),
                symbol => Token::Control(symbol, None),
            };
        }
        let sign = usize::from(matches!(self.0, [b'-', digit, ..] if digit.is_ascii_digit()));
        let digits = self.0[sign..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let value: Option<i32> = self.take(sign + digits).parse().ok();
        self.0 = self.0.strip_prefix(b" ").unwrap_or(self.0);
        if word == "bin" {
            self.take(value.unwrap_or(0).max(0) as usize);
        }
        Token::Control(word, value)
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        self.take_while(|byte| matches!(byte, b'\r' | b'\n' | 0));
        Some(match self.0.split_off_first()? {
            b'{' => Token::Open,
            b'}' => Token::Close,
            b'\\' => self.after_backslash(),
            byte => Token::Byte(*byte),
        })
    }
}
