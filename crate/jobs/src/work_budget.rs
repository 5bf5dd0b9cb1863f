//! A limit on taking an OpenAPI document's components one by one. Each costs as much as all that it refers to, so
//! where most refer to most, the whole costs the square of the document.

use ajar_engine::json::Tape;
use ajar_input::schemas::SchemaText;

/// Each key and value of the text may be gone through this often before the limit is touched.
const FREE_PASSES: usize = 20;

/// Counts the keys and values that are gone through.
pub struct WorkBudget {
    left: usize,
    /// The components that were not looked at, in order.
    pub skipped: Vec<String>,
}

impl WorkBudget {
    pub fn new(limit: usize) -> Self {
        Self { left: limit, skipped: Vec::new() }
    }

    pub(crate) fn allow_for(&mut self, text: &SchemaText) {
        self.left = self.left.saturating_add(FREE_PASSES * text.tape().node_count());
    }

    pub(crate) fn spend(&mut self, passes: usize, over: &Tape) {
        self.left = self.left.saturating_sub(passes * over.node_count());
    }

    /// Whether a schema is to be left out, which is then noted. Only components are: a list's tools share nothing.
    pub(crate) fn skips(&mut self, text: &SchemaText, tool: usize) -> bool {
        let skipped = text.tools.get(tool).filter(|tool| self.left == 0 && tool.is_component());
        self.skipped.extend(skipped.map(|tool| tool.name.clone().unwrap_or_default()));
        skipped.is_some()
    }
}
