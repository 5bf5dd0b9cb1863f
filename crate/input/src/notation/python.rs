//! Python's literals as `print` and `repr` write them. Nothing is evaluated: anything else is an error.

use ajar_engine::json::{Builder, Kind, Span, SyntaxCause, SyntaxError, Tape, abridge};

/// Reads the literal at the start of `span` onto the tape, and returns where it and any comments after it end.
pub fn read(tape: &mut Tape, source: &str, span: Span) -> Result<usize, SyntaxError> {
    let mut parser = Parser {
        source: &source[..span.end as usize],
        at: span.start as usize,
        builder: Builder::new(tape),
        joins_strings: false,
    };
    parser.value()?;
    parser.peek();
    Ok(source[..parser.at].trim_end().len())
}

struct Parser<'a, 'tape> {
    source: &'a str,
    at: usize,
    builder: Builder<'tape>,
    /// A single quote or a parenthesis has shown that this is not JSON, where neighbouring strings lack a comma.
    joins_strings: bool,
}

impl<'a> Parser<'a, '_> {
    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    /// The next character that is not white space or in a comment.
    fn peek(&mut self) -> Option<char> {
        loop {
            self.at = ajar_engine::json::skip_blank(self.source, self.at);
            if !self.rest().starts_with('#') {
                return self.rest().chars().next();
            }
            self.at += self.rest().find('\n').unwrap_or(self.rest().len());
        }
    }

    fn eat(&mut self, wanted: char) -> bool {
        let found = self.peek() == Some(wanted);
        self.at += usize::from(found);
        found
    }

    fn error(&mut self, cause: SyntaxCause) -> SyntaxError {
        match self.peek() {
            Some(_) => SyntaxError::at_mark(self.source, self.at, cause),
            None => SyntaxError {
                span: Span::new(self.source.trim_end().len(), self.source.trim_end().len()),
                cause: SyntaxCause::EndsEarly,
            },
        }
    }

    fn value(&mut self) -> Result<(), SyntaxError> {
        match self.peek() {
            Some('{') => self.container(Kind::Object, '}'),
            Some('[') => self.container(Kind::Array, ']'),
            Some('(') => self.parentheses(),
            _ => {
                let (kind, text, span) = self.scalar()?;
                self.builder.scalar(kind, &text, span);
                Ok(())
            }
        }
    }

    /// With no comma they only group, as around a long string.
    fn parentheses(&mut self) -> Result<(), SyntaxError> {
        let start = self.at;
        (self.at, self.joins_strings) = (start + 1, true);
        if let Ok((kind, text, _)) = self.scalar()
            && self.eat(')')
        {
            self.builder.scalar(kind, &text, Span::new(start, self.at));
            return Ok(());
        }
        self.at = start;
        self.container(Kind::Array, ')')
    }

    fn container(&mut self, kind: Kind, closer: char) -> Result<(), SyntaxError> {
        self.builder.open(kind, Span::new(self.at, self.at + 1))?;
        self.at += 1;
        let mut needs_comma = closer == ')';
        while !self.eat(closer) {
            if kind == Kind::Object {
                // As `json.dumps` does, a key that is not a string becomes one.
                let (_, name, span) = self.scalar()?;
                self.builder.key(&name, span, false);
                if !self.eat(':') {
                    return Err(self.error(SyntaxCause::MissingColon));
                }
            }
            self.value()?;
            if !self.eat(',') && (needs_comma || self.peek() != Some(closer)) {
                return Err(self.error(SyntaxCause::MissingComma { closer }));
            }
            needs_comma = false;
        }
        self.builder.close(Some(self.at as u32));
        Ok(())
    }

    fn scalar(&mut self) -> Result<(Kind, String, Span), SyntaxError> {
        let is_quote = |next: Option<char>| matches!(next, Some('\'' | '"'));
        let (first, start) = (self.peek(), self.at);
        if is_quote(first) {
            // `pprint` breaks a long string into neighbouring ones.
            let (mut text, mut end) = (String::new(), start);
            while is_quote(self.peek()) && (end == start || (self.joins_strings && self.builder.is_inside()))
            {
                self.joins_strings |= self.peek() == Some('\'');
                self.string(&mut text)?;
                end = self.at;
            }
            self.at = end;
            return Ok((Kind::String, text, Span::new(start, end)));
        }
        let length = self
            .rest()
            .find(|next: char| !next.is_alphanumeric() && !"+-._".contains(next))
            .unwrap_or(self.rest().len());
        let (word, span) = (&self.rest()[..length], Span::new(start, start + length));
        let json = match word {
            "True" => "true",
            "False" => "false",
            "None" => "null",
            "nan" | "inf" | "-inf" => {
                return Err(SyntaxError { span, cause: SyntaxCause::NotFinite { found: word.to_owned() } });
            }
            _ => word,
        };
        let mut literal = Tape::new(json);
        if matches!(word, "true" | "false" | "null") || literal.read_document().is_err() {
            let found = abridge(if word.is_empty() { self.rest() } else { word }, word.len().clamp(1, 40));
            return Err(self.error(SyntaxCause::NotAPythonLiteral { found }));
        }
        self.at += length;
        Ok((literal.kind(Tape::ROOT), json.to_owned(), span))
    }

    fn string(&mut self, text: &mut String) -> Result<(), SyntaxError> {
        let (start, mut characters) = (self.at, self.rest().chars());
        let fail = |cause| SyntaxError { span: Span::new(start, start + 1), cause };
        let quote = characters.next();
        loop {
            let next = characters
                .next()
                .filter(|&next| next != '\n')
                .ok_or_else(|| fail(SyntaxCause::UnclosedString))?;
            if Some(next) == quote {
                self.at = self.source.len() - characters.as_str().len();
                return Ok(());
            }
            let Some(escape) = (next == '\\').then(|| characters.next()).flatten() else {
                text.push(next);
                continue;
            };
            let mut coded = |digits| {
                let code: String = characters.by_ref().take(digits).collect();
                u32::from_str_radix(&code, 16)
                    .ok()
                    .and_then(char::from_u32)
                    .ok_or_else(|| fail(SyntaxCause::BadEscape))
            };
            match escape {
                '\\' | '\'' | '"' => text.push(escape),
                'n' => text.push('\n'),
                'r' => text.push('\r'),
                't' => text.push('\t'),
                'b' => text.push('\u{8}'),
                'f' => text.push('\u{c}'),
                'x' => text.push(coded(2)?),
                'u' => text.push(coded(4)?),
                'U' => text.push(coded(8)?),
                '0'..='7' | 'a' | 'v' | 'N' | '\n' => return Err(fail(SyntaxCause::BadEscape)),
                other => text.extend(['\\', other]),
            }
        }
    }
}

/// Reads all of `span` as one literal.
pub fn read_exactly(tape: &mut Tape, source: &str, span: Span) -> Result<(), SyntaxError> {
    let rest = ajar_engine::json::skip_blank(&source[..span.end as usize], read(tape, source, span)?);
    if rest < span.end as usize { Err(SyntaxError::after_value(source, rest)) } else { Ok(()) }
}
