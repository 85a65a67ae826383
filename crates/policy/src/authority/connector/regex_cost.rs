//! An upper bound on the steps that a backtracking engine takes to search a text with a regular expression.
//!
//! Each part of the expression has a number of ways to match at one place, and whatever follows it is tried once for
//! each. The bound may be far too high, and must never be too low: anything that is not understood is taken at its worst.

const LONGEST_EXPRESSION: usize = 4096;
const DEEPEST_GROUP: usize = 64;

/// The characters that something may match, case folded: a bit for each of ASCII, and the last also for all beyond it.
type Chars = u128;
const ANY: Chars = Chars::MAX;
const BEYOND_ASCII: Chars = 1 << 127;

#[derive(Clone, Copy)]
struct Cost {
    ways: f64,
    /// The steps that it takes to try them all.
    steps: f64,
    /// What its first character can be, if its first step is to test one.
    first: Option<Chars>,
}

const EMPTY: Cost = Cost { ways: 1.0, steps: 1.0, first: None };

/// The expression must compile. Nothing if it is past what this can read.
pub(super) fn most_steps(body: &str, flags: &str, text_length: usize) -> Option<f64> {
    // Under `v`, classes nest and can hold alternatives.
    if body.len() > LONGEST_EXPRESSION || flags.contains('v') {
        return None;
    }
    let length = text_length as f64;
    let mut reader = Reader { rest: body, length, is_unicode: flags.contains('u'), is_blind: false, is_anchored: true };
    let cost = reader.alternatives(0, false)?;
    let is_anchored = flags.contains('y') || (reader.is_anchored && !flags.contains('m'));
    Some((cost.steps + cost.ways) * if is_anchored { 1.0 } else { length + 1.0 } + length)
}

struct Reader<'a> {
    rest: &'a str,
    length: f64,
    is_unicode: bool,
    /// Something was met after which the characters of the expression may not mean themselves.
    is_blind: bool,
    /// Every outermost alternative starts with `^`.
    is_anchored: bool,
}

