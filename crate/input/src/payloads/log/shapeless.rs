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
    search::Place,
};
use crate::{
    payloads::{Content, Payload, Skip, Target, lines},
    routes::{Callee, Routes, Schemas},
};

/// Only this much of a text is looked at for the name of a tool.
const LOOKED_AT: usize = 2000;

/// A value in a run of payloads, which is for the picked schema.
pub fn bare_payload(tape: &Tape, node: NodeId, schemas: &dyn Schemas) -> Payload {
    match schemas.is_for_picked(tape, node) {
        true => Payload::of_value(tape, node, Target::Picked),
        false => unrouted(tape, node, owner(tape, node, schemas)),
    }
}

/// The first tool whose arguments a value plainly is.
fn owner<'a>(tape: &Tape, node: NodeId, schemas: &'a dyn Schemas) -> Option<&'a str> {
    let fitting = schemas.routes().tools().filter(|&(tool, _)| schemas.fits(tool, tape, node));
    fitting.min().map(|(_, name)| name).filter(|_| tape.keys(node).next().is_some())
}

fn unrouted(tape: &Tape, node: NodeId, owner: Option<&str>) -> Payload {
    let hint = owner.map(|name| Hint::ArgumentsOf { name: name.to_owned() });
    Payload::new(tape.node(node).span(), Target::Picked, Content::Nothing(Problem::Unrouted, hint))
}

/// A line of a log with no value in it. It may still be a call, printed in some other way.
pub fn in_text_line(text: &str, span: Span, routes: &Routes) -> Found {
    let line = &text[span.bytes()];
    if fits!(line, r"^(?::|(?:event|id|retry):|data: *\[DONE\])") {
        return Found { events: super::stream::in_framing(line), ..Found::skipped(Skip::Protocol) };
    }
    let is_called = |name: &&str| {
        line.contains('{')
            || fits!(line, r"\w\(\w*[=\)]|\b(?:arg|param|input)\w*[=:]")
            || line.contains(&format!("{name}("))
    };
    let Some(name) = named_tool(line, routes).filter(is_called).filter(|_| !tells_of_a_result(line)) else {
        return Found::skipped(Skip::Other);
    };
    let content = match line.find("{'").map(|at| span.start as usize + at + 1) {
        Some(quote) => Content::Unreadable(SyntaxError {
            span: Span::new(quote, quote + 1),
            cause: SyntaxCause::SingleQuotes,
        }),
        None => Content::Nothing(Problem::UnknownShape { name: name.to_owned() }, None),
    };
    Found::of(Payload::new(span, Target::Picked, content))
}

/// The first word of a text that is the name of a tool.
fn named_tool<'text>(text: &'text str, routes: &Routes) -> Option<&'text str> {
    let start = &text[..(0..=LOOKED_AT.min(text.len())).rfind(|&end| text.is_char_boundary(end))?];
    let words = start.split(|next: char| !next.is_alphanumeric() && !"_-.".contains(next));
    routes
        .has_tools()
        .then(|| words.map(|word| word.trim_matches(['.', '-'])).find(|word| routes.knows(word)))?
}

/// Whether the words before any brace say that a tool has answered.
fn tells_of_a_result(words: &str) -> bool {
    let words = abridge(words.split('{').next().unwrap_or_default(), LOOKED_AT).to_lowercase();
    fits!(
        &words,
        r"(?:^|[^a-z])(?:results?|return(?:s|ed)?|respon(?:se|ded)|output|done|finished|completed)(?:[^a-z]|$)"
    ) && !fits!(&words, r"(?:^|[^a-z])(?:args|arguments|input|param[a-z]*)(?:[^a-z]|$)")
}

