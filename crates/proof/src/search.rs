//! Finds a shortest text that matches some patterns and none of some others, or proves that there is none.
//!
//! The patterns run side by side as one automaton, breadth first. Two facts keep it small. A wildcard is best filled
//! with a character that no pattern names, since that can only lose matches with forbidden patterns; so only that one
//! and those that a required pattern asks for are tried. And a state is dropped when an earlier one has the same
//! required positions and fewer forbidden ones.

use remit_policy::pattern::Pattern;

/// Stands in a found text for a character that no pattern names.
pub const ANY: char = '\u{e000}';
/// The same, among UTF-16 units.
pub const FREE: u32 = 0x1_0000;
const STAR: u32 = FREE + 1;
const ONE: u32 = FREE + 2;
const END: u32 = FREE + 3;
const BUCKETS: usize = 64;

/// How many more steps may be taken. A step is one position of one pattern moved or compared.
pub struct Budget(pub usize);

/// The budget ran out.
#[derive(Debug, PartialEq, Eq)]
pub struct Spent;

impl Budget {
    pub fn spend(&mut self, steps: usize) -> Result<(), Spent> {
        self.0 = self.0.saturating_sub(steps);
        if self.0 == 0 { Err(Spent) } else { Ok(()) }
    }
}

/// A further demand on the text: an automaton whose live states are the bits of a number. It starts in state 0.
pub struct Shape {
    pub step: fn(states: u128, unit: u32) -> u128,
    pub accepting: u128,
    /// The characters that can get it further than a [`FREE`] one.
    pub letters: &'static str,
}

#[derive(Clone, Default)]
pub struct Query<'a> {
    pub required: Vec<&'a Pattern>,
    pub forbidden: Vec<&'a Pattern>,
    pub shape: Option<&'static Shape>,
}

struct State {
    /// Live positions in the joined patterns, in order.
    positions: Vec<usize>,
    shape: u128,
    /// The state that this was reached from, and by which unit.
    from: (usize, u32),
    /// The previous state in the same bucket.
    earlier: usize,
}

/// The patterns' units one after another, each ended by [`END`]. The required ones are first.
struct Automaton {
    units: Vec<u32>,
    /// Where each required pattern ends.
    required_ends: Vec<usize>,
}

fn fold(unit: u32) -> u32 {
    if unit == u32::from(b'\\') { u32::from(b'/') } else { unit }
}

impl Automaton {
    /// Adds a pattern, and its first positions to `start`.
    fn add(&mut self, pattern: &Pattern, start: &mut Vec<usize>) {
        let first = self.units.len();
        for unit in pattern.text().encode_utf16().map(u32::from) {
            self.units.push(match char::from_u32(unit) {
                Some('*') => STAR,
                Some('?') => ONE,
                _ => fold(unit),
            });
        }
        self.units.push(END);
        self.enter(first, start);
    }

    fn ahead(&self, position: usize) -> &[u32] {
        self.units.get(position..).unwrap_or_default()
    }

    fn enter(&self, mut position: usize, positions: &mut Vec<usize>) {
        while positions.last().is_none_or(|last| *last < position) {
            positions.push(position);
            if !matches!(self.ahead(position), [STAR, ..]) {
                break;
            }
            position += 1;
        }
    }

    fn step(&self, positions: &[usize], unit: u32) -> Vec<usize> {
        let mut next = Vec::with_capacity(positions.len() + 2);
        for &position in positions {
            match self.ahead(position) {
                [STAR, ..] => self.enter(position, &mut next),
                [wanted, ..] if *wanted == ONE || *wanted == fold(unit) => self.enter(position + 1, &mut next),
                _ => {}
            }
        }
        next
    }

    /// The required positions, and the forbidden ones.
    fn split<'p>(&self, positions: &'p [usize]) -> (&'p [usize], &'p [usize]) {
        let end = self.required_ends.last().copied().unwrap_or_default();
        positions.split_at(positions.partition_point(|position| *position < end))
    }

    fn is_final(&self, position: &usize) -> bool {
        matches!(self.ahead(*position), [END, ..] | [0x20, STAR, END, ..])
    }

    /// Whether each required pattern has a position that passes `test`.
    fn all_required(&self, positions: &[usize], test: &dyn Fn(&usize) -> bool) -> bool {
        let mut start = 0;
        self.required_ends.iter().all(|&end| {
            let own = std::mem::replace(&mut start, end)..end;
            positions.iter().any(|position| own.contains(position) && test(position))
        })
    }

    fn is_dead(&self, positions: &[usize]) -> bool {
        let (required, forbidden) = self.split(positions);
        !self.all_required(required, &|_| true) || forbidden.iter().any(|at| matches!(self.ahead(*at), [STAR, END, ..]))
    }

    fn accepts(&self, positions: &[usize]) -> bool {
        let (required, forbidden) = self.split(positions);
        self.all_required(required, &|at| self.is_final(at)) && !forbidden.iter().any(|at| self.is_final(at))
    }
}

