//! The payloads themselves, out of whatever wrapped them.

use ajar_engine::json::Tape;

use super::{Panel, Session};

impl Session {
    /// For each row that can be judged, the index of its tool and its payload as JSON.
    pub fn payloads_by_row(&self) -> Vec<Option<(usize, String)>> {
        let mut panel = Panel::new(self);
        let load = |&entry| Some((panel.load(entry).ok()?, panel.tape().to_json(Tape::ROOT)));
        self.table.rows.iter().map(load).collect()
    }
}
