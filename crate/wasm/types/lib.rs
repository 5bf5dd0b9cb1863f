//! Declares in TypeScript the data that the page and the modules exchange. The build runs it, and it is not shipped.
#![cfg(target_arch = "wasm32")]

use std::{any::TypeId, collections::BTreeMap};

use ajar_input::workspace::SchemaSource;
use ajar_jobs::{
    audit, close, complete, edit,
    export::{code, provider},
};
use ajar_session::{Excerpt, Inspection, PinChange, SkippedRecord, Summary, inventory, lesson, scenario};
use ts_rs::{Config, TS, TypeVisitor};
use wasm_bindgen::prelude::*;

/// Declares each type that a module's function takes or returns, and every type that those hold.
#[wasm_bindgen]
pub fn declarations() -> String {
    let mut all = Declarations { config: Config::new().with_large_int("number"), by_type: BTreeMap::new() };
    all.visit::<SchemaSource>();
    all.visit::<Summary>();
    all.visit::<PinChange>();
    all.visit::<Inspection>();
    all.visit::<Excerpt>();
    all.visit::<SkippedRecord>();
    all.visit::<inventory::Inventory>();
    all.visit::<complete::Completion>();
    all.visit::<scenario::Scenario>();
    all.visit::<scenario::OpenError>();
    all.visit::<lesson::Miss>();
    all.visit::<audit::Audit>();
    all.visit::<close::Closed>();
    all.visit::<edit::Refusal>();
    all.visit::<audit::Attempt>();
    all.visit::<provider::Acceptance>();
    all.visit::<provider::Converted>();
    all.visit::<provider::RuleSheet>();
    all.visit::<code::Code>();
    all.visit::<code::Language>();
    all.visit::<code::Runner>();
    let mut declarations: Vec<_> = all.by_type.into_values().collect();
    declarations.sort();
    declarations.concat()
}

struct Declarations {
    config: Config,
    by_type: BTreeMap<TypeId, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only a type with a derived declaration has a path. `String` and `Vec`, for example, have none.
        if T::output_path().is_some() && !self.by_type.contains_key(&TypeId::of::<T>()) {
            let declaration =
                format!("{}export {}\n\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            self.by_type.insert(TypeId::of::<T>(), declaration);
            T::visit_dependencies(self);
        }
    }
}
