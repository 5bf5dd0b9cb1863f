//! Turns a column into a short series of policies, and the walks under them into a cell's outcome.
//!
//! The series runs from the least permissive policy to the most, and the first that passes decides. That order is
//! what makes the laws hold: nothing is lifted, converted or dropped unless the payload needs it. Columns that share
//! a policy share its walk.

use crate::{
    closing::{self, Lookout, Stray},
    eval::{Evaluator, Lift, Policy},
    json::{Change, Source, Tape},
    mode::{Conversions, Keys, Mode, Types},
    report::{Outcome, Problem},
    runtime::{Library, Runtime},
    schema::Schema,
};

/// One conversion can bring another subschema into play, as when it changes the answer to an `if`.
const MAX_ROUNDS: usize = 8;

/// How one column judges.
#[derive(Debug)]
pub struct Plan<'schema> {
    schema: &'schema Schema,
    keys: Keys,
    policies: Vec<Policy>,
    /// The [`Policy::code`] of the first.
    first: u32,
}

impl<'schema> Plan<'schema> {
    fn of(schema: &'schema Schema, keys: Keys, policies: Vec<Policy>) -> Self {
        Self { schema, keys, first: policies[0].code(), policies }
    }

    /// `schema` is compiled as the runtime reads it.
    pub fn of_runtime(runtime: Runtime, schema: &'schema Schema) -> Self {
        // To Zod, `additionalProperties: false` is only what `z.object` publishes.
        let lift = if runtime.library() == Library::Zod { Lift::Everywhere } else { Lift::Nowhere };
        Self::of(schema, Keys::AsWritten, vec![Policy { runtime: Some(runtime), lift, ..Policy::default() }])
    }

    pub fn new(mode: Mode, schema: &'schema Schema) -> Self {
        let plain = Policy {
            assert_format: mode.assert_format,
            strict_integers: mode.strict_integers,
            ..Policy::default()
        };
        let lenient = match mode.types {
            Types::Strict => None,
            Types::Controlled => Some(Policy { convert: mode.convert, ..plain }),
            Types::Loose => Some(Policy { convert: Conversions::ALL, guess: true, ..plain }),
            Types::Unchecked => Some(Policy { unchecked: true, ..plain }),
        };
        let lift = match mode.keys {
            Keys::AsWritten => None,
            Keys::Open => schema.forbids_keys().then_some(Lift::Everywhere),
            _ => schema.has_overrides.then_some(Lift::WhereForced),
        };
        let with_lift = |policy: Policy| [Some(policy), lift.map(|lift| Policy { lift, ..policy })];
        Self::of(
            schema,
            mode.keys,
            [plain].into_iter().chain(lenient).flat_map(with_lift).flatten().collect(),
        )
    }

    /// `schema` is a provider's copy, and `number`, from 1, tells it from the table's other copies.
    pub fn of_copy(schema: &'schema Schema, number: u8, assert_format: bool) -> Self {
        Self::of(schema, Keys::AsWritten, vec![Policy { assert_format, copy: number, ..Policy::default() }])
    }

    /// Whether the column rejects a payload for this undeclared key.
    pub fn objects_to(&self, stray: &Stray) -> bool {
        self.objects(stray.always)
    }

    #[inline(always)]
    fn objects(&self, always: bool) -> bool {
        match self.keys {
            Keys::AsWritten | Keys::Open => false,
            Keys::ClosedRoot => always,
            Keys::Closed | Keys::Strip => true,
        }
    }
}

/// What one policy makes of a payload, whichever column asks.
#[derive(Clone, Copy)]
#[repr(align(4))]
struct Assessment {
    valid: bool,
    halted: bool,
    changed: bool,
    /// Whether there is an undeclared key, and if so whether `closed-root` objects to one too.
    stray: Option<bool>,
}

