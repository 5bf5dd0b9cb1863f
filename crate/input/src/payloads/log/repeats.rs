//! Calls that a later record repeats. As a rule each record stands alone, since ids such as `call_0` come again and
//! again. There are two exceptions: a result may quote its call, and a trace or a list is one whole.

use ajar_engine::json::Tape;
use hashbrown::HashMap;

use super::{Found, Sighting, Whole};
use crate::payloads::Payload;

/// The most calls that are remembered. When there are more, all are forgotten.
const REMEMBERED: usize = 4096;

#[derive(Default)]
pub struct Repeats {
    /// By their arguments as JSON.
    earlier: HashMap<String, Vec<Earlier>>,
    count: usize,
}

struct Earlier {
    name: String,
    id: Option<String>,
    path: u32,
    whole: Option<Whole>,
    /// A record with no id has been taken for it, as a tracer's span for running the tool is.
    has_run: bool,
}

impl Repeats {
    /// Whether a payload of a record is a call that an earlier record made. If not, it may be remembered.
    pub fn is_repeat(&mut self, payload: &Payload, sighting: &Sighting, record: &Found, tape: &Tape) -> bool {
        let (Some(callee), Some(value)) = (payload.callee(), payload.value()) else { return false };
        let (id, whole) = (&sighting.call_id, &record.whole);
        if whole.is_none() && (id.is_none() || !(sighting.is_an_event || sighting.is_quoted)) {
            return false;
        }
        if self.count == REMEMBERED {
            *self = Self::default();
        }
        let alike = self.earlier.entry(tape.to_json(value)).or_default();
        // Only the latest few are looked at, so that many equal calls take linear time.
        for earlier in alike.iter_mut().rev().take(8) {
            // Equal keys lead to two calls that were each made, and different ones to a call and its copy.
            let is_a_copy = whole.is_some()
                && earlier.whole == *whole
                && earlier.path != sighting.path
                && earlier.name == callee.name;
            match id {
                Some(_) if earlier.id == *id && (is_a_copy || sighting.is_quoted) => return true,
                None if is_a_copy && earlier.id.is_some() && !earlier.has_run => {
                    earlier.has_run = true;
                    return true;
                }
                _ => {}
            }
        }
        self.count += 1;
        let id = id.clone().filter(|_| !sighting.is_quoted);
        alike.push(Earlier {
            name: callee.name.clone(),
            id,
            path: sighting.path,
            whole: whole.clone(),
            has_run: false,
        });
        false
    }
}
