//! ECMA-262 regular expressions.

use std::rc::Rc;

use regress::Regex;

#[derive(Clone, Debug)]
pub struct Pattern(Rc<Regex>);

impl Pattern {
    /// Compiles with the `u` flag, as the specification recommends.
    pub fn unicode(source: &str) -> Result<Self, String> {
        Regex::with_flags(source, "u").map(|regex| Self(Rc::new(regex))).map_err(|error| error.text)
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
            Regex::new(source).map(|regex| Self(Rc::new(regex))).map_err(|_| error)
        })
    }

    #[inline]
    pub fn is_match(&self, text: &str) -> bool {
        self.0.find(text).is_some()
    }
}
