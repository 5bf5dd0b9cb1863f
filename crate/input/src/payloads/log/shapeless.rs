//! What fits no shape. It is judged only if it is plainly a tool's arguments, and is skipped only if nothing in it
//! suggests a call. Anything between the two is unknown.

use ajar_engine::{
    fits,
    json::{Held, Kind, NodeId, Span, SyntaxCause, SyntaxError, Tape, abridge, key_of},
    report::{Hint, Problem},
};

use super::{
    Found, Search, Sighting,
    arguments::{self, SENT},
    fields::{Field, Fields},
    mentions::{self, named_tool, speaks_of_arguments, tells_of_a_result, tool_named},
    search::Place,
    stream::in_framing,
};
use crate::{
    payloads::{Content, Payload, Skip, Target, lines},
    routes::{Callee, Schemas},
};

/// A value in a run of payloads, which is for the picked schema.
pub fn bare_payload(tape: &Tape, node: NodeId, schemas: &dyn Schemas) -> Payload {
    match schemas.is_for_picked(tape, node) {
        true => Payload::of_value(tape, node, Target::Picked),
        false => unrouted(tape, node, owner(tape, node, schemas)),
    }
}

/// The first tool whose arguments a value plainly is.
fn owner<'a>(tape: &Tape, node: NodeId, schemas: &'a dyn Schemas) -> Option<&'a str> {
    let fitting = schemas.routes().tools().filter(|&(tool, _)| schemas.fits_with_a_key(tool, tape, node));
    fitting.min().map(|(_, name)| name)
}

fn unrouted(tape: &Tape, node: NodeId, owner: Option<&str>) -> Payload {
    let hint = owner.map(|name| Hint::ArgumentsOf { name: name.to_owned() });
    Payload::new(
        tape.node(node).span(),
        Target::Picked,
        Content::Nothing(Box::new(Problem::Unrouted), hint.map(Box::new)),
    )
}

/// A line of a log with no value in it. It may still be a call or an answer, printed in some other way.
pub fn in_text_line(text: &str, span: Span, schemas: &dyn Schemas) -> Found {
    let (line, routes) = (&text[span.bytes()], schemas.routes());
    if fits!(line, r"^(?::|(?:event|id|retry):|data: *\[DONE\])") {
        return Found { events: in_framing(line), ..Found::skipped(Skip::Protocol) };
    }
    let has_a_key = |schema| {
        line.split_once('{').is_some_and(|(_, inside)| {
            inside.contains("assistant") || schemas.any_top_key(schema, &|key| inside.contains(key))
        })
    };
    let problem = match named_tool(line, routes) {
        Some(_) if tells_of_a_result(line) => return Found::skipped(Skip::ToolResult),
        Some(name) if mentions::writes_a_call(line, name, schemas) => {
            Problem::UnknownShape { name: name.to_owned() }
        }
        _ if routes.output.is_some_and(has_a_key) => Problem::Unrouted,
        _ => return Found::skipped(Skip::Other),
    };
    let content = match line.find("{'").map(|at| span.start as usize + at + 1) {
        Some(quote) => Content::Unreadable(SyntaxError {
            span: Span::new(quote, quote + 1),
            cause: SyntaxCause::SingleQuotes,
        }),
        None => problem.into(),
    };
    Found::of(Payload::new(span, Target::Picked, content))
}

/// Where a record mentions a tool.
#[derive(Clone, Copy, PartialEq)]
enum Mention {
    OnItsLine,
    /// In its type, its event or its message.
    InItsWords,
    /// As a value in this object or list.
    HeldBy(NodeId),
}

