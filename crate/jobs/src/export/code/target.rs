//! What an export target can express and how it behaves. Shared code asks this, and never which target it is.

use super::{export::Export, file::File, printer::Printer, syntax::Syntax};
use crate::predict::Runtime;

pub struct Target {
    pub file_name: &'static str,
    pub syntax: &'static Syntax,
    /// The library whose columns it can write exactly.
    pub library: Option<&'static str>,
    pub(super) form: Form,
    /// How a test gets a verdict from the way into the code: in TypeScript, whether `value` passes, and in Python, a
    /// function of the text and the exception that it rejects with. Nothing for a type that is never run.
    pub verdict: Option<fn(&mut File, &str) -> String>,
}

pub enum Form {
    /// It embeds a schema. The function writes the code and returns the way into it.
    Schema(fn(&mut Export, &mut File) -> String),
    Types(TypeSystem),
}

pub struct TypeSystem {
    pub print: fn(&mut Printer),
    /// An object with fields must be declared, and cannot be written where it is used.
    pub declares_objects: bool,
    /// A union can demand that exactly one member passes.
    pub has_exclusive_unions: bool,
    /// An integer can have a bound that is not written as an integer.
    pub bounds_integers_by_any_number: bool,

    pub format_types: &'static [FormatType],
    /// A value of one of those types is still a string.
    pub formats_stay_strings: bool,
}

/// A type that the library has for a `format`.
pub struct FormatType {
    pub format: &'static str,
    /// The one that the library's own columns stand for.
    pub in_its_columns: &'static str,
    /// The one that is nearest to Ajar's check, if any is near enough.
    pub in_modes: Option<&'static str>,
    /// That one agrees with Ajar on every string.
    pub is_exact: bool,
}

impl Target {
    /// Whether it is a static type, which describes the delivered value and checks no more than its shape.
    pub fn is_static(&self) -> bool {
        self.verdict.is_none()
    }

    /// Whether a library's column is this target's own.
    pub fn runs(&self, runtime: Runtime) -> bool {
        self.library == Some(runtime.options().library.name)
    }
}

impl FormatType {
    pub const fn own(format: &'static str, in_its_columns: &'static str) -> Self {
        Self { format, in_its_columns, in_modes: None, is_exact: false }
    }

    pub const fn or_in_modes(self, name: &'static str, is_exact: bool) -> Self {
        Self { in_modes: Some(name), is_exact, ..self }
    }
}
