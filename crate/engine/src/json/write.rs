//! Turns a tape, with its edits, back into compact JSON text. Numbers keep their spelling.

use super::{Kind, Node, NodeId, Tape, key_of};

/// `text` as a JSON string.
pub fn quote(text: &str) -> String {
    serde_json::to_string(text).expect("a string always serialises")
}

/// At most `limit` characters of `text`, with an ellipsis where it was cut.
pub fn abridge(text: &str, limit: usize) -> String {
    match (text.len() > limit).then(|| text.char_indices().nth(limit)).flatten() {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.to_owned(),
    }
}

impl Tape {
    pub fn to_json(&self, id: NodeId) -> String {
        let mut out = String::new();
        self.write(id, &mut out, usize::MAX);
        out
    }

    /// The start of a value's JSON, for a message.
    pub fn excerpt(&self, id: NodeId, limit: usize) -> String {
        let mut out = String::new();
        self.write(id, &mut out, limit * 4);
        abridge(&out, limit)
    }

    /// The JSON of a scalar, which need not be on the tape any more.
    pub fn scalar_json(&self, node: &Node) -> String {
        match node.kind {
            Kind::String => quote(self.text_of(node)),
            _ => self.text_of(node).to_owned(),
        }
    }

    /// Stops early once `out` is longer than `budget` bytes.
    fn write(&self, id: NodeId, out: &mut String, budget: usize) {
        let (open, close) = match self.kind(id) {
            Kind::Array => ('[', ']'),
            Kind::Object => ('{', '}'),
            _ => return out.push_str(&self.scalar_json(self.node(id))),
        };
        out.push(open);
        for (index, child) in self.children(id).enumerate() {
            if out.len() > budget {
                return;
            }
            if index > 0 {
                out.push(',');
            }
            if open == '{' {
                out.push_str(&quote(self.text(key_of(child))));
                out.push(':');
            }
            self.write(child, out, budget);
        }
        out.push(close);
    }
}
