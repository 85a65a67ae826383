//! Checks a value against its shape.

use remit_syntax::{Node, Value, ecma};

use super::{Checker, INVALID_NAME, MISSING_KEY, Place, UNUSED_KEY, mend};
use crate::{
    Code, Format, Severity,
    finding::Guess,
    schema::{Compare, Dict, Object, Others, Shape},
};

pub(super) const UNKNOWN_KEY: Code = Code("unknown-key");
const MISSPELT_KEY: Code = Code("misspelt-key");
pub(super) const IGNORED_KEY: Code = Code("ignored-key");
const ABOVE_LIMIT: Code = Code("above-limit");

impl Checker<'_> {
    /// Whether the value itself is of the shape. Faults inside a list or a map do not count against that.
    pub(crate) fn check(&mut self, place: &Place, shape: &Shape) -> bool {
        let node = place.node;
        match *shape {
            Shape::Any => true,
            Shape::Bool => node.as_bool().is_some() || self.refuse(place, "`true` or `false`", shape),
            Shape::Text => node.as_str().is_some() || self.refuse(place, "text", shape),
            Shape::Rule(expected, test) => test(node) || self.refuse(place, expected, shape),
            Shape::Choice(words, compare) => {
                is_choice(node, words, compare) || self.refuse(place, &mend::one_of(words), shape)
            }
            Shape::Bounded(least, most) => self.check_bounded(place, least, most),
            Shape::List(_) if !node.is_list() => self.refuse(place, "a list", shape),
            Shape::Object(_) | Shape::Dict(_) if !node.is_map() => self.refuse(place, "a map", shape),
            Shape::List(item_shape) => {
                place.items().for_each(|item| _ = self.check(&item, item_shape));
                true
            }
            Shape::Object(object) => self.check_object(place, object),
            Shape::Dict(dict) => self.check_dict(place, dict),
            Shape::OrMap(_, map) if node.is_map() => self.check(place, map),
            Shape::OrMap(other, _) => {
                let before = self.findings.len();
                let fits = self.check(place, other);
                if let Some(finding) = self.findings.get_mut(before).filter(|_| node.is_null() || node.is_list()) {
                    finding.add("It can also be a map: `key: value` lines, indented below it, with no dashes.");
                }
                fits
            }
            Shape::Then(first, rule) => {
                let fits = self.check(place, first);
                if fits {
                    rule(self, place);
                }
                fits
            }
            Shape::Custom(_, rule) => {
                rule(self, place);
                true
            }
            Shape::Gone(advice, new_key) => {
                let edit = new_key.and_then(|key| self.fixer.rename(place.holder(), place.name(), key));
                self.gone(place, advice).fix("Rename it", edit);
                false
            }
            Shape::Unused => {
                let edit = place.removal(self.fixer);
                let message = format!("Kortix does nothing with `{}`. Remove it.", place.name());
                self.warning(UNUSED_KEY, &place.on_key(), message).safe_fix("Remove it", edit);
                true
            }
        }
    }

    pub(crate) fn check_if_present(&mut self, map: &Place, key: &str, shape: &Shape) {
        if let Some(place) = map.get(key) {
            self.check(&place, shape);
        }
    }

    /// Checks what Kortix does not, and reports it as a risk with its `consequence`.
    pub(crate) fn advise_on(&mut self, place: &Place, shape: &Shape, consequence: &str) {
        let before = self.findings.len();
        self.check(place, shape);
        self.demote_since(before, consequence);
    }

    fn refuse(&mut self, place: &Place, expected: &str, shape: &Shape) -> bool {
        let fix = mend::intended(self, place, shape).and_then(|meant| self.correction(place, &meant));
        let finding = self.invalid(place, expected);
        if finding.fixes.is_empty() {
            finding.offer(fix);
        }
        false
    }

    fn check_bounded(&mut self, place: &Place, least: u32, most: u32) -> bool {
        let number = match &place.node.value {
            Value::Null => return true,
            Value::Number(number) => Some(*number),
            _ => place.node.non_blank().and_then(ecma::string_to_number),
        };
        let Some(number) = number.filter(|number| number.fract() == 0.0 && *number >= f64::from(least)) else {
            self.invalid(place, &format!("a whole number from {least} to {most}, with no unit"));
            return false;
        };
        if number > f64::from(most) {
            self.warning(ABOVE_LIMIT, place, format!("`{}` is above Kortix's limit of {most}.", place.name()));
        }
        true
    }

    fn check_dict(&mut self, map: &Place, dict: &Dict) -> bool {
        let (expected, is_name) = dict.name;
        for place in map.entries() {
            let is_named_well = is_name(place.name());
            if !is_named_well {
                self.error(INVALID_NAME, &place.on_key(), format!("The name `{}` must be {expected}.", place.name()));
            }
            if is_named_well || !dict.skips_bad_names.has(self.format) {
                self.check(&place, &dict.value);
            }
        }
        true
    }

    fn check_object(&mut self, map: &Place, object: &Object) -> bool {
        for place in map.entries() {
            match (object.key(place.name(), self.format), object.others) {
                (Some(key), _) if key.is_nullable && place.node.is_null() => {}
                (Some(key), _) => _ = self.check(&place, &key.shape),
                (None, Others::Checked(shape)) => _ = self.check(&place, shape),
                (None, _) => self.unknown_key(&place, object),
            }
        }
        for key in object.all_keys().filter(|key| key.is_required) {
            if key.formats.has(self.format) && !map.node.has(key.name) {
                let choices = if let Shape::Choice(words, _) = key.shape {
                    format!(": {}", mend::one_of(words))
                } else {
                    String::new()
                };
                self.error(
                    MISSING_KEY,
                    &map.key(key.name),
                    format!("`{}` is required in {}{choices}.", key.name, object.noun),
                );
            }
        }
        true
    }

    pub(crate) fn unknown_key(&mut self, place: &Place, object: &Object) {
        let (name, place, format) = (place.name(), place.on_key(), self.format);
        let severity = match object.others {
            Others::Refused => Some(Severity::Error),
            Others::RefusedFromV3 if format.is_inline() => Some(Severity::Error),
            Others::Warned => Some(Severity::Warning),
            _ => None,
        };
        let elsewhere = object.all_keys().find(|key| key.name == name && !key.doc.is_empty());
        let formats = [Format::V1, Format::V2, Format::V3, Format::Current];
        let home = elsewhere.and_then(|key| formats.into_iter().find(|other| key.formats.has(*other)));
        let guess = home.is_none().then(|| self.guess_key(&place, object)).flatten();
        let advice = match home {
            _ if name == "<<" => {
                "Kortix does not merge `<<`, so nothing comes in from the anchor. Write the keys out.".into()
            }
            _ if name.starts_with(ecma::is_space) => {
                "The line is indented with a space that is not a plain one.".into()
            }
            Some(home) if home < format => format!("It belongs to {}, and this is {}.", home.label(), format.label()),
            Some(home) => format!("It came with {}, and this is {}.", home.label(), format.label()),
            None => String::new(),
        };
        let is_known_to_do_nothing = matches!(object.others, Others::RefusedFromV3);
        let is_for_other_readers = name.starts_with("x-") || place.node.anchored;
        let is_about_access = name.contains("permission")
            || place.node.folds_to(&["ask", "deny"])
            || (home.is_some() && place.parent().is_some_and(|map| map.parent().is_some()));
        let is_unexplained = severity.is_some() && guess.is_none() && advice.is_empty();
        let advice = if is_unexplained { list_keys(object, format) } else { advice };
        let (severity, code, problem) = match severity {
            Some(severity) => (severity, UNKNOWN_KEY, "is not a key of"),
            None if is_for_other_readers && guess.is_none() => return,
            None if guess.is_some() => (Severity::Risk, MISSPELT_KEY, "does nothing in"),
            None if home.is_none() && !advice.is_empty() => (Severity::Risk, IGNORED_KEY, "does nothing in"),
            None if is_known_to_do_nothing => {
                (if is_about_access { Severity::Risk } else { Severity::Hint }, IGNORED_KEY, "does nothing in")
            }
            None => return,
        };
        let spacing = mend::plain_spaces(self, &place);
        self.report(severity, code, &place, format!("`{name}` {problem} {}.", object.noun))
            .add(&advice)
            .suggest(guess)
            .offer(spacing);
    }

    fn guess_key(&self, place: &Place, object: &Object) -> Option<Guess> {
        let (name, mut offered) = (place.name(), object.offered(self.format).map(|key| key.name));
        if name.starts_with(ecma::is_space) {
            return None;
        }
        let synonym = match name {
            "version" if matches!(place.node.as_integer(), Some(2.0 | 3.0)) => "kortix_version",
            "permissions" if !place.node.is_map() => "kortix_permissions",
            _ => "",
        };
        if object.key(synonym, self.format).is_some() {
            return Some(self.offer_instead(place, synonym));
        }
        // Where other keys are allowed, a short one that is near a known key is as likely a word of its own.
        if matches!(object.others, Others::Ignored) {
            let most_slips = if name.len() < 4 { 0 } else { name.len().div_ceil(8).min(2) };
            return self
                .suggester
                .nearest_within(name, most_slips, &mut offered)
                .map(|key| self.offer_instead(place, key));
        }
        self.guess(place, name, &mut offered)
    }
}

/// A sentence on what could stand in place of an unknown key. The commonest keys come first in each table.
fn list_keys(object: &Object, format: Format) -> String {
    const MOST_LISTED: usize = 10;
    let names: Vec<&str> = object.offered(format).map(|key| key.name).collect();
    match names.get(..MOST_LISTED).filter(|_| names.len() > MOST_LISTED) {
        Some(first) => format!("Remove it, or use one such as {}.", mend::one_of(first)),
        None => format!("Remove it, or use {}.", mend::one_of(&names)),
    }
}

fn is_choice(node: &Node, words: &[&str], compare: Compare) -> bool {
    match compare {
        Compare::Exact => node.as_str().is_some_and(|text| words.contains(&text)),
        Compare::Trimmed => node.trimmed().is_some_and(|text| words.contains(&text)),
        Compare::Folded => node.folds_to(words),
    }
}
