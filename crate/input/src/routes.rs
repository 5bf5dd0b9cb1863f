//! Which of a text's schemas a payload is for.

use ajar_engine::{
    issues::distance,
    json::{Kind, NodeId, Tape, equal},
    report::{Hint, Problem},
};
use hashbrown::HashMap;

use crate::{reading::Wrapper, schemas::SchemaText};

/// What joins a server's name to a tool's in `mcp__notes__open_note`.
const MCP_JOINT: &str = "__";
/// No API takes a longer name for a tool.
const LONGEST_NAME: usize = 200;
/// Misspelt keys are looked for only in an object of up to this many keys.
const FEW_KEYS: usize = 8;

/// The tool that a call names.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Callee {
    pub name: String,
    pub namespace: Option<String>,
}

pub struct Routes {
    /// The tools that can be called, by name.
    by_name: HashMap<String, Vec<Listed>>,
    /// Those that are listed under their server's name too, by the part after it.
    by_short_name: HashMap<String, Vec<Listed>>,
    /// The schema that bare payloads are for.
    pub picked: usize,
    /// The user picked it, or there is no other tool that a payload could be for.
    pub is_settled: bool,
    /// The schema for the text of an answer, if one is meant for it.
    pub output: Option<usize>,
}

#[derive(Clone)]
struct Listed {
    tool: usize,
    /// Its name, after its namespace if it has one.
    full_name: String,
    /// Its namespace, or its server.
    owner: Option<String>,
}

impl Routes {
    pub fn new(text: &SchemaText, asked_for: Option<&str>) -> Self {
        let picked = text.pick(asked_for);
        let (mut by_name, mut by_short_name) =
            (HashMap::<_, Vec<Listed>>::new(), HashMap::<_, Vec<_>>::new());
        let are_tools = !matches!(text.how.wrapper, Some(Wrapper::OpenApi | Wrapper::Map));
        for (index, tool) in text.tools.iter().enumerate().filter(|(_, tool)| are_tools && !tool.is_output) {
            let Some(name) = &tool.name else { continue };
            let full_name = tool.namespace.as_ref().map_or(name.clone(), |space| format!("{space}.{name}"));
            let listed = Listed { tool: index, full_name, owner: tool.namespace.clone() };
            let namesakes = by_name.entry(name.clone()).or_default();
            let is_same = |other: &Listed| {
                other.owner == listed.owner
                    && equal(text.tape(), text.tools[other.tool].node, text.tape(), tool.node)
            };
            if namesakes.first().is_some_and(is_same) {
                continue;
            }
            if let Some((server, short)) = name.rsplit_once(MCP_JOINT) {
                let owner = Some(server.to_owned());
                by_short_name.entry(short.to_owned()).or_default().push(Listed { owner, ..listed.clone() });
            }
            namesakes.push(listed);
        }
        let output =
            text.tools.iter().position(|tool| tool.is_output).or(by_name.is_empty().then_some(picked));
        let is_asked_for =
            asked_for.is_some() && text.tools.get(picked).map(|tool| tool.name.as_deref()) == Some(asked_for);
        let is_settled = is_asked_for || by_name.is_empty() || text.tools.len() == 1;
        Self { by_name, by_short_name, picked, is_settled, output }
    }

    /// Whether calls have names to be routed by.
    pub fn has_tools(&self) -> bool {
        !self.by_name.is_empty()
    }

    /// Each tool that can be called.
    pub fn tools(&self) -> impl Iterator<Item = (usize, &str)> {
        self.by_name
            .iter()
            .flat_map(|(name, namesakes)| namesakes.iter().map(move |listed| (listed.tool, &**name)))
    }

