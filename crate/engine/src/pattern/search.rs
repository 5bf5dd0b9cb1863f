//! Backtracks as ECMA-262 describes, for look-arounds and backreferences, but for a limited number of steps.

use regex_automata::util::look::LookMatcher;

use super::piece::{Class, ENGINE_STEPS, Folding, Piece, Repeat};

/// The steps that every search has of its own.
const BASE_STEPS: u64 = 20_000;
const STEPS_PER_BYTE: u64 = 100;
/// A long text has steps enough to fill the memory with tasks and captures.
const MAX_RECORDS: usize = 8_000_000;

/// Where a group starts and ends, if it took part.
type Capture = Option<(usize, usize)>;

pub struct Search<'a> {
    text: &'a str,
    /// How many are left.
    pub steps: u64,
    /// Each change to a group, the latest last, so that backtracking only has to forget.
    captures: Vec<(usize, Capture)>,
    /// What is left to match, as lists that share their tails: a task, and the index of the one after it.
    tasks: Vec<(Task<'a>, Option<usize>)>,
    choices: Vec<Choice>,
}

#[derive(Clone, Copy)]
enum Task<'a> {
    Match(&'a [Piece]),
    /// Decides whether to go round again, after so many rounds, of which the last started at `from`.
    Again {
        repeat: &'a Repeat,
        rounds: u32,
        from: usize,
    },
    Round {
        repeat: &'a Repeat,
        rounds: u32,
    },
    /// Gives back the characters of a greedy run one by one, as far as `floor`.
    Retreat {
        floor: usize,
    },
    Close {
        group: usize,
        from: usize,
    },
}

#[derive(Clone, Copy)]
struct Place {
    at: usize,
    todo: Option<usize>,
    backward: bool,
}

/// A place to go back to, with the lengths that the records had.
struct Choice {
    place: Place,
    tasks: usize,
    captures: usize,
}

impl<'a> Search<'a> {
    pub fn new(text: &'a str, more_steps: u64) -> Self {
        let steps = more_steps + BASE_STEPS + STEPS_PER_BYTE * text.len() as u64;
        Self { text, steps, captures: Vec::new(), tasks: Vec::new(), choices: Vec::new() }
    }

    /// Nothing if the steps ran out.
    pub fn test(&mut self, pattern: &'a Piece) -> Option<bool> {
        let last = if pattern.is_anchored() { 0 } else { self.text.len() };
        for at in 0..=last {
            if self.text.is_char_boundary(at) && self.matches(pattern, at, false)? {
                return Some(true);
            }
        }
        Some(false)
    }

