//! Strings that match a pattern. `regex-syntax` reads the common part of ECMA-262, and the pattern itself has the last word.

use regex_syntax::{
    ParserBuilder,
    hir::{Class, Hir, HirKind},
};

use super::{MAX_LENGTH, Sampler};
use crate::schema::Pattern;

/// The characters to draw from a class, the most readable first.
const READABLE: &[u8] = b"abcxyzABCXYZ1234567890defghijklmnopqrstuvwDEFGHIJKLMNOPQRSTUVW_-./: ";

impl Sampler<'_> {
    /// A match of at least `shortest` characters, if one turns up.
    pub fn matching(&mut self, pattern: &Pattern, variant: usize, shortest: usize) -> Option<String> {
        let hir = ParserBuilder::new()
            .unicode(false)
            .utf8(false)
            .build()
            .parse(&common_syntax(pattern.source()))
            .ok()?;
        (variant..variant + 12).find_map(|variant| {
            let mut bytes = Vec::new();
            let mut spare = shortest.max(variant / 2 + 1).saturating_sub(hir.properties().minimum_len()?);
            self.spell(&hir, variant, &mut spare, &mut bytes);
            let text = String::from_utf8(bytes).ok()?;
            let padded = format!("{text:a<shortest$}");
            pattern.is_match(&padded).then_some(padded)
        })
    }

    /// `spare` is how many more characters than the fewest are wanted.
    fn spell(&mut self, hir: &Hir, variant: usize, spare: &mut usize, out: &mut Vec<u8>) {
        match hir.kind() {
            HirKind::Empty | HirKind::Look(_) => {}
            HirKind::Literal(literal) => out.extend(&literal.0),
            HirKind::Class(class) => {
                let Some(class) = (match class {
                    Class::Bytes(class) => Some(class.clone()),
                    Class::Unicode(class) => class.to_byte_class(),
                }) else {
                    return;
                };
                let has = |byte: &u8| class.iter().any(|range| (range.start()..=range.end()).contains(byte));
                let mut options: Vec<u8> = READABLE.iter().copied().filter(has).collect();
                options.extend(
                    (b'!'..=b'~')
                        .filter(|byte| (variant > 4 || options.is_empty()) && has(byte))
                        .collect::<Vec<_>>(),
                );
                out.extend(
                    self.pick(&options, variant).copied().or(class.iter().next().map(|range| range.start())),
                );
            }
            HirKind::Capture(group) => self.spell(&group.sub, variant, spare, out),
            HirKind::Concat(parts) => parts.iter().for_each(|part| self.spell(part, variant, spare, out)),
            HirKind::Alternation(options) => {
                if let Some(option) = self.pick(options, variant) {
                    self.spell(option, variant, spare, out);
                }
            }
            HirKind::Repetition(repeat) => {
                for count in 0..repeat.max.unwrap_or(u32::MAX).min(MAX_LENGTH as u32) {
                    if out.len() > MAX_LENGTH
                        || (count >= repeat.min && *spare == 0)
                        || repeat.sub.properties().maximum_len() == Some(0)
                    {
                        break;
                    }
                    if count >= repeat.min {
                        *spare =
                            spare.saturating_sub(repeat.sub.properties().minimum_len().unwrap_or(1).max(1));
                    }
                    self.spell(&repeat.sub, variant, spare, out);
                }
            }
        }
    }
}

/// Rewrites what `regex-syntax` would refuse into something near enough to guess from.
fn common_syntax(source: &str) -> String {
    const REWRITES: [(&str, &str); 6] = [
        // A look-around is left to the final check.
        (r"\(\?<?[=!]((?:\\.|\[(?:\\.|[^\]])*\]|\((?:\\.|[^()])*\)|[^()])*)\)", ""),
        (r"\\p\{(?:N|Nd|Number)\}", r"\d"),
        (r"\\p\{\w+(?:=\w+)?\}", r"\w"),
        (r"(\\[wds])-(?=[^\]])", r"$1\-"),
        (r"(\\u(?!00[0-7])\w{4}|[^\x00-\x7f])(?=[^\[]*\])", r"\x7e"),
        (r"\\([_<>])", "$1"),
    ];
    thread_local! {
        static COMPILED: Vec<regress::Regex> = REWRITES.iter().map(|rewrite| regress::Regex::new(rewrite.0).expect("a fixed pattern compiles")).collect();
    }
    COMPILED.with(|compiled| {
        compiled
            .iter()
            .zip(REWRITES)
            .fold(source.to_owned(), |text, (regex, (_, with))| regex.replace_all(&text, with))
    })
}
