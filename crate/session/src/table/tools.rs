//! The schemas in a schema text, each compiled when it is first needed, once for each way of reading it.

use std::cell::OnceCell;

use ajar_engine::{
    issues::distance,
    json::Kind,
    report::{Hint, SchemaError},
    schema::Schema,
};
use ajar_input::{
    reading::Wrapper,
    workspace::{SchemaSource, Workspace},
};
use ajar_jobs::{
    export::provider::{Profile, compile_copy},
    predict::Runtime,
};
use hashbrown::HashMap;

use super::copies::{CopyMaker, CopyRequest};

type Compiled = Result<Schema, Vec<SchemaError>>;

/// One tool's schema as Ajar reads it, and as each runtime does.
#[derive(Default)]
struct Readings {
    standard: OnceCell<Compiled>,
    by_runtime: [OnceCell<Box<Compiled>>; Runtime::COUNT],
}

pub struct Tools {
    pub workspace: Workspace,
    /// The one that plain payloads are for.
    pub picked: usize,
    /// The tools that calls are routed to. Of two with one name, the first.
    callable: HashMap<String, usize>,
    /// By tool.
    compiled: Vec<Readings>,
    /// For each provider that has a column, each tool's copy.
    copies: Vec<(Profile, Vec<OnceCell<Option<Schema>>>)>,
}

impl Tools {
    pub fn new(source: SchemaSource) -> Self {
        let workspace = Workspace::open(&source);
        let text = &workspace.text;
        let compiled = (0..text.tools.len().max(1)).map(|_| Default::default()).collect();
        let callable = text
            .tools
            .iter()
            .enumerate()
            .rev()
            .filter(|(_, tool)| !tool.is_output && text.how.wrapper != Some(Wrapper::OpenApi))
            .filter_map(|(index, tool)| Some((tool.name.clone()?, index)))
            .collect();
        Self { picked: workspace.picked(), workspace, callable, compiled, copies: Vec::new() }
    }

    pub fn count(&self) -> usize {
        self.compiled.len()
    }

    pub fn compiled(&self, tool: usize, runtime: Option<Runtime>) -> &Compiled {
        let Readings { standard, by_runtime } = &self.compiled[tool];
        match runtime {
            None => standard.get_or_init(|| self.workspace.compile(tool, None)),
            Some(runtime) => {
                by_runtime[runtime as usize].get_or_init(|| runtime.compile(&self.workspace, tool).into())
            }
        }
    }

    pub fn schema(&self, tool: usize) -> Option<&Schema> {
        self.compiled(tool, None).as_ref().ok()
    }

    /// Makes room for these providers' copies, and keeps those that are made.
    pub fn keep_copies(&mut self, profiles: Vec<&Profile>) {
        self.copies.retain(|known| profiles.contains(&&known.0));
        for profile in profiles {
            if self.copies.iter().all(|known| known.0 != *profile) {
                self.copies.push((profile.clone(), (0..self.count()).map(|_| OnceCell::new()).collect()));
            }
        }
    }

    pub fn copy(&self, tool: usize, profile: &Profile, make_copy: &CopyMaker) -> Option<&Schema> {
        let (_, copies) = self.copies.iter().find(|known| known.0 == *profile)?;
        copies[tool]
            .get_or_init(|| {
                let (schema, is_output) = (self.schema(tool)?, self.workspace.text.tools[tool].is_output);
                compile_copy(make_copy(CopyRequest { tool, schema, is_output, profile })?, profile.provider)
            })
            .as_ref()
    }

    pub fn name(&self, tool: usize) -> Option<&str> {
        self.workspace.text.tools.get(tool)?.name.as_deref()
    }

    /// Whether calls have names to be routed by.
    pub fn are_callable(&self) -> bool {
        !self.callable.is_empty()
    }

    /// The schema for a response's text, if one is meant for it.
    pub fn output(&self) -> Option<usize> {
        self.workspace
            .text
            .tools
            .iter()
            .position(|tool| tool.is_output)
            .or((!self.are_callable()).then_some(self.picked))
    }

    /// The tool that a call is for, or else a guess at what was meant.
    pub fn route(&self, name: &str) -> Result<usize, Option<Hint>> {
        if !self.are_callable() {
            return Ok(self.picked);
        }
        self.callable.get(name).copied().ok_or_else(|| {
            let nearest =
                self.callable.keys().filter_map(|known| Some((distance(name, known)?, known))).min();
            nearest.map(|(_, name)| Hint::DidYouMean { name: name.clone() })
        })
    }

    /// Whether a whole payload could be an array. A schema that lists keys is for objects, whether or not it says so.
    pub fn take_arrays(&self) -> bool {
        self.schema(self.picked).is_some_and(|schema| {
            let describes_items =
                || schema.possible(Schema::ROOT).into_iter().any(|id| schema.get(id).array.is_some());
            schema.get(Schema::ROOT).kinds.has(Kind::Array)
                && (describes_items()
                    || !schema.get(Schema::ROOT).kinds.has(Kind::String)
                    || schema.top_keys().next().is_none())
        })
    }
}