    pub fn captured(&mut self, group: usize) -> Option<&'a str> {
        let age = self.captures.iter().rev().take_while(|change| change.0 != group).count();
        self.spend(age);
        let (start, end) = self.captures.iter().nth_back(age)?.1?;
        Some(&self.text[start..end])
    }

    fn spend(&mut self, steps: usize) {
        self.steps = self.steps.saturating_sub(steps as u64);
    }

    /// Leaves no record behind but the groups of a match.
    fn matches(&mut self, piece: &'a Piece, at: usize, backward: bool) -> Option<bool> {
        let (choices, tasks, captures) = (self.choices.len(), self.tasks.len(), self.captures.len());
        let mut place = Place { at, todo: None, backward };
        self.plan(&mut place, Task::Match(std::slice::from_ref(piece)));
        while let Some(index) = place.todo {
            self.steps = self.steps.checked_sub(1)?;
            if self.tasks.len() + self.captures.len() > MAX_RECORDS {
                return None;
            }
            let task;
            (task, place.todo) = self.tasks[index];
            if self.perform(task, &mut place)? {
                continue;
            }
            if self.choices.len() == choices {
                self.tasks.truncate(tasks);
                self.captures.truncate(captures);
                return Some(false);
            }
            let choice = self.choices.pop()?;
            self.tasks.truncate(choice.tasks);
            self.captures.truncate(choice.captures);
            place = choice.place;
        }
        self.tasks.truncate(tasks);
        self.choices.truncate(choices);
        Some(true)
    }

    fn plan(&mut self, place: &mut Place, task: Task<'a>) {
        self.tasks.push((task, place.todo));
        place.todo = Some(self.tasks.len() - 1);
    }

    /// Notes another way to go on from here, in case this one fails.
    fn otherwise(&mut self, mut place: Place, task: Task<'a>) {
        self.plan(&mut place, task);
        self.choices.push(Choice { place, tasks: self.tasks.len(), captures: self.captures.len() });
    }

    fn perform(&mut self, task: Task<'a>, place: &mut Place) -> Option<bool> {
        match task {
            Task::Match(pieces) => {
                let split = if place.backward { pieces.split_last() } else { pieces.split_first() };
                let Some((piece, rest)) = split else { return Some(true) };
                if !rest.is_empty() {
                    self.plan(place, Task::Match(rest));
                }
                return self.enter(piece, place);
            }
            // A round that was not needed must match something.
            Task::Again { repeat, rounds, from } if rounds > repeat.min && from == place.at => {
                return Some(false);
            }
            Task::Again { repeat, rounds, .. } if rounds == repeat.max => {}
            Task::Again { repeat, rounds, .. } if rounds >= repeat.min && !repeat.greedy => {
                self.otherwise(*place, Task::Round { repeat, rounds });
            }
            Task::Again { repeat, rounds, .. } => {
                if rounds >= repeat.min {
                    self.otherwise(*place, Task::Match(&[]));
                }
                self.plan(place, Task::Round { repeat, rounds });
            }
            Task::Round { repeat, rounds } => {
                self.spend(repeat.groups.len());
                self.captures.extend(repeat.groups.clone().map(|group| (group, None)));
                self.plan(place, Task::Again { repeat, rounds: rounds + 1, from: place.at });
                self.plan(place, Task::Match(std::slice::from_ref(&repeat.piece)));
            }
            Task::Retreat { floor } => {
                place.at = self.ahead(Place { backward: !place.backward, ..*place })?.1;
                if place.at != floor {
                    self.otherwise(*place, task);
                }
            }
            Task::Close { group, from } => {
                self.captures.push((group, Some((from.min(place.at), from.max(place.at)))));
            }
        }
        Some(true)
    }

    fn enter(&mut self, piece: &'a Piece, place: &mut Place) -> Option<bool> {
        match piece {
            Piece::Character(class) => return Some(self.take(class, place, 1)? == 1),
            Piece::Sequence(parts) => self.plan(place, Task::Match(parts)),
            Piece::Either(options) => {
                self.spend(options.len());
                for option in options.chunks(1).skip(1).rev() {
                    self.otherwise(*place, Task::Match(option));
                }
                self.plan(place, Task::Match(&options[..1]));
            }
            Piece::Repeat(repeat) => match &repeat.piece {
                Piece::Character(class) if repeat.greedy => {
                    if self.take(class, place, repeat.min)? < repeat.min {
                        return Some(false);
                    }
                    let floor = place.at;
                    if self.take(class, place, repeat.max - repeat.min)? > 0 {
                        self.otherwise(*place, Task::Retreat { floor });
                    }
                }
                _ => self.plan(place, Task::Again { repeat, rounds: 0, from: place.at }),
            },
            Piece::Edge(edge) => {
                return Some(LookMatcher::new().matches(*edge, self.text.as_bytes(), place.at));
            }
            Piece::Around { piece, behind, negated } => {
                return Some(self.matches(piece, place.at, *behind)? != *negated);
            }
            Piece::Group(group, inner) => {
                self.plan(place, Task::Close { group: *group, from: place.at });
                self.plan(place, Task::Match(std::slice::from_ref(inner)));
            }
            Piece::Backreference { groups, ignoring_case } => {
                let mut again = "";
                for &group in groups {
                    self.steps = self.steps.checked_sub(1)?;
                    again = self.captured(group).unwrap_or(again);
                }
                if let Some(folding) = ignoring_case {
                    return Some(self.take_in_any_case(again, folding, place));
                }
                let (before, after) = self.text.split_at(place.at);
                self.spend(again.len() / 8);
                match place.backward {
                    true if before.ends_with(again) => place.at -= again.len(),
                    false if after.starts_with(again) => place.at += again.len(),
                    _ => return Some(false),
                }
            }
        }
        Some(true)
    }

    /// Moves over as many members of a class as there are, up to `most`, and counts them.
    fn take(&mut self, class: &Class, place: &mut Place, most: u32) -> Option<u32> {
        let mut taken = 0;
        while taken < most
            && let Some((character, after)) = self.ahead(*place)
        {
            if !character.is_ascii() {
                self.steps = self.steps.checked_sub(class.cost() as u64)?;
            }
            if !class.has(character) {
                break;
            }
            (taken, place.at) = (taken + 1, after);
        }
        self.spend(taken as usize);
        Some(taken)
    }

    /// Moves over a text, if it comes next. A letter's other case may have another length in bytes.
    fn take_in_any_case(&mut self, text: &str, folding: &Folding, place: &mut Place) -> bool {
        let mut rest = text.chars();
        while let Some(wanted) = if place.backward { rest.next_back() } else { rest.next() } {
            let Some((found, after)) = self.ahead(*place) else { return false };
            self.spend(if wanted.max(found).is_ascii() { 1 } else { ENGINE_STEPS });
            if !folding.equates(wanted, found) {
                return false;
            }
            place.at = after;
        }
        true
    }

    /// The next character in the direction of travel, and the position past it.
    fn ahead(&self, Place { at, backward, .. }: Place) -> Option<(char, usize)> {
        match backward {
            true => self.text[..at].chars().next_back().map(|next| (next, at - next.len_utf8())),
            false => self.text[at..].chars().next().map(|next| (next, at + next.len_utf8())),
        }
    }
}