impl Search<'_> {
    /// Decides what a record is in which no shape was found, given the text before and after it on its line.
    pub(super) fn shapeless(&mut self, node: NodeId, (prefix, suffix): (&str, &str)) {
        let (tape, routes, fields) = (&*self.tape, self.schemas.routes(), Fields::of(self.tape, node));
        let own_words = [Field::Type, Field::Event, Field::Message, Field::Text, Field::Name]
            .map(|field| fields.string(tape, field).unwrap_or_default());
        let on_its_line = format!("{prefix} {suffix}");
        let words = format!("{on_its_line} {}", own_words.join(" "));
        let mention = (named_tool(&on_its_line, routes).map(|name| (name, Mention::OnItsLine)))
            .or_else(|| Some((named_tool(&words, routes)?, Mention::InItsWords)))
            .or_else(|| {
                let (name, holder) = routes.has_tools().then(|| mentions::mention(tape, node, routes))??;
                Some((name, Mention::HeldBy(holder)))
            });
        let payload = match mention.map(|(name, mention)| (name.to_owned(), mention)) {
            Some((name, mention)) => self.named(&fields, name, mention, prefix, &words),
            None => self.unnamed(&fields, prefix),
        };
        payload.into_iter().for_each(|payload| self.add(payload, Sighting::default(), Place::default()));
    }

    /// The row, if any, of such a record that mentions a tool. `words` are those on its line and its own.
    fn named(
        &mut self,
        fields: &Fields,
        name: String,
        mention: Mention,
        prefix: &str,
        words: &str,
    ) -> Option<Payload> {
        let (tape, node, schemas) = (&*self.tape, fields.node, self.schemas);
        let (tool, is_on_its_line) = (tool_named(&name, schemas.routes()), mention == Mention::OnItsLine);
        let holder = if let Mention::HeldBy(holder) = mention { Some(holder) } else { None };
        let given =
            fields.first(&[Field::Arguments, Field::Input, Field::Parameters]).filter(|_| holder.is_none());
        let target = Target::Call(Callee { name: name.clone(), namespace: None });
        if is_on_its_line && speaks_of_arguments(prefix) {
            return Some(Payload::of_value(tape, node, target));
        }
        if given.is_none() && tells_of_a_result(words) {
            self.note(Skip::ToolResult);
            return None;
        }
        if is_on_its_line && tool.is_some_and(|tool| schemas.fits(tool, tape, node)) {
            return Some(Payload::of_value(tape, node, target));
        }
        if let Some(given) = given {
            return Some(arguments::read(self.tape, given, target, false));
        }
        let may_be_a_call = (is_on_its_line && !fields.has(Field::Stamp))
            || words.trim().is_empty()
            || (holder.is_none() && mentions::writes_a_call(words, &name, schemas))
            || mentions::has_room_for_arguments(tape, holder.unwrap_or(node), &name, schemas)
            || tool.is_some_and(|tool| mentions::holds_arguments(tape, node, tool, schemas));
        may_be_a_call.then(|| Payload::unjudged(tape.node(node).span(), Problem::UnknownShape { name }))
    }

    /// The row, if any, of such a record that mentions no tool.
    fn unnamed(&self, fields: &Fields, prefix: &str) -> Option<Payload> {
        let (tape, node, schemas, routes) = (&*self.tape, fields.node, self.schemas, self.schemas.routes());
        let has = |field| {
            fields.get(field).is_some_and(|value| !schemas.declares(routes.picked, tape.text(key_of(value))))
        };
        let (is_housekeeping, is_typed) = (has(Field::Stamp) || has(Field::Event), has(Field::Type));
        let is_bare = prefix.is_empty() && !is_housekeeping && !is_typed;
        let fits_picked = match routes.has_tools() {
            true => {
                schemas.fits(routes.picked, tape, node)
                    && (is_bare || (tape.keys(node).next().is_some() && !is_housekeeping && !is_typed))
            }
            false => {
                schemas.fits(routes.picked, tape, node)
                    || (tape.kind(node) == Kind::Array && schemas.takes_arrays())
            }
        };
        if fits_picked {
            return Some(Payload::of_value(tape, node, Target::Picked));
        }
        let owner = (!is_housekeeping).then(|| owner(tape, node, schemas)).flatten();
        let may_be_a_payload = match routes.has_tools() {
            true => {
                owner.is_some()
                    || (is_bare && routes.is_settled)
                    || fits!(&prefix.to_lowercase(), r"arguments\W*$")
            }
            false => {
                !(is_housekeeping || (is_typed && prefix.is_empty()))
                    || tape.members(node).any(|member| schemas.declares(routes.picked, member.name))
            }
        };
        may_be_a_payload.then(|| unrouted(tape, node, owner))
    }

    /// Accounts for what starts like JSON inside a string and is not, and says where it ends. It may be a call or an
    /// answer that the logger cut.
    pub(super) fn broken_in_string(&mut self, held: &mut Held, start: usize, place: Place) -> usize {
        let within = Span::new(start, lines::broken_end(held.text(), start).max(start + 1));
        let (broken, routes) = (&held.text()[within.bytes()], self.schemas.routes());
        let may_be_a_call = fits!(broken, r#""(?:arguments|args|input|tool_calls)\\*":"#)
            && (!routes.has_tools() || named_tool(broken, routes).is_some());
        let may_be_an_answer =
            routes.output.is_some() && fits!(broken, r#""(?:assistant|choices|candidates)\\*""#);
        let sent = (may_be_a_call || may_be_an_answer).then(|| abridge(broken, SENT));
        if sent.is_some()
            && let Err(error) = self.tape.push_held(held, within)
        {
            let payload = Payload::new(held.typed(within), Target::Picked, Content::Unreadable(error));
            self.add(Payload { sent, ..payload }, Sighting::default(), place);
        }
        within.end as usize
    }
}
