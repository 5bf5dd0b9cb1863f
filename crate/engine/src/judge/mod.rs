//! Turns the walks under a column's policies into a cell's outcome. Columns that share a schema and a policy share its
//! walk.

mod plan;

use crate::{
    closing::{self, UndeclaredKey, UndeclaredKeyFinder},
    eval::{Evaluator, Policy},
    json::{Change, Source, Tape},
    mode::Keys,
    report::{Outcome, Problem},
    schema::Schema,
};

pub use plan::Plan;

/// The most thorough walks that one repair makes. One conversion can bring another subschema into play, as when it
/// changes the answer to an `if`.
const MAX_ROUNDS: usize = 8;

/// What one policy makes of a payload, whichever column asks.
#[derive(Clone, Copy)]
struct Assessment {
    valid: bool,
    halted: bool,
    changed: bool,
    /// An undeclared key of a valid payload, and one that `closed-root` rejects if there is any.
    undeclared: Option<UndeclaredKey>,
}

impl Assessment {
    #[inline]
    fn outcome(self, plan: &Plan) -> Outcome {
        match self {
            Self { halted: true, .. } => Outcome::Unknown,
            Self { valid: false, .. } => Outcome::Rejected,
            Self { undeclared: Some(key), .. } if plan.objects_to(&key) => Outcome::Rejected,
            Self { undeclared: Some(_), .. } => Outcome::Slipped,
            Self { changed: true, .. } => Outcome::Changed,
            _ => Outcome::Clean,
        }
    }

    /// Whether every column would pass it.
    fn passes_closed(self) -> bool {
        self.valid && self.undeclared.is_none()
    }
}

/// An assessment of the current row that has been made.
struct Known<'schema> {
    schema: &'schema Schema,
    policy: Policy,
    assessment: Assessment,
}

/// Judges the row that is on its evaluator's tape.
pub struct Judge<'schema> {
    pub evaluator: Evaluator<'schema>,
    known: Vec<Known<'schema>>,
    finder: UndeclaredKeyFinder,
}

impl<'schema> Judge<'schema> {
    pub fn new(schema: &'schema Schema, payloads: Source) -> Self {
        Self {
            evaluator: Evaluator::new(schema, Tape::new(payloads)),
            known: Vec::new(),
            finder: UndeclaredKeyFinder::default(),
        }
    }

    /// The tape, to read the next row onto.
    #[inline]
    pub fn next_tape(&mut self) -> &mut Tape {
        self.known.clear();
        &mut self.evaluator.tape
    }