fn is_subset(few: &[usize], many: &[usize]) -> bool {
    let mut many = many.iter();
    few.iter().all(|position| many.find(|other| *other >= position) == Some(position))
}

fn text_of(states: &[State], mut at: usize) -> String {
    let mut units = Vec::new();
    while let Some(state) = states.get(at).filter(|_| at > 0) {
        units.push(u16::try_from(state.from.1).unwrap_or(ANY as u16));
        at = state.from.0;
    }
    units.reverse();
    String::from_utf16_lossy(&units)
}

impl Query<'_> {
    /// Whether a text matches as asked, whatever its shape.
    pub fn holds_for(&self, text: &str) -> bool {
        self.required.iter().all(|pattern| pattern.matches(text))
            && !self.forbidden.iter().any(|pattern| pattern.matches(text))
    }

    /// Nothing is a proof that no text will do.
    pub fn find(&self, budget: &mut Budget) -> Result<Option<String>, Spent> {
        budget.spend(self.forbidden.len() + 1)?;
        if self.forbidden.iter().any(|pattern| self.required.contains(pattern)) {
            return Ok(None);
        }
        let (mut automaton, mut start) = (Automaton { units: Vec::new(), required_ends: Vec::new() }, Vec::new());
        for pattern in &self.required {
            automaton.add(pattern, &mut start);
            automaton.required_ends.push(automaton.units.len());
        }
        for pattern in &self.forbidden {
            if self.required.iter().all(|required| required.may_overlap(pattern)) {
                automaton.add(pattern, &mut start);
            }
        }
        budget.spend(automaton.units.len())?;
        self.explore(&automaton, start, budget)
    }

    fn explore(&self, automaton: &Automaton, start: Vec<usize>, budget: &mut Budget) -> Result<Option<String>, Spent> {
        let mut states = vec![State { positions: start, shape: 1, from: (0, 0), earlier: usize::MAX }];
        let (mut buckets, mut letters, mut at) = ([usize::MAX; BUCKETS], Vec::new(), 0);
        while let Some(state) = states.get_mut(at) {
            let (positions, shape) = (state.positions.clone(), state.shape);
            if automaton.accepts(&positions) && self.shape.is_none_or(|wanted| wanted.accepting & shape != 0) {
                return Ok(Some(text_of(&states, at)));
            }
            letters.clear();
            letters.push(FREE);
            let asked = automaton.split(&positions).0.iter().filter_map(|at| automaton.ahead(*at).first().copied());
            for letter in asked.chain(self.shape.map_or("", |shape| shape.letters).bytes().map(u32::from)) {
                if letter < FREE && !letters.contains(&letter) {
                    letters.push(letter);
                }
            }
            for &letter in &letters {
                budget.spend(positions.len() + 4)?;
                let next = automaton.step(&positions, letter);
                let shape = self.shape.map_or(shape, |wanted| (wanted.step)(shape, letter));
                if shape == 0 || automaton.is_dead(&next) {
                    continue;
                }
                let (required, forbidden) = automaton.split(&next);
                let hash = required.iter().fold(0_usize, |hash, at| hash.wrapping_mul(31).wrapping_add(*at));
                let Some(bucket) = buckets.get_mut(hash % BUCKETS) else { continue };
                let mut earlier = states.get(*bucket);
                while let Some(other) = earlier {
                    budget.spend(1 + forbidden.len() / 8)?;
                    let (same, fewer) = automaton.split(&other.positions);
                    if other.shape & shape == shape && same == required && is_subset(fewer, forbidden) {
                        break;
                    }
                    earlier = states.get(other.earlier);
                }
                if earlier.is_none() {
                    let earlier = std::mem::replace(bucket, states.len());
                    states.push(State { positions: next, shape, from: (at, letter), earlier });
                }
            }
            at += 1;
        }
        Ok(None)
    }
}