impl Search<'_> {
    /// Decides what a record is in which no shape was found. `prefix` is the text before it on its line.
    pub(super) fn shapeless(&mut self, node: NodeId, prefix: &str) {
        let (tape, schemas, routes) = (&*self.tape, self.schemas, self.schemas.routes());
        let fields = Fields::of(tape, node);
        let said = [Field::Type, Field::Event, Field::Message, Field::Name]
            .map(|field| fields.string(tape, field).unwrap_or_default());
        let words = format!("{prefix} {}", said.join(" "));
        let is_own = |field| {
            fields.get(field).is_some_and(|value| schemas.declares(routes.picked, tape.text(key_of(value))))
        };
        let is_housekeeping = [Field::Stamp, Field::Type, Field::Event]
            .into_iter()
            .any(|field| fields.has(field) && !is_own(field));
        let is_empty = tape.kind(node) == Kind::Object && tape.keys(node).next().is_none();
        let given = fields.first(&[Field::Arguments, Field::Input, Field::Parameters]);
        let payload = if let Some(name) = named_tool(&words, routes) {
            let callee = Callee { name: name.to_owned(), namespace: None };
            let is_arguments = routes
                .route(&callee)
                .is_ok_and(|tool| named_tool(prefix, routes).is_some() && schemas.fits(tool, tape, node));
            match given {
                _ if given.is_none() && tells_of_a_result(&words) => return self.note(Skip::ToolResult),
                _ if is_arguments => Payload::of_value(tape, node, Target::Call(callee)),
                Some(given) => arguments::read(self.tape, given, Target::Call(callee), false),
                None if is_housekeeping && !may_hold_arguments(tape, &fields, &words) => return,
                None => {
                    Payload::unjudged(tape.node(node).span(), Problem::UnknownShape { name: callee.name })
                }
            }
        } else if let Some((name, holder)) = mention(tape, node, routes) {
            if tells_of_a_result(&words) && given.is_none() {
                return self.note(Skip::ToolResult);
            }
            if holder == node && !words.trim().is_empty() && !may_hold_arguments(tape, &fields, &words) {
                return;
            }
            Payload::unjudged(tape.node(node).span(), Problem::UnknownShape { name: name.to_owned() })
        } else if (is_empty && !prefix.is_empty()) || (is_housekeeping && routes.has_tools()) {
            return;
        } else if schemas.fits(routes.picked, tape, node)
            || (tape.kind(node) == Kind::Array && schemas.takes_arrays())
        {
            Payload::of_value(tape, node, Target::Picked)
        } else {
            let shares_a_key = routes.is_settled
                && tape.members(node).any(|member| schemas.declares(routes.picked, member.name));
            match owner(tape, node, schemas) {
                None if !shares_a_key && (is_housekeeping || routes.has_tools()) => return,
                owner => unrouted(tape, node, owner),
            }
        };
        self.add(payload, Sighting::default(), Place::default());
    }

    /// Accounts for what starts like JSON inside a string and is not, and says where it ends. If it names a tool, it
    /// may be a call that the logger cut.
    pub(super) fn broken_in_string(&mut self, held: &mut Held, start: usize, place: Place) -> usize {
        let within = Span::new(start, lines::broken_end(held.text(), start).max(start + 1));
        let broken = &held.text()[within.bytes()];
        let may_be_a_call = fits!(broken, r#""(?:arguments|args|input|tool_calls)\\*":"#)
            && (!self.schemas.routes().has_tools() || named_tool(broken, self.schemas.routes()).is_some());
        let sent = may_be_a_call.then(|| abridge(broken, SENT));
        if may_be_a_call && let Err(error) = self.tape.push_held(held, within) {
            let payload = Payload::new(held.typed(within), Target::Picked, Content::Unreadable(error));
            self.add(Payload { sent, ..payload }, Sighting::default(), place);
        }
        within.end as usize
    }
}

/// Whether a line that mentions a tool has a value that could be arguments, or words that tell of a call.
fn may_hold_arguments(tape: &Tape, fields: &Fields, words: &str) -> bool {
    let is_structured =
        |value| tape.kind(value) == Kind::Object || tape.string(value).is_some_and(|text| text.contains('{'));
    tape.children(fields.node).any(is_structured)
        || fits!(&words.to_lowercase(), "call|invo[kc]|execut|dispatch|request")
}

/// A tool's name as a member's value, as the key of an object, or as the item before one. It comes with what holds it.
fn mention<'tape>(tape: &'tape Tape, node: NodeId, routes: &Routes) -> Option<(&'tape str, NodeId)> {
    if !routes.has_tools() {
        return None;
    }
    let is_object = |value| tape.kind(value) == Kind::Object;
    let in_members = tape
        .members(node)
        .filter_map(|member| tape.string(member.value).or(is_object(member.value).then_some(member.name)));
    let pairs = tape.items(node).zip(tape.items(node).skip(1));
    let in_items = pairs.filter_map(|(item, next)| tape.string(item).filter(|_| is_object(next)));
    let here = in_members.chain(in_items).find(|name| routes.knows(name)).map(|name| (name, node));
    here.or_else(|| tape.children(node).find_map(|child| mention(tape, child, routes)))
}
