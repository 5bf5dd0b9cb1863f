//! A schema as code that enforces one column, and pins as a test file.
//!
//! Ajv and python-jsonschema run a schema, so [`portable`] rewrites the column as one. Zod, Pydantic and TypeScript
//! print the types that [`model`] builds. `tests/code` runs it all on the real libraries.

pub mod file;
mod job;
mod model;
mod pattern;
mod portable;
mod printer;
mod pydantic;
pub mod survey;
mod typescript;
mod validators;
mod zod;

use ajar_analysis::graph::Graph;
use ajar_engine::{
    mode::{Keys, Mode, Types},
    report::{Problem, SchemaError, SchemaPlace, plain_data},
    schema::Schema,
};
use ajar_input::workspace::{SchemaSource, Workspace};

use super::provider;
use crate::{column::Column, predict::Runtime};
use file::File;
use job::Job;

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

    pub fn is_python(self) -> bool {
        matches!(self, Self::Pydantic | Self::PythonJsonschema)
    }

    /// The language in which a runtime's column can be written exactly.
    pub fn of(runtime: Runtime) -> Self {
        match runtime.options().library.name {
            "ajv" => Self::Ajv,
            "zod" => Self::Zod,
            "pydantic" => Self::Pydantic,
            _ => Self::PythonJsonschema,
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
    let (workspace, column) = (Workspace::open(source), provider::validator_for(source, column.clone()));
    let subject = Subject::new(&workspace, workspace.picked(), language, &column)?;
    let mut file = File::new(language.is_python(), "export ");
    let (_, losses) = subject.write(&mut file);
    let file_name = match language {
        Language::Zod => "schema.ts",
        Language::Pydantic => "models.py",
        Language::Typescript => "types.ts",
        Language::Ajv => "validate.ts",
        Language::PythonJsonschema => "validate.py",
    };
    Ok(Code { text: file.finish(), file_name: file_name.to_owned(), losses })
}

/// One tool's schema, and how it is to be written.
pub struct Subject {
    pub schema: Schema,
    pub tool: String,
    language: Language,
    mode: Mode,
    runtime: Option<Runtime>,
    /// Why the code as a whole is not the column.
    caveat: Option<CodeLossKind>,
}

impl Subject {
    pub fn new(
        workspace: &Workspace,
        tool: usize,
        language: Language,
        column: &Column,
    ) -> Result<Self, Vec<SchemaError>> {
        let schema = workspace.compile(tool, None)?;
        let (name, mode) =
            (workspace.text.tools[tool].name.clone(), Mode::new(Keys::AsWritten, Types::Strict));
        let mut subject =
            Self { schema, tool: name.unwrap_or_default(), language, mode, runtime: None, caveat: None };
        match column {
            Column::Mode(mode) => subject.mode = *mode,
            Column::Provider(profile) => {
                subject.schema =
                    provider::copy_text(&subject.schema, profile, workspace.text.tools[tool].is_output)
                        .and_then(|text| provider::compile_copy(text, profile.provider))
                        .ok_or(Vec::new())?;
                subject.mode.assert_format = profile.provider != provider::Provider::Generic;
            }
            Column::Runtime { runtime: name } => match Runtime::named(name) {
                Some(runtime) if Language::of(runtime) == language => {
                    let as_read = runtime.compile(&workspace, tool)?;
                    if let Some(Problem::LibraryRefuses { keyword }) =
                        crate::predict::notes(runtime, &as_read, &subject.schema).obstacle
                    {
                        subject.caveat = Some(CodeLossKind::LibraryRefuses { keyword });
                    }
                    (subject.schema, subject.runtime) = (as_read, Some(runtime));
                }
                other => {
                    subject.mode = nearest_mode(other);
                    subject.caveat = Some(CodeLossKind::OtherLibrary { runtime: name.clone() });
                }
            },
        }
        Ok(subject)
    }

    /// Adds the code to a file. Returns the way into it, which is a name but for Ajv, and the losses.
    pub fn write(&self, file: &mut File) -> (String, Vec<CodeLoss>) {
        let (graph, is_static) = (Graph::new(&self.schema), self.language == Language::Typescript);
        let mut mode = self.mode;
        // A type describes the value that is delivered.
        if is_static && mode.types != Types::Unchecked {
            mode.types = Types::Strict;
        }
        let mut job = Job::new(&self.schema, &self.tool, self.language, mode, self.runtime);
        match self.caveat.clone() {
            Some(caveat) if is_static => job.note(Schema::ROOT, "", caveat),
            Some(caveat) => job.lose(Schema::ROOT, "", caveat),
            None => {}
        }
        survey::survey(&mut job);
        let entry = match self.language {
            Language::Ajv => validators::ajv(&mut job, file),
            Language::PythonJsonschema => validators::python_jsonschema(&mut job, file),
            _ => {
                let types = model::build(&mut job, &graph);
                let order = model::Order::new(&types, file);
                let keeps_integers =
                    types.iter().any(|ty| ty.refuses_decimals) && types.iter().any(|ty| !ty.rules.is_empty());
                let mut printer = printer::Printer {
                    job: &mut job,
                    file,
                    types: &types,
                    order: &order,
                    texts: Vec::new(),
                    keeps_integers,
                };
                match self.language {
                    Language::Zod => printer.zod(),
                    Language::Pydantic => printer.pydantic(),
                    _ => printer.typescript(),
                }
                order.names[0].clone()
            }
        };
        (entry, job.losses)
    }
}

/// The mode that is most like a library's column, for code in another library.
fn nearest_mode(runtime: Option<Runtime>) -> Mode {
    use Runtime::*;
    let keys = match runtime {
        Some(Ajv | AjvCoerce | PythonJsonschema) => Keys::AsWritten,
        Some(AjvStrip | Zod | ZodCoerce | Pydantic | PydanticStrict) => Keys::Strip,
        Some(ZodStrict | PydanticForbid) | None => Keys::Closed,
    };
    let converts = matches!(runtime, Some(AjvCoerce | ZodCoerce | Pydantic | PydanticForbid));
    Mode::new(keys, if converts { Types::Loose } else { Types::Strict })
}
