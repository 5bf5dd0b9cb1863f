//! ECMA-262 regular expressions.

use std::{
    hash::{Hash, Hasher},
    rc::Rc,
};

use regress::Regex;

#[derive(Clone, Debug)]
pub struct Pattern(Rc<(Regex, Box<str>)>);

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.source() == other.source()
    }
}

impl Eq for Pattern {}

impl Hash for Pattern {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.source().hash(hasher);
    }
}

impl Pattern {
    /// Compiles with the `u` flag, as the specification recommends.
    pub fn unicode(source: &str) -> Result<Self, String> {
        Regex::with_flags(source, "u")
            .map(|regex| Self(Rc::new((regex, source.into()))))
            .map_err(|error| error.text)
    }

    /// Also takes what ECMA-262 allows only without the `u` flag, such as `\_` and `[\w-.]`, which real schemas are
    /// full of. In that grammar `\p{L}`, `\A` and `\Z` would be plain letters, which no author means: they stay errors.
    pub fn new(source: &str) -> Result<Self, String> {
        Self::unicode(source).or_else(|error| {
            let mut characters = source.chars();
            while characters.any(|character| character == '\\') {
                if characters.next().is_some_and(|escaped| "pPAZzhQ".contains(escaped)) {
                    return Err(error);
                }
            }
            Regex::new(source).map(|regex| Self(Rc::new((regex, source.into())))).map_err(|_| error)
        })
    }

    #[inline]
    pub fn is_match(&self, text: &str) -> bool {
        self.0.0.find(text).is_some()
    }

    pub fn source(&self) -> &str {
        &self.0.1
    }

    /// False only if each starts with fixed text, and no string can start with both.
    pub fn may_overlap(&self, other: &Self) -> bool {
        self.fixed_start().chars().zip(other.fixed_start().chars()).all(|(a, b)| a == b)
    }

    fn fixed_start(&self) -> &str {
        let Some(rest) = self.source().strip_prefix('^').filter(|rest| !rest.contains('|')) else {
            return "";
        };
        let end = rest
            .find(|next: char| !next.is_ascii_alphanumeric() && !"-_/@:#".contains(next))
            .unwrap_or(rest.len());
        &rest[..end.saturating_sub(usize::from(rest[end..].starts_with(['?', '*', '{'])))]
    }
}
