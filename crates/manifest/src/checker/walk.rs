//! Checks a value against its shape.

use remit_syntax::{Node, Value, ecma};

use super::{
    Checker, Place, mend,
    shape::{Compare, Dict, Object, Others, Shape},
};
use crate::{
    Code, Severity,
    codes::{INVALID_NAME, MISSING_KEY, UNUSED_KEY},
};

/// A size or a timeout is above the most that Kortix gives.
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
        self.demote_since(before, Severity::Risk, consequence);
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
}

fn is_choice(node: &Node, words: &[&str], compare: Compare) -> bool {
    match compare {
        Compare::Exact => node.as_str().is_some_and(|text| words.contains(&text)),
        Compare::Trimmed => node.trimmed().is_some_and(|text| words.contains(&text)),
        Compare::Folded => node.folds_to(words),
    }
}
