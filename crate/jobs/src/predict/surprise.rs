//! The notes that libraries leave on a cell. The catalogue words each as `surprise.NAME`.

use ajar_engine::{report::plain_data, schema::behaviour::Note};

macro_rules! surprises {
    ($($variant:ident,)*) => {
        plain_data! {
            /// Why a library does something that the schema would not lead one to expect.
            #[derive(Copy)]
            pub enum Surprise { $($variant,)* }
        }

        const ALL: &[Surprise] = &[$(Surprise::$variant,)*];
    };
}

surprises! {
    Double,
    FloatMultiple,
    PythonDollar,
    UnicodeDigits,
    AjvCoerces,
    AjvCoercesNull,
    AjvKeepsFailedBranch,
    AjvStripsMap,
    AjvStripsInBranch,
    ZodStrips,
    ZodStripsClosed,
    ZodFirstBranch,
    ZodSafeInteger,
    ZodCoerceString,
    ZodCoerceNumber,
    ZodCoerceBoolean,
    PydanticIgnores,
    PydanticLax,
    PydanticFactory,
    PydanticBoolean,
    PydanticStrictInteger,
    ChecksFormat,
}

impl Surprise {
    /// The one that the evaluator's note stands for.
    pub fn of(Note(index): Note) -> Option<Self> {
        ALL.get(usize::from(index)).copied()
    }
}

impl From<Surprise> for Note {
    fn from(surprise: Surprise) -> Self {
        Self(surprise as u16)
    }
}
