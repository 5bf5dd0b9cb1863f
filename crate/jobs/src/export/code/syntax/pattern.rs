//! A schema's regular expressions in the dialects that generated code runs, and formats as regular expressions.

use ajar_engine::{fits, pattern::Pattern};

use crate::export::code::names::{string, visible};

/// What ECMA-262 means by `\s` and `\S`, as the inside of a class.
const SPACE: &str = r"\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff";
const NOT_SPACE: &str = r"\x00-\x08\x0e-\x1f!-\x9f\xa1-\u167f\u1681-\u1fff\u200b-\u2027\u202a-\u202e\u2030-\u205e\u2060-\u2fff\u3001-\ufefe\uff00-\U0010ffff";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PatternDialect {
    /// With the `u` flag.
    JavaScript,
    /// The `re` module.
    Python,
}

impl PatternDialect {
    /// An ECMA-262 pattern with the same meaning in this dialect. Nothing if there is none.
    pub fn translate(self, source: &str) -> Option<String> {
        let is_python = self == Self::Python;
        if !is_python && Pattern::unicode(source).is_ok() {
            return Some(source.to_owned());
        }
        // `re` has no Unicode properties, looks behind only by a fixed width, and fails a reference to a skipped group.
        let bare = source.replace(r"\\", "");
        if is_python && fits!(&bare, r"\\[pPkc1-9]|\\u[dD][89a-fA-F]|\(\?<[=!][^)]*[*+?\{|(]") {
            return None;
        }
        let (mut out, mut rest, mut in_class) = (String::new(), source, false);
        let (mut needs_ascii, mut after_set) = (false, false);
        while let Some(next) = rest.chars().next() {
            let mut taken = next.len_utf8();
            let (after, was_after_set) = (&rest[taken..], std::mem::take(&mut after_set));
            let mut through = |end: char| {
                taken = rest.find(end)? + 1;
                Some(&rest[..taken])
            };
            match next {
                '\\' if after.starts_with("u{") && is_python => {
                    out += &format!(
                        r"\U{:0>8}",
                        through('}')?.trim_matches(['\\', 'u', '{', '}']).trim_start_matches('0')
                    )
                }
                '\\' => {
                    let escaped = after.chars().next()?;
                    taken += escaped.len_utf8();
                    after_set = "dDwWsS".contains(escaped);
                    needs_ascii |= "dDwWbB".contains(escaped);
                    let has_digits = |count| {
                        after.bytes().skip(1).take(count).filter(u8::is_ascii_hexdigit).count() == count
                    };
                    match escaped {
                        's' | 'S' if is_python && in_class => {
                            out += if escaped == 's' { SPACE } else { NOT_SPACE }
                        }
                        's' | 'S' if is_python => {
                            out += &format!("[{}{SPACE}]", if escaped == 's' { "" } else { "^" })
                        }
                        _ if r"^$\.*+?()[]{}|/dDwWsSbBtnrfvck0123456789".contains(escaped)
                            || (escaped == '-' && in_class)
                            || (escaped == 'u' && has_digits(4))
                            || (escaped == 'x' && has_digits(2)) =>
                        {
                            out += &rest[..taken]
                        }
                        _ => out.push(escaped),
                    }
                }
                ']' if in_class => {
                    in_class = false;
                    out.push(next);
                }
                // Beside a set it is no range. Python keeps doubled punctuation for operators.
                '-' if in_class && (was_after_set || out.ends_with('-') || starts_with_set(after)) => {
                    out += r"\-"
                }
                '[' if in_class => out += r"\[",
                '&' | '~' | '|' if in_class && is_python && out.ends_with(next) => out.extend(['\\', next]),
                _ if in_class => out.push(next),
                '[' if after.starts_with(']') || after.starts_with("^]") => {
                    out += if through(']')?.len() == 2 { r"[^\s\S]" } else { r"[\s\S]" }
                }
                '[' => {
                    in_class = true;
                    out.push(next);
                }
                '{' if fits!(after.split_inclusive('}').next().unwrap_or_default(), r"^\d+(?:,\d*)?\}$") => {
                    out += through('}')?
                }
                '{' | '}' | ']' => out.extend(['\\', next]),
                '(' if is_python && after.starts_with("?<") && !after[2..].starts_with(['=', '!']) => {
                    through('>')?;
                    out.push(next);
                }
                '$' if is_python => out += r"\Z",
                '.' if is_python => out += r"[^\n\r\u2028\u2029]",
                _ => out.push(next),
            }
            rest = &rest[taken..];
        }
        match is_python {
            true if needs_ascii => Some(format!("(?a:{out})")),
            true => Some(out),
            false => Pattern::unicode(&out).ok().map(|_| out),
        }
    }

