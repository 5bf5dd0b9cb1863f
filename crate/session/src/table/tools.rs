//! The schemas in a schema text, each compiled when it is first needed, once for each way of reading it.

use std::cell::OnceCell;

use ajar_engine::{
    json::Kind,
    report::SchemaError,
    schema::{Schema, SchemaId},
};
use ajar_input::{
    routes::{Routes, Schemas},
    workspace::{SchemaSource, Workspace},
};
use ajar_jobs::{
    export::provider::{Profile, compile_copy},
    predict::Runtime,
};

use super::copies::{CopyMaker, CopyRequest};

type Compiled = Result<Schema, Vec<SchemaError>>;

/// One tool's schema as Ajar reads it, and as each runtime does.
#[derive(Default)]
struct Readings {
    standard: OnceCell<Compiled>,
    /// The subschemas of `standard` that may apply to a whole payload.
    at_the_top: OnceCell<Vec<SchemaId>>,
    by_runtime: [OnceCell<Box<Compiled>>; Runtime::COUNT],
}

pub struct Tools {
    pub workspace: Workspace,
    /// The one that plain payloads are for.
    pub picked: usize,
    routes: Routes,
    takes_arrays: OnceCell<bool>,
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
        let routes = Routes::new(text, source.tool.as_deref());
        Self {
            picked: routes.picked,
            workspace,
            routes,
            takes_arrays: OnceCell::new(),
            compiled,
            copies: Vec::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.compiled.len()
    }

    pub fn compiled(&self, tool: usize, runtime: Option<Runtime>) -> &Compiled {
        let Readings { standard, by_runtime, .. } = &self.compiled[tool];
        match runtime {
            None => standard.get_or_init(|| match &self.workspace.text.lookalike {
                Some(error) => Err(vec![error.clone()]),
                None => self.workspace.compile(tool, None),
            }),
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

    /// A tool's schema, and those of its subschemas that may apply to a whole payload.
    fn top(&self, tool: usize) -> Option<(&Schema, &[SchemaId])> {
        let schema = self.schema(tool)?;
        Some((schema, self.compiled[tool].at_the_top.get_or_init(|| schema.possible(Schema::ROOT))))
    }
}

impl Schemas for Tools {
    fn routes(&self) -> &Routes {
        &self.routes
    }

    fn any_top_key(&self, tool: usize, test: &dyn Fn(&str) -> bool) -> bool {
        self.top(tool)
            .is_some_and(|(schema, top)| schema.properties(top.iter().copied()).any(|key| test(&key.name)))
    }

    fn declares(&self, tool: usize, key: &str) -> bool {
        self.top(tool).is_some_and(|(schema, top)| {
            top.iter()
                .filter_map(|&id| schema.get(id).object.as_ref())
                .any(|rules| rules.named(key).is_some())
        })
    }

    /// A schema that lists keys is for objects, whether or not it says so.
    fn takes_arrays(&self) -> bool {
        *self.takes_arrays.get_or_init(|| {
            self.top(self.picked).is_some_and(|(schema, top)| {
                let kinds = schema.get(Schema::ROOT).kinds;
                let describes_items = || top.iter().any(|&id| schema.get(id).array.is_some());
                kinds.has(Kind::Array)
                    && (describes_items() || !kinds.has(Kind::String) || schema.top_keys().next().is_none())
            })
        })
    }
}
