//! A limit on taking an OpenAPI document's components one by one. Each costs as much as all that it refers to, so
//! where most refer to most, the whole costs the square of the document.

use ajar_engine::schema::Document;
use ajar_input::workspace::Workspace;

/// Each key and value of the text may be gone through this often before the limit is touched.
const FREE_PASSES: usize = 20;

/// Counts the keys and values that are gone through.
pub struct Effort {
    left: usize,
    /// The components that were not looked at, in order.
    pub skipped: Vec<String>,
}

impl Effort {
    pub fn new(limit: usize) -> Self {
        Self { left: limit, skipped: Vec::new() }
    }

    pub(super) fn allow_for(&mut self, text: &Workspace) {
        self.left = self.left.saturating_add(FREE_PASSES * text.size());
    }

    pub(super) fn spend(&mut self, passes: usize, document: &Document) {
        self.spend_on_nodes(passes * document.tape.node_count());
    }

    pub(super) fn spend_on_nodes(&mut self, nodes: usize) {
        self.left = self.left.saturating_sub(nodes);
    }

    /// Whether a schema is to be left out, which is then noted. Only components are: a list's tools share nothing.
    pub(super) fn skips(&mut self, text: &Workspace, tool: usize) -> bool {
        let skipped = text.text.tools.get(tool).filter(|tool| self.left == 0 && tool.entry.is_some());
        skipped.map(|tool| self.skipped.push(tool.name.clone().unwrap_or_default())).is_some()
    }
}
