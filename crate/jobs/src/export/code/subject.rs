//! One tool's schema as a column reads it, ready to be written for one target.

use ajar_analysis::{
    graph::Graph,
    model::{Formats, Settings},
};
use ajar_engine::{
    mode::{Keys, Mode, Types},
    report::{Problem, SchemaError},
    schema::Schema,
};
use ajar_input::workspace::Workspace;

use super::{
    CodeLoss, CodeLossKind,
    export::Export,
    file::File,
    losses,
    printer::print_types,
    target::{Form, Target},
};
use crate::{
    column::Column,
    export::provider::{self, Provider},
    predict::{self, ExtraKeys, Runtime, RuntimeOptions},
};

pub struct Subject {
    pub schema: Schema,
    pub tool: String,
    target: &'static Target,
    mode: Mode,
    /// The column is one of the target's own library.
    runtime: Option<RuntimeOptions>,
    /// Why the code as a whole is not the column.
    caveat: Option<CodeLossKind>,
}

impl Subject {
    pub fn new(
        workspace: &Workspace,
        index: usize,
        target: &'static Target,
        column: &Column,
    ) -> Result<Self, Vec<SchemaError>> {
        let (mut schema, tool) = (workspace.compile(index, None)?, &workspace.text.tools[index]);
        let (mut mode, mut runtime, mut caveat) = (Mode::new(Keys::AsWritten, Types::Strict), None, None);
        match column {
            Column::Mode(own) => mode = *own,
            Column::Provider(profile) => {
                schema = provider::copy_text(&schema, profile, tool.is_output)
                    .and_then(|text| provider::compile_copy(text, profile.provider))
                    .ok_or(Vec::new())?;
                mode.assert_format = profile.provider != Provider::Generic;
            }
            Column::Runtime { runtime: name } => match Runtime::named(name) {
                Some(own) if target.runs(own) => {
                    let as_read = own.compile(workspace, index)?;
                    if let Some(Problem::LibraryRefuses { keyword }) =
                        predict::notes(own, &as_read, &schema).obstacle
                    {
                        caveat = Some(CodeLossKind::LibraryRefuses { keyword });
                    }
                    (schema, runtime) = (as_read, Some(own.options()));
                }
                other => {
                    mode = other.map_or(Mode::new(Keys::Closed, Types::Strict), nearest_mode);
                    caveat = Some(CodeLossKind::OtherLibrary { runtime: name.clone() });
                }
            },
        }
        if target.is_static() && mode.types != Types::Unchecked {
            mode.types = Types::Strict;
        }
        Ok(Self { schema, tool: tool.name.clone().unwrap_or_default(), target, mode, runtime, caveat })
    }

    /// Adds the code to a file. Returns the way into it, which is a name or an expression, and the losses.
    pub fn write(&self, file: &mut File) -> (String, Vec<CodeLoss>) {
        let graph = Graph::new(&self.schema);
        let mut export = Export::new(&graph, self.target, self.settings(), self.runtime);
        if let Some(caveat) = self.caveat.clone() {
            export.report(Schema::ROOT, "", caveat, self.target.is_static());
        }
        losses::report(&mut export);
        let entry = match &self.target.form {
            Form::Schema(write) => write(&mut export, file),
            Form::Types(system) => print_types(&mut export, system, file, &self.tool),
        };
        (entry, export.losses)
    }

    fn settings(&self) -> Settings {
        let mut settings = Settings::new(self.mode);
        if let Some(runtime) = self.runtime {
            settings.formats =
                if runtime.library.runs_model { Formats::Everywhere } else { Formats::Nowhere };
        }
        if let Form::Types(system) = &self.target.form {
            settings.has_exclusive_unions = system.has_exclusive_unions;
            settings.is_library_model = self.runtime.is_some();
        }
        settings
    }
}

/// The mode that is most like a library's column, for code in another library.
fn nearest_mode(runtime: Runtime) -> Mode {
    let options = runtime.options();
    let keys = match options.extra_keys {
        ExtraKeys::Pass => Keys::AsWritten,
        ExtraKeys::Drop => Keys::Strip,
        ExtraKeys::Reject => Keys::Closed,
    };
    Mode::new(keys, if options.converts { Types::Loose } else { Types::Strict })
}
