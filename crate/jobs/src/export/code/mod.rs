//! A schema as code that enforces one column.
//!
//! Each language is a [`Target`]: what it can express, and its printer. Zod, Pydantic and TypeScript print the types of
//! [`ajar_analysis::model`]. Ajv and python-jsonschema run a schema, so [`portable`] rewrites the column as one.
//! `tests/code` runs it all on the real libraries.

mod adapt;
mod ajv;
mod export;
mod file;
mod losses;
pub mod names;
mod order;
mod portable;
mod printer;
mod pydantic;
mod python_jsonschema;
mod subject;
pub mod syntax;
mod target;
mod typescript;
mod zod;

use ajar_engine::report::{SchemaError, SchemaPlace, plain_data};
use ajar_input::workspace::{SchemaSource, Workspace};

use crate::column::Column;

pub use file::File;
pub use subject::Subject;
pub use target::Target;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Language {
    Zod,
    Pydantic,
    Typescript,
    Ajv,
    PythonJsonschema,
}

impl Language {
    pub const ALL: [Self; 5] =
        [Self::Zod, Self::Pydantic, Self::Typescript, Self::Ajv, Self::PythonJsonschema];

    pub fn target(self) -> &'static Target {
        match self {
            Self::Zod => &zod::TARGET,
            Self::Pydantic => &pydantic::TARGET,
            Self::Typescript => &typescript::TARGET,
            Self::Ajv => &ajv::TARGET,
            Self::PythonJsonschema => &python_jsonschema::TARGET,
        }
    }
}

plain_data! {
    #[derive(Copy, serde::Deserialize)]
    pub enum Runner { Vitest, Pytest }

    pub struct Code { pub text: String, pub file_name: String, pub losses: Vec<CodeLoss> }

    /// A reason why the code may give another verdict or value than the column does.
    pub struct CodeLoss {
        pub place: SchemaPlace,
        pub kind: CodeLossKind,
        /// No code for this target could do better, as when a static type cannot check a bound.
        pub inherent: bool,
    }

    /// Each is worded by `codeLoss.<kind>`.
    #[derive(Hash)]
    #[serde(tag = "kind")]
    pub enum CodeLossKind {
        LeftOpen,
        MixedBranches,
        Unchecked { keyword: &'static str },
        Unevaluated { keyword: &'static str },
        StaticType { keyword: &'static str },
        Pattern { pattern: String },
        Format { format: String },
        InexactNumber,
        SafeIntegers,
        WholeDecimal,
        NumberSpelling,
        ProtoKey,
        AttributeName,
        InheritedKey { key: String },
        Repair,
        Lifted,
        TypeAsked,
        TooIntricate,
        DeepRecursion,
        OtherLibrary { runtime: String },
        LibraryRefuses { keyword: String },
        Skipped { count: usize },
        NothingTested,
    }
}

/// Code that gives `column`'s verdicts for the picked tool. For a provider's column, it validates the answers.
pub fn generate(
    source: &SchemaSource,
    language: Language,
    column: &Column,
) -> Result<Code, Vec<SchemaError>> {
    let (workspace, target) = (Workspace::open(source), language.target());
    let column = column.for_validator(source);
    let mut file = File::new(target.syntax, true);
    let (_, losses) = Subject::new(&workspace, workspace.picked(), target, &column)?.write(&mut file);
    Ok(Code { text: file.finish(), file_name: target.file_name.to_owned(), losses })
}
