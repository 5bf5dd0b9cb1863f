//! What a copy gives up to fit a provider's limits.

use super::{
    CauseKind, Measure,
    rules::{Recursion, Rules},
};

#[derive(Clone, Copy)]
pub struct Settings {
    pub recursion: bool,
    /// How many levels of a recursion are written out, where there can be none.
    pub levels: usize,
    /// Unions of objects become one object.
    pub flatten: bool,
    /// How many optional keys become required and nullable.
    pub spare_keys: usize,
    /// Optional keys that can be null already become required, which costs nothing.
    pub requires_nullable: bool,
    /// The root need not be an object.
    pub any_root: bool,
}

impl Settings {
    pub fn faithful(rules: &Rules, is_output: bool) -> Self {
        let spare_keys = if rules.requires_every_key { usize::MAX } else { 0 };
        Self {
            recursion: rules.recursion != Recursion::Nowhere,
            levels: 3,
            flatten: false,
            spare_keys,
            requires_nullable: false,
            any_root: is_output && rules.output_roots.is_kept(),
        }
    }

    /// The next thing to give up for this cause, if anything is left that might help.
    pub fn to_avoid(self, cause: &CauseKind) -> Option<Self> {
        match cause {
            CauseKind::Recursion if self.recursion => Some(Self { recursion: false, ..self }),
            CauseKind::TooLarge | CauseKind::Limit { .. } if !self.flatten => {
                Some(Self { flatten: true, levels: 2, ..self })
            }
            CauseKind::TooLarge if self.levels > 1 => Some(Self { levels: 1, ..self }),
            CauseKind::Limit { measure: Measure::OptionalKeys, .. } if !self.requires_nullable => {
                Some(Self { requires_nullable: true, ..self })
            }
            &CauseKind::Limit { measure: Measure::OptionalKeys, limit, actual } if self.spare_keys == 0 => {
                Some(Self { spare_keys: actual - limit, ..self })
            }
            _ => None,
        }
    }
}