    /// Whether a tool has exactly this name.
    pub fn lists(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    /// Whether a call by this name could be for one of the tools.
    pub fn knows(&self, name: &str) -> bool {
        self.namesakes(name).is_some()
    }

    /// The tool that a call is for, or else why there is none.
    pub fn route(&self, callee: &Callee) -> Result<usize, (Problem, Option<Hint>)> {
        if !self.has_tools() {
            return Ok(self.picked);
        }
        let name = || callee.name.clone();
        let (prefix, namesakes) = self.namesakes(&callee.name).unwrap_or_default();
        if let [only @ Listed { owner: None, .. }] = namesakes {
            return Ok(only.tool);
        }
        let is_under = |listed: &Listed, given: &str| {
            listed.owner.as_ref().is_some_and(|owner| is_same_owner(owner, given))
        };
        let in_namespace = |listed: &&Listed| {
            listed.owner.is_none() || callee.namespace.as_ref().is_none_or(|given| is_under(listed, given))
        };
        let mut fitting: Vec<_> = namesakes.iter().filter(in_namespace).collect();
        let given = callee.namespace.as_deref().unwrap_or(prefix);
        if fitting.iter().any(|listed| is_under(listed, given)) {
            fitting.retain(|listed| is_under(listed, given));
        }
        match fitting[..] {
            [only] => Ok(only.tool),
            [] => {
                let near =
                    self.by_name.keys().filter_map(|known| Some((distance(&callee.name, known)?, known)));
                let nearest =
                    near.min().map(|(_, known)| known).or(namesakes.first().map(|listed| &listed.full_name));
                Err((
                    Problem::UnknownTool { name: name() },
                    nearest.map(|name| Hint::DidYouMean { name: name.clone() }),
                ))
            }
            _ => {
                let tools = fitting.iter().map(|listed| listed.full_name.clone()).collect();
                Err((Problem::AmbiguousTool { name: name(), tools }, None))
            }
        }
    }

    /// The tools of a name, or else of its longest ending after a separator, with what comes before that separator.
    fn namesakes<'name>(&self, name: &'name str) -> Option<(&'name str, &[Listed])> {
        if let Some(listed) = self.by_name.get(name).or_else(|| self.by_short_name.get(name)) {
            return Some(("", listed));
        }
        // A lone underscore separates nothing in `bulk_delete`, but Gemini's command line writes `mcp_notes_open_note`.
        let has_lone_joints = name.starts_with("mcp_") && !name.contains(MCP_JOINT);
        let starts =
            name.char_indices().filter(|_| name.len() <= LONGEST_NAME).map(|(at, _)| name.split_at(at));
        starts
            .filter(|(prefix, _)| {
                prefix.ends_with(['.', '/', ':'])
                    || prefix.ends_with(MCP_JOINT)
                    || (has_lone_joints && prefix.ends_with('_'))
            })
            .find_map(|(prefix, rest)| {
                Some((prefix.trim_end_matches(['.', '/', ':', '_']), &self.by_name.get(rest)?[..]))
            })
    }
}

/// `notes` and `mcp__notes` are one server.
fn is_same_owner(first: &str, second: &str) -> bool {
    let bare = |owner: &'_ str| owner.strip_prefix("mcp_").unwrap_or(owner).trim_matches('_').to_owned();
    bare(first) == bare(second)
}

/// What reading the payloads needs to know of the schemas. Whoever compiles them answers.
pub trait Schemas {
    fn routes(&self) -> &Routes;

    /// Whether one of the keys that a schema declares at its top meets a test.
    fn any_top_key(&self, tool: usize, test: &dyn Fn(&str) -> bool) -> bool;

    /// Whether a schema declares this key at its top.
    fn declares(&self, tool: usize, key: &str) -> bool;

    /// Whether a whole payload for the picked schema could be an array.
    fn takes_arrays(&self) -> bool;

    /// Whether a value that names no tool may be judged by the picked schema.
    fn is_for_picked(&self, tape: &Tape, node: NodeId) -> bool {
        self.routes().is_settled || self.fits(self.routes().picked, tape, node)
    }

    /// The same as [`fits`](Self::fits), for a value that has at least one key to go by.
    fn fits_with_a_key(&self, tool: usize, tape: &Tape, node: NodeId) -> bool {
        tape.keys(node).next().is_some() && self.fits(tool, tape, node)
    }

    /// Whether a value is plainly a tool's arguments: an object, with at least half of its keys the tool's or nearly so.
    fn fits(&self, tool: usize, tape: &Tape, node: NodeId) -> bool {
        let count = tape.keys(node).count();
        let is_enough = |test: &dyn Fn(&str) -> bool| {
            2 * tape.members(node).filter(|member| test(member.name)).count() >= count
        };
        let is_declared = |key: &str| self.declares(tool, key);
        let is_near =
            |key: &str| is_declared(key) || self.any_top_key(tool, &|own| distance(key, own).is_some());
        tape.kind(node) == Kind::Object
            && (is_enough(&is_declared) || (count <= FEW_KEYS && is_enough(&is_near)))
    }
}
