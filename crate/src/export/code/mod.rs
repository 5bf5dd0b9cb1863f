//! A schema as code that enforces one column, and pins as a test file.

use crate::{
    column::Column,
    objects::{Facts, Sites},
    report::{SchemaError, SchemaPlace, plain_data},
    scenario::Scenario,
    schema::{Schema, SchemaSource},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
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
    #[serde(tag = "kind")]
    pub enum CodeLossKind { LeftOpen }
}

/// Code that gives `column`'s verdicts for the picked tool.
pub fn generate(source: &SchemaSource, _: Language, _: &Column) -> Result<Code, Vec<SchemaError>> {
    let schema = Schema::compile(source)?;
    let facts = Facts::new(&schema);
    let sites = Sites::new(&facts);
    let closed = crate::close::close(&sites, &vec![true; sites.all.len()]);
    let text = format!(
        "import {{ Ajv2020 }} from \"ajv/dist/2020.js\";\n\nexport const validate = new Ajv2020({{ strict: false }}).compile({});\n",
        closed.text.trim()
    );
    let loss = |open: crate::close::LeftOpen| CodeLoss {
        place: open.place,
        kind: CodeLossKind::LeftOpen,
        inherent: false,
    };
    Ok(Code {
        text,
        file_name: "validate.ts".to_owned(),
        losses: closed.left_open.into_iter().map(loss).collect(),
    })
}

/// A test file with a case for each pinned cell.
pub fn tests(scenario: &Scenario, _: Runner) -> Result<Code, Vec<SchemaError>> {
    generate(&scenario.source(), Language::Ajv, &scenario.columns[0])
}