    /// A translated pattern as a JavaScript literal, or as a Python string.
    pub fn literal(self, source: &str) -> String {
        let is_plain = visible(source) == source;
        match self {
            Self::Python
                if is_plain && source.contains('\\') && !source.contains('"') && !source.ends_with('\\') =>
            {
                format!("r\"{source}\"")
            }
            Self::Python => string(source),
            // TypeScript checks a literal more strictly than JavaScript does, references above all.
            Self::JavaScript if !is_plain || source.is_empty() || fits!(source, r"\\[k1-9]|\(\?[^:=!]") => {
                format!("new RegExp({}, \"u\")", string(source))
            }
            Self::JavaScript => {
                let mut out = String::from("/");
                let mut is_escaped = false;
                for next in source.chars() {
                    out.extend((next == '/' && !is_escaped).then_some('\\').into_iter().chain([next]));
                    is_escaped = next == '\\' && !is_escaped;
                }
                out + "/u"
            }
        }
    }
}

fn starts_with_set(text: &str) -> bool {
    text.strip_prefix('\\').is_some_and(|rest| rest.starts_with(['d', 'D', 'w', 'W', 's', 'S']))
}

/// A pattern for a format, and whether it agrees with Ajar on every string.
pub fn format_pattern(format: &str) -> Option<(String, bool)> {
    const DATE: &str = r"(?:\d{4}-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)|(?:\d\d(?:0[48]|[2468][048]|[13579][26])|(?:[02468][048]|[13579][26])00)-02-29)";
    const TIME: &str = r"(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:[Zz]|[+\-](?:[01]\d|2[0-3]):[0-5]\d)";
    const HOST: &str =
        r"[A-Za-z\d](?:[A-Za-z\d\-]{0,61}[A-Za-z\d])?(?:\.[A-Za-z\d](?:[A-Za-z\d\-]{0,61}[A-Za-z\d])?)*";
    const ATOM: &str = r"[\w!#$%&'*+/=?^`{|}~\-]+";
    const BYTE: &str = r"(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)";
    const URI: &str = r"(?:[\w.~:/?#\[\]@!$&'()*+,;=\-]|%[\dA-Fa-f]{2})*";
    let (parts, is_exact): (&[&str], _) = match format {
        "date" => (&[DATE], true),
        "time" => (&[TIME], false),
        "date-time" => (&[DATE, "[Tt]", TIME], false),
        "email" => (&[ATOM, r"(?:\.", ATOM, ")*@", HOST], false),
        "hostname" => (&[HOST], false),
        "ipv4" => (&[BYTE, r"(?:\.", BYTE, "){3}"], true),
        "uri" => (&[r"[A-Za-z][A-Za-z\d+.\-]*:", URI], false),
        "uri-reference" => (&[URI], false),
        "uuid" => (&[r"[\dA-Fa-f]{8}(?:-[\dA-Fa-f]{4}){3}-[\dA-Fa-f]{12}"], true),
        "json-pointer" => (&["(?:/(?:[^~/]|~[01])*)*"], true),
        _ => return None,
    };
    Some((format!("^{}$", parts.concat()), is_exact))
}
