//! What real libraries make of a schema and a payload. `tests/runtimes` holds it all against the libraries themselves.
//!
//! Each library is one file of data, which says how it reads a schema and which
//! [`Behaviour`](ajar_engine::schema::behaviour::Behaviour) it has at each subschema. The evaluator does the rest, and
//! knows none of them by name.

mod ajv;
mod fitness;
mod javascript;
mod library;
mod model;
mod pydantic;
mod python;
mod python_jsonschema;
mod surprise;
mod zod;

use ajar_engine::{report::SchemaError, schema::Schema};
use ajar_input::workspace::Workspace;
use serde::{Deserialize, Serialize};

pub use fitness::{RuntimeNotes, notes};
pub(crate) use javascript::INHERITED_NAMES;
pub use library::{ExtraKeys, Library, RuntimeOptions};
pub use surprise::Surprise;

/// What a runtime column stands for: a library with some options.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Runtime {
    Ajv,
    AjvCoerce,
    AjvStrip,
    Zod,
    ZodStrict,
    ZodCoerce,
    Pydantic,
    PydanticForbid,
    PydanticStrict,
    PythonJsonschema,
}

impl Runtime {
    pub const COUNT: usize = 10;

    pub fn named(name: &str) -> Option<Self> {
        Self::deserialize(serde::de::value::StrDeserializer::<serde::de::value::Error>::new(name)).ok()
    }

    pub fn options(self) -> RuntimeOptions {
        let (library, extra_keys, converts) = match self {
            Self::Ajv => (&ajv::LIBRARY, ExtraKeys::Pass, false),
            Self::AjvCoerce => (&ajv::LIBRARY, ExtraKeys::Pass, true),
            Self::AjvStrip => (&ajv::LIBRARY, ExtraKeys::Drop, false),
            Self::Zod => (&zod::LIBRARY, ExtraKeys::Drop, false),
            Self::ZodStrict => (&zod::LIBRARY, ExtraKeys::Reject, false),
            Self::ZodCoerce => (&zod::LIBRARY, ExtraKeys::Drop, true),
            Self::Pydantic => (&pydantic::LIBRARY, ExtraKeys::Drop, true),
            Self::PydanticForbid => (&pydantic::LIBRARY, ExtraKeys::Reject, true),
            Self::PydanticStrict => (&pydantic::LIBRARY, ExtraKeys::Drop, false),
            Self::PythonJsonschema => (&python_jsonschema::LIBRARY, ExtraKeys::Pass, false),
        };
        RuntimeOptions { library, extra_keys, converts }
    }

    /// Compiles a tool's schema as the library reads it, with the library's behaviour on each subschema.
    pub fn compile(self, workspace: &Workspace, tool: usize) -> Result<Schema, Vec<SchemaError>> {
        let options = self.options();
        let schema = workspace.compile(tool, options.library.dialect)?;
        Ok((options.library.add_behaviour)(schema, options))
    }
}
