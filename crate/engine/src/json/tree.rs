//! JSON that Ajar writes: generated payloads, and additions to a schema.

use super::{Kind, NodeId, Tape, Value, quote, value_of};

/// The longest array or object that [`Tree::pretty`] keeps on one line.
const LINE: usize = 44;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Tree {
    /// A scalar, as JSON text.
    Scalar(String),
    Array(Vec<Tree>),
    Object(Vec<(String, Tree)>),
}

impl From<Value<'_>> for Tree {
    fn from(value: Value) -> Self {
        Self::copy(value.tape, value.node)
    }
}

impl Tree {
    pub const EMPTY: Self = Self::Object(Vec::new());

    pub fn scalar(json: impl ToString) -> Self {
        Self::Scalar(json.to_string())
    }

    pub fn string(text: &str) -> Self {
        Self::Scalar(quote(text))
    }

    /// An object of one member.
    pub fn pair(name: &str, value: Self) -> Self {
        Self::Object(vec![(name.to_owned(), value)])
    }

    pub fn copy(tape: &Tape, id: NodeId) -> Self {
        match tape.kind(id) {
            Kind::Array => Self::Array(tape.items(id).map(|item| Self::copy(tape, item)).collect()),
            Kind::Object => Self::Object(
                tape.keys(id)
                    .map(|key| (tape.text(key).to_owned(), Self::copy(tape, value_of(key))))
                    .collect(),
            ),
            _ => Self::Scalar(tape.to_json(id)),
        }
    }

    /// The text of a string, without quotes or escapes.
    pub fn text(&self) -> Option<String> {
        let Self::Scalar(json) = self else { return None };
        serde_json::from_str(json).ok()
    }

    pub fn get(&self, name: &str) -> Option<&Self> {
        let Self::Object(members) = self else { return None };
        members.iter().find(|member| member.0 == name).map(|member| &member.1)
    }

    /// On one line, with `space` after each colon and comma.
    pub fn inline(&self, space: &str) -> String {
        let (open, close) = self.brackets();
        let parts: Vec<_> = self.entries(space).map(|(label, value)| label + &value.inline(space)).collect();
        format!("{open}{}{close}", parts.join(&format!(",{space}")))
    }

    /// Indented by two spaces. What holds only scalars stays on one line if it is short.
    pub fn pretty(&self) -> String {
        let mut out = String::new();
        self.write_indented("\n", &mut out);
        out
    }

    fn write_indented(&self, line_break: &str, out: &mut String) {
        let is_flat = self.entries("").all(|(_, child)| {
            !matches!(child, Self::Object(_))
                && child.entries("").all(|(_, inner)| matches!(inner, Self::Scalar(_)))
        });
        if let Some(line) = is_flat
            .then(|| self.inline(" "))
            .filter(|line| line.len() <= LINE || matches!(self, Self::Scalar(_)))
        {
            return out.push_str(&line);
        }
        let ((open, close), inner) = (self.brackets(), format!("{line_break}  "));
        for (index, (label, child)) in self.entries(" ").enumerate() {
            out.extend([if index == 0 { open } else { "," }, &inner, &label]);
            child.write_indented(&inner, out);
        }
        out.extend([line_break, close]);
    }

    /// What stands before and after the children. A scalar is all opening.
    pub fn brackets(&self) -> (&str, &str) {
        match self {
            Self::Scalar(json) => (json, ""),
            Self::Array(_) => ("[", "]"),
            Self::Object(_) => ("{", "}"),
        }
    }

    /// Each child, after its key and colon if it has them.
    pub fn entries(&self, space: &str) -> impl Iterator<Item = (String, &Self)> {
        let (items, members) = match self {
            Self::Scalar(_) => (&[][..], &[][..]),
            Self::Array(items) => (items.as_slice(), &[][..]),
            Self::Object(members) => (&[][..], members.as_slice()),
        };
        let labelled = members.iter().map(move |(name, value)| (format!("{}:{space}", quote(name)), value));
        items.iter().map(|item| (String::new(), item)).chain(labelled)
    }
}
