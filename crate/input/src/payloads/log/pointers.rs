//! Calls of a shape that only the user knows, who gives JSON Pointers to their names and arguments.

use ajar_engine::{
    json::{Kind, NodeId, Tape, pointer_steps},
    report::Problem,
};

use super::{Search, Sighting, arguments, search::Place};
use crate::{
    payloads::{Payload, Target},
    reading::Reading,
    routes::Callee,
};

/// The step that stands for every item of a list.
const EVERY: &str = "*";

impl Search<'_> {
    /// Adds the calls that the pointers lead to, and says whether there are any.
    pub(super) fn follow_pointers(&mut self, record: NodeId, reading: &Reading) -> bool {
        let Some(arguments_at) = &reading.arguments_at else { return false };
        let to_arguments: Vec<_> = pointer_steps(arguments_at).collect();
        let to_name: Option<Vec<_>> =
            reading.name_at.as_deref().map(|pointer| pointer_steps(pointer).collect());
        // Up to their last `*` the pointers go together, so that each name is paired with its own arguments.
        let shared = to_arguments.iter().rposition(|step| step == EVERY).map_or(0, |last| last + 1);
        for call in follow(self.tape, record, &to_arguments[..shared]) {
            let given = follow(self.tape, call, &to_arguments[shared..]).first().copied();
            let name = to_name.as_ref().map(|steps| match steps.strip_prefix(&to_arguments[..shared]) {
                Some(rest) => follow(self.tape, call, rest),
                None => follow(self.tape, record, steps),
            });
            let name = name.map(|found| self.tape.string(*found.first()?).map(str::to_owned));
            let span = self.tape.node(call).span();
            let payload = match (name, given) {
                (None, Some(given)) => arguments::read(self.tape, given, Target::Picked, false),
                (Some(Some(name)), Some(given)) => {
                    arguments::read(self.tape, given, Target::Call(Callee { name, namespace: None }), false)
                }
                (Some(Some(name)), None) if shared > 0 => {
                    Payload::unjudged(span, Problem::UnrecordedArguments { name })
                }
                (_, Some(_)) => Payload::unjudged(span, Problem::Unrouted),
                (_, None) => continue,
            };
            self.add(payload, Sighting::default(), Place::default());
        }
        !self.found.payloads.is_empty()
    }
}

/// The values that steps lead to. A string on the way is read as JSON.
fn follow(tape: &mut Tape, from: NodeId, steps: &[String]) -> Vec<NodeId> {
    steps.iter().fold(vec![from], |parents, step| {
        let mut children = Vec::new();
        for parent in parents {
            let parent = arguments::parsed(tape, parent);
            match step == EVERY && tape.kind(parent) == Kind::Array {
                true => children.extend(tape.items(parent)),
                false => {
                    children.extend(tape.child(parent, step).filter(|&child| tape.kind(child) != Kind::Null))
                }
            }
        }
        children
    })
}