impl Reader<'_> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let next = characters.next();
        self.rest = characters.as_str();
        next
    }

    fn skip_past(&mut self, end: char) {
        while self.next().is_some_and(|character| character != end) {}
    }

    fn alternatives(&mut self, depth: usize, is_backward: bool) -> Option<Cost> {
        let mut total = self.sequence(depth, is_backward)?;
        while self.eat("|") {
            let next = self.sequence(depth, is_backward)?;
            let firsts = total.first.zip(next.first);
            let is_exclusive = !is_backward && firsts.is_some_and(|(a, b)| a & b == 0);
            let ways = if is_exclusive { total.ways.max(next.ways) } else { total.ways + next.ways };
            total = Cost { ways, steps: total.steps + next.steps, first: firsts.map(|(a, b)| a | b) };
        }
        Some(total)
    }

    fn sequence(&mut self, depth: usize, is_backward: bool) -> Option<Cost> {
        self.is_anchored &= depth > 0 || self.rest.starts_with('^');
        let (mut total, mut is_first) = (EMPTY, true);
        // If the last term matches single characters: those, and the ways to match up to it.
        let mut run: Option<(Chars, f64)> = None;
        while !self.rest.is_empty() && !self.rest.starts_with(['|', ')']) {
            let is_group = self.rest.starts_with('(');
            let atom = self.atom(depth, is_backward)?;
            let chars = atom.first.filter(|_| !is_group);
            let (least, mut most) = self.quantifier().unwrap_or((1.0, 1.0));
            if depth == 0 && chars.is_some() && self.rest.is_empty() {
                // Nothing is left that could fail and send the engine back.
                most = least;
            }
            let term = self.repeated(atom, least, most);
            if let (Some((ran, ways)), Some(next)) = (run, chars.and(term.first))
                && ran & next == 0
                && !is_backward
            {
                // Only the longest run can be followed by this character.
                (total.steps, total.ways) = (total.steps + total.ways, ways);
            }
            run = chars.map(|chars| (chars, total.ways));
            total = Cost {
                ways: total.ways * term.ways,
                steps: total.steps * if is_backward { term.ways } else { 1.0 } + total.ways * term.steps,
                first: if is_first { term.first } else { total.first },
            };
            is_first = false;
        }
        Some(total)
    }

    fn repeated(&self, atom: Cost, least: f64, most: f64) -> Cost {
        // Past the least count, each round must consume a character.
        let rounds = most.min(least + self.length);
        let (ways, tries) = match atom.ways > 1.0 {
            _ if (least, most) == (1.0, 1.0) => return atom,
            true => {
                let mut tries = 1.0;
                for _ in 0..rounds.min(64.0) as u8 {
                    tries = tries * atom.ways + 1.0;
                }
                (tries, tries)
            }
            false => (rounds - least + 1.0, rounds + 1.0),
        };
        Cost { ways, steps: atom.steps * tries, first: atom.first.filter(|_| least > 0.0) }
    }

    fn quantifier(&mut self) -> Option<(f64, f64)> {
        let counts = match self.rest.chars().next()? {
            '*' => (0.0, f64::INFINITY),
            '+' => (1.0, f64::INFINITY),
            '?' => (0.0, 1.0),
            '{' => {
                let inside = self.rest.strip_prefix('{')?.split_once('}')?.0;
                let (least, most) = inside.split_once(',').unwrap_or((inside, inside));
                (count(least)?, if most.is_empty() { f64::INFINITY } else { count(most)? })
            }
            _ => return None,
        };
        if self.next() == Some('{') {
            self.skip_past('}');
        }
        self.eat("?");
        Some(counts)
    }

    fn atom(&mut self, depth: usize, is_backward: bool) -> Option<Cost> {
        let chars = match self.next()? {
            '(' => return self.group(depth + 1, is_backward),
            '^' | '$' => return Some(EMPTY),
            '.' => None,
            '[' => self.class()?,
            '\\' if self.eat("b") || self.eat("B") => return Some(EMPTY),
            '\\' if self.rest.starts_with(|next: char| next == 'k' || next.is_ascii_digit()) => {
                self.escape();
                return Some(Cost { steps: self.length + 1.0, ..EMPTY });
            }
            '\\' => self.escape(),
            character => range(character, character),
        };
        Some(Cost { first: Some(chars.filter(|_| !self.is_blind).unwrap_or(ANY)), ..EMPTY })
    }

    fn group(&mut self, depth: usize, is_backward: bool) -> Option<Cost> {
        let looks_behind = self.eat("?<=") || self.eat("?<!");
        let looks_around = looks_behind || self.eat("?=") || self.eat("?!");
        if !looks_around && self.eat("?<") {
            self.skip_past('>');
        } else if !looks_around && !self.eat("?:") && self.eat("?") {
            self.is_blind = true;
            self.skip_past(':');
        }
        let inside = (depth <= DEEPEST_GROUP).then(|| self.alternatives(depth, is_backward || looks_behind))??;
        self.eat(")").then_some(if looks_around { Cost { steps: inside.steps + inside.ways, ..EMPTY } } else { inside })
    }

    /// What follows a backslash. Nothing if its characters are not known exactly.
    fn escape(&mut self) -> Option<Chars> {
        match self.next()? {
            'd' => range('0', '9'),
            'w' => Some(range('0', '9')? | range('a', 'z')? | range('_', '_')?),
            's' => Some(range('\t', '\r')? | range(' ', ' ')? | BEYOND_ASCII),
            'D' | 'W' | 'S' | 'n' | 'r' | 't' => None,
            character if character.is_ascii_punctuation() => range(character, character),
            character => {
                if self.is_unicode && matches!(character, 'u' | 'p' | 'P') && self.eat("{") {
                    self.skip_past('}');
                }
                self.is_blind = true;
                None
            }
        }
    }

    /// What follows a `[`. The inner answer is nothing if its characters are not known exactly.
    fn class(&mut self) -> Option<Option<Chars>> {
        let is_negated = self.eat("^");
        let mut all = Some(0);
        while !self.eat("]") {
            let character = self.next()?;
            let mut chars = if character == '\\' { self.escape() } else { range(character, character) };
            if !self.rest.starts_with("-]") && self.eat("-") {
                let last = self.next()?;
                if last == '\\' {
                    self.escape();
                }
                chars = range(character, last).filter(|_| character != '\\' && last != '\\');
            }
            all = all.zip(chars).map(|(all, chars)| all | chars);
        }
        Some(all.map(|all| if is_negated { !all | BEYOND_ASCII } else { all }))
    }
}

fn count(digits: &str) -> Option<f64> {
    let add = |total: f64, digit: char| Some((total * 10.0 + f64::from(digit.to_digit(10)?)).min(1e15));
    digits.chars().try_fold(0.0, add).filter(|_| !digits.is_empty())
}

fn range(first: char, last: char) -> Option<Chars> {
    let both_cases = |byte: u8| 1 << byte.to_ascii_lowercase() | 1 << byte.to_ascii_uppercase();
    (first.is_ascii() && last.is_ascii())
        .then(|| (first as u8..=last as u8).fold(0, |all, byte| all | both_cases(byte)))
}