impl Assessment {
    #[inline(always)]
    fn outcome(self, plan: &Plan) -> Outcome {
        match self {
            Self { halted: true, .. } => Outcome::Unknown,
            Self { valid: false, .. } => Outcome::Rejected,
            Self { stray: Some(always), .. } if plan.objects(always) => Outcome::Rejected,
            Self { stray: Some(_), .. } => Outcome::Slipped,
            Self { changed: true, .. } => Outcome::Changed,
            _ => Outcome::Clean,
        }
    }

    fn is_closed(self) -> bool {
        self.valid && self.stray.is_none()
    }
}

/// Judges the row that is on its evaluator's tape.
pub struct Judge<'schema> {
    pub evaluator: Evaluator<'schema>,
    /// By [`Policy::code`].
    known: Vec<(u32, Assessment)>,
    lookout: Lookout,
}

impl<'schema> Judge<'schema> {
    pub fn new(schema: &'schema Schema, payloads: Source) -> Self {
        Self {
            evaluator: Evaluator::new(schema, Tape::new(payloads)),
            known: Vec::new(),
            lookout: Lookout::default(),
        }
    }

    /// The tape, to read the next row onto.
    #[inline(always)]
    pub fn next_tape(&mut self) -> &mut Tape {
        self.known.clear();
        &mut self.evaluator.tape
    }