    /// Adds each column's outcome. It is unknown where there is no plan.
    #[inline]
    pub fn add_outcomes(&mut self, plans: &[Result<Plan<'schema>, Problem>], outcomes: &mut Vec<Outcome>) {
        self.evaluator.annotates_every_subschema = false;
        for plan in plans {
            outcomes.push(plan.as_ref().map_or(Outcome::Unknown, |plan| {
                let (outcome, _) = self.decide(plan);
                outcome
            }));
        }
    }

    /// The column's outcome, and the policy that decided it.
    #[inline]
    pub fn decide(&mut self, plan: &Plan<'schema>) -> (Outcome, Policy) {
        self.evaluator.schema = plan.schema;
        let first = plan.policies[0];
        let found = self.assess(first);
        if found.passes_closed() || (plan.policies.len() == 1 && plan.keys != Keys::Strip) {
            return (found.outcome(plan), first);
        }
        self.decide_leniently(plan, found)
    }

    /// Goes on to the more permissive policies. `found` is what the first one made of the payload.
    fn decide_leniently(&mut self, plan: &Plan<'schema>, mut found: Assessment) -> (Outcome, Policy) {
        let mut policy = plan.policies[0];
        for &next in &plan.policies[1..] {
            if found.valid || found.halted {
                break;
            }
            (policy, found) = (next, self.assess(next));
        }
        // Conversion comes before closing: a key may be undeclared only because its branch needs a conversion to pass.
        if let Some(&last) = plan.policies.last()
            && last.converts()
            && plan.schema.has_any_of
            && found.undeclared.is_some_and(|key| plan.objects_to(&key))
        {
            let wide = Policy { widen: true, reopen: policy.reopen, ..last };
            if self.assess(wide).valid {
                (policy, found) = (wide, self.assess(wide));
            }
        }
        if plan.keys == Keys::Strip && !found.halted && !found.passes_closed() {
            policy.strip = true;
            found = self.assess(policy);
            // Leniency can bring in a branch that stripping cannot satisfy, where a stricter policy had none.
            for stricter in plan.policies.iter().rev().map(|&other| Policy { strip: true, ..other }) {
                if !found.passes_closed() && !found.halted && self.assess(stricter).passes_closed() {
                    (policy, found) = (stricter, self.assess(stricter));
                }
            }
        }
        (found.outcome(plan), policy)
    }

    /// What a policy makes of the payload, which is worked out once for each row.
    #[inline]
    fn assess(&mut self, policy: Policy) -> Assessment {
        let schema = self.evaluator.schema;
        let is_same = |known: &&Known| std::ptr::eq(known.schema, schema) && known.policy == policy;
        if let Some(known) = self.known.iter().find(is_same) {
            return known.assessment;
        }
        self.evaluator.tape.undo(0);
        let assessment = if policy.repairs() {
            self.assess_repaired(policy)
        } else {
            let valid = self.evaluator.passes_at(Tape::ROOT, policy);
            self.read_last_walk(valid)
        };
        self.known.push(Known { schema, policy, assessment });
        assessment
    }

    fn assess_repaired(&mut self, policy: Policy) -> Assessment {
        let is_known_valid = self.repair(policy);
        if self.evaluator.halt.is_none() && self.evaluator.tape.edits().is_empty() {
            return self.assess(policy.without_repairs());
        }
        let valid = is_known_valid || self.passes_as_repaired(policy);
        self.read_last_walk(valid)
    }

    #[inline]
    fn read_last_walk(&mut self, valid: bool) -> Assessment {
        let Evaluator { schema, tape, matcher, annotations, has_unconfirmed_keys, halt, .. } =
            &self.evaluator;
        let may_have_undeclared = valid && (*has_unconfirmed_keys || schema.has_overrides);
        let undeclared =
            if may_have_undeclared { self.finder.find(schema, tape, matcher, annotations) } else { None };
        Assessment { valid, halted: halt.is_some(), changed: !tape.edits().is_empty(), undeclared }
    }

    /// Converts values and drops keys, as far as the policy allows. The edits stay on the tape. It returns true if that
    /// ended in a walk that repairs nothing, which the payload passed.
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
            let Evaluator { schema, tape, matcher, annotations, .. } = evaluator;
            for found in closing::undeclared(schema, tape, matcher, annotations) {
                tape.hide(found.key, Change::Dropped, Schema::ROOT);
            }
        }
        false
    }

    /// The verdict always comes from a walk that repairs nothing, so whatever is delivered passes as it stands.
    fn passes_as_repaired(&mut self, policy: Policy) -> bool {
        self.evaluator.halt.is_none() && self.evaluator.passes_at(Tape::ROOT, policy.without_repairs())
    }

    /// Starts again from the payload as it was sent, and says whether it passes once the policy has repaired it.
    fn walk_afresh(&mut self, policy: Policy) -> bool {
        self.evaluator.tape.undo(0);
        match policy.repairs() {
            true => self.repair(policy) || self.passes_as_repaired(policy),
            false => self.evaluator.passes_at(Tape::ROOT, policy),
        }
    }

    /// Leaves on the evaluator all there is to say about a cell that `policy` decided: edits, annotations, faults, notes
    /// and any halt.
    pub fn replay(&mut self, policy: Policy) {
        self.evaluator.annotates_every_subschema = true;
        if policy.follows_behaviour {
            self.evaluator.tape.undo(0);
            return self.evaluator.examine_at(Tape::ROOT, policy);
        }
        if self.walk_afresh(policy) || self.evaluator.halt.is_some() {
            return;
        }
        if policy.repairs() && self.walk_afresh(Policy { keep_closest: true, ..policy }) {
            self.walk_afresh(policy);
        }
        self.evaluator.examine_at(Tape::ROOT, policy.without_repairs());
    }
}