    /// Adds each column's outcome. It is unknown where there is no plan.
    #[inline(always)]
    pub fn add_outcomes(&mut self, plans: &[Result<Plan<'schema>, Problem>], outcomes: &mut Vec<Outcome>) {
        for plan in plans {
            outcomes.push(plan.as_ref().map_or(Outcome::Unknown, |plan| self.outcome(plan)));
        }
    }

    /// The first policy, which repairs nothing, usually decides it.
    #[inline(always)]
    fn outcome(&mut self, plan: &Plan<'schema>) -> Outcome {
        (self.evaluator.schema, self.evaluator.marks_every_step) = (plan.schema, false);
        let found = match self.recall(plan.first) {
            Some(found) => found,
            None => {
                self.evaluator.tape.undo(0);
                let valid = self.unrepaired_verdict(&plan.policies[0]);
                self.conclude(plan.first, valid)
            }
        };
        if found.is_closed() || (plan.policies.len() == 1 && plan.keys != Keys::Strip) {
            return found.outcome(plan);
        }
        self.decide(plan).0
    }

    /// The column's outcome, and the policy that decided it.
    #[inline(never)]
    pub fn decide(&mut self, plan: &Plan<'schema>) -> (Outcome, Policy) {
        self.evaluator.schema = plan.schema;
        let mut policy = plan.policies[0];
        let mut found = self.assess(&policy);
        for &next in &plan.policies[1..] {
            if found.valid || found.halted {
                break;
            }
            (policy, found) = (next, self.assess(&next));
        }
        // Conversion comes before closing: a key may be undeclared only because its branch needs a conversion to pass.
        if let Some(&last) = plan.policies.last().filter(|last| {
            last.converts()
                && plan.schema.has_any_of
                && found.stray.is_some_and(|always| plan.objects(always))
        }) {
            let wide = Policy { widen: true, lift: policy.lift, ..last };
            if self.assess(&wide).valid {
                (policy, found) = (wide, self.assess(&wide));
            }
        }
        if plan.keys == Keys::Strip && !found.halted && !found.is_closed() {
            policy.strip = true;
            found = self.assess(&policy);
            // Leniency can bring in a branch that stripping cannot satisfy, where a stricter policy had none.
            for stricter in plan.policies.iter().rev().map(|&other| Policy { strip: true, ..other }) {
                if !found.is_closed() && !found.halted && self.assess(&stricter).is_closed() {
                    (policy, found) = (stricter, self.assess(&stricter));
                }
            }
        }
        (found.outcome(plan), policy)
    }

    fn assess(&mut self, policy: &Policy) -> Assessment {
        if let Some(found) = self.recall(policy.code()) {
            return found;
        }
        let is_known_valid = self.prepare(policy);
        if policy.repairs() && self.evaluator.halt.is_none() && self.evaluator.tape.edits().is_empty() {
            let found = self.assess(&policy.without_repairs());
            self.known.push((policy.code(), found));
            return found;
        }
        let valid = is_known_valid || self.verdict(policy);
        self.conclude(policy.code(), valid)
    }

    #[inline(always)]
    fn recall(&self, code: u32) -> Option<Assessment> {
        self.known.iter().find(|known| known.0 == code).map(|known| known.1)
    }

    /// Reads what the walk that has just ended left behind, and remembers it under its policy's code.
    #[inline(always)]
    fn conclude(&mut self, code: u32, valid: bool) -> Assessment {
        let Evaluator { schema, tape, matcher, trail, doubts, halt, .. } = &self.evaluator;
        let may_stray = valid && (*doubts != 0 || schema.has_overrides);
        let stray = if may_stray { self.lookout.gravest(schema, tape, matcher, trail) } else { None };
        let (halted, changed) = (halt.is_some(), !tape.edits().is_empty());
        let found = Assessment { valid, halted, changed, stray: stray.map(|stray| stray.always) };
        self.known.push((code, found));
        found
    }

    /// Repairs the payload as the policy allows, and says whether the result is valid. The edits stay on the tape.
    fn walk(&mut self, policy: &Policy) -> bool {
        self.prepare(policy) || self.verdict(policy)
    }

    /// Makes the policy's repairs. True if that ended in a walk that repairs nothing, which the payload passed.
    fn prepare(&mut self, policy: &Policy) -> bool {
        self.evaluator.tape.undo(0);
        policy.repairs() && self.repair(*policy)
    }

    /// The verdict always comes from a walk that repairs nothing, so whatever is delivered passes as it stands.
    fn verdict(&mut self, policy: &Policy) -> bool {
        (!policy.repairs() || self.evaluator.halt.is_none())
            && self.unrepaired_verdict(&policy.without_repairs())
    }

    #[inline(always)]
    fn unrepaired_verdict(&mut self, policy: &Policy) -> bool {
        match policy.runtime {
            Some(runtime) => self.evaluator.predict(*policy, runtime, false),
            None => self.evaluator.passes_at(Tape::ROOT, *policy),
        }
    }

    #[inline(never)]
    fn repair(&mut self, policy: Policy) -> bool {
        let evaluator = &mut self.evaluator;
        evaluator.halt = None;
        if !policy.strip && !evaluator.may_convert(policy) {
            return false;
        }
        for _ in 0..MAX_ROUNDS {
            let edits = evaluator.tape.edits().len();
            evaluator.examine_at(Tape::ROOT, policy);
            if evaluator.tape.edits().len() == edits || evaluator.halt.is_some() {
                break;
            }
            // Only a failure leads to a further conversion, and most payloads have none left.
            if !policy.strip && !policy.widen && evaluator.passes_at(Tape::ROOT, policy.without_repairs()) {
                return true;
            }
        }
        if policy.strip {
            for stray in
                closing::undeclared(evaluator.schema, &evaluator.tape, &evaluator.matcher, &evaluator.trail)
            {
                evaluator.tape.hide(stray.key, Change::Dropped, Schema::ROOT);
            }
        }
        false
    }

    /// Leaves on the evaluator all there is to say about a cell that `policy` decided: edits, trail, faults and halt.
    pub fn replay(&mut self, policy: Policy) {
        self.evaluator.marks_every_step = true;
        if let Some(runtime) = policy.runtime {
            self.evaluator.tape.undo(0);
            self.evaluator.predict(policy, runtime, true);
            return;
        }
        if self.walk(&policy) || self.evaluator.halt.is_some() {
            return;
        }
        if policy.repairs() && self.walk(&Policy { keep_closest: true, ..policy }) {
            self.walk(&policy);
        }
        self.evaluator.examine_at(Tape::ROOT, policy.without_repairs());
    }
}
