//! When a `cron` trigger fires: an interval, one date, or an expression in a time zone.

use remit_syntax::Node;

use super::{
    cron,
    trigger_form::aliased,
    values::{duration_seconds, is_digits},
};
use crate::{
    Code,
    checker::{Checker, Place, shape::Shape},
    codes::{CONFLICTING_KEYS, MISSING_KEY},
};

/// The cron expression, date or time zone cannot be read, or fires too often. Ranges do not wrap around.
const INVALID_SCHEDULE: Code = Code("invalid-schedule");
/// Kortix may accept this date or time zone, and not run the trigger when it seems to say.
const UNCERTAIN_SCHEDULE: Code = Code("uncertain-schedule");
/// Adding a `0` for the seconds keeps the schedule.
const FIVE_FIELD_CRON: Code = Code("five-field-cron");
/// A trigger has both `run_at` and `cron`.
const IGNORED_CRON: Code = Code("ignored-cron");

const DURATION: Shape =
    Shape::Rule("a number and one unit, such as `90s`, `15m`, `2h` or `1d`, of a minute or more", |node| {
        duration_seconds(node).is_some_and(|seconds| seconds >= 60)
    });
/// Three-letter names that are zones of their own. Whether any other passes depends on the engine.
const SHORT_ZONES: &[&str] =
    &["utc", "uct", "gmt", "cet", "eet", "met", "wet", "est", "mst", "hst", "prc", "roc", "rok"];

pub(super) fn check(checker: &mut Checker, trigger: &Place) {
    let given = |name, alias| aliased(trigger, name, alias).filter(|place| place.node.non_blank().is_some());
    let (expression, date) = (given("cron", "schedule"), given("run_at", "runAt"));
    let zone_is_usable = trigger.get("timezone").is_none_or(|zone| check_zone(checker, &zone));
    checker.check_if_present(trigger, "max_lateness", &DURATION);
    match (trigger.get("every"), date, expression) {
        (Some(every), None, None) => _ = checker.check(&every, &DURATION),
        (Some(every), ..) => {
            checker.error(CONFLICTING_KEYS, &every, "Keep only one of `every`, `cron` and `run_at`.".into());
        }
        (None, Some(date), expression) => {
            check_date(checker, &date);
            if let Some(expression) = expression {
                checker.risk(
                    IGNORED_CRON,
                    &expression,
                    "With `run_at` the trigger fires once, and this schedule is ignored. Remove one.".into(),
                );
            }
        }
        (None, None, Some(expression)) if zone_is_usable => check_expression(checker, &expression),
        (None, None, Some(_)) => {}
        (None, None, None) => {
            let message = "A cron trigger needs `cron`, `every` or `run_at`, as text: `cron: \"0 0 9 * * *\"`.";
            checker.error(MISSING_KEY, &trigger.key("cron"), message.into());
        }
    }
}

/// False for an unknown name, which keeps Kortix from reading the expression.
fn check_zone(checker: &mut Checker, zone: &Place) -> bool {
    let Some(name) = zone.node.non_blank() else {
        checker.check(zone, &Shape::Text);
        return true;
    };
    let is_short = name.len() == 3 && name.bytes().all(|letter| letter.is_ascii_alphabetic());
    let is_offset = name.strip_prefix(['+', '-']).is_some_and(|offset| offset.split(':').all(is_digits));
    if zone.node.folds_to(SHORT_ZONES) {
        true
    } else if is_short || is_offset {
        let message = format!("Kortix may not know the time zone `{name}`. Use a name such as `Europe/Berlin`.");
        checker.risk(UNCERTAIN_SCHEDULE, zone, message);
        true
    } else {
        let is_known = checker.source.platform.is_time_zone(name);
        if !is_known {
            checker.error(
                INVALID_SCHEDULE,
                zone,
                format!("`{name}` is not a time zone. Use a name such as `Europe/Berlin` or `UTC`."),
            );
        }
        is_known
    }
}

fn check_date(checker: &mut Checker, place: &Place) {
    let text = place.node.trimmed().unwrap_or_default();
    let advice = "Write it as `2030-01-31T09:00:00Z`.";
    let (date, time) = text.split_once('T').map_or((text, None), |(date, time)| (date, Some(time)));
    let numbers = fixed_numbers(date, '-', &[4, 2, 2]);
    match numbers.as_deref() {
        Some([_, 1..=12, 1..=31]) if time.is_none_or(is_iso_time) => {}
        Some([_, 0 | 13.., _]) => {
            checker.error(INVALID_SCHEDULE, place, "There is no such month.".into()).add(advice);
        }
        _ if !text.contains(|next: char| next.is_ascii_digit()) => {
            checker.error(INVALID_SCHEDULE, place, "This is not a date.".into()).add(advice);
        }
        _ => _ = checker.risk(UNCERTAIN_SCHEDULE, place, "Kortix may misread this date.".into()).add(advice),
    }
}

/// Numbers of exactly these widths, joined by `separator`.
fn fixed_numbers(text: &str, separator: char, widths: &[usize]) -> Option<Vec<u32>> {
    let fits =
        text.split(separator).map(|part| is_digits(part).then_some(part.len())).eq(widths.iter().copied().map(Some));
    fits.then(|| text.split(separator).filter_map(|part| part.parse().ok()).collect())
}

fn is_iso_time(text: &str) -> bool {
    let (clock, offset) = text.split_once(['+', '-']).unwrap_or((text.strip_suffix('Z').unwrap_or(text), "00:00"));
    let (clock, fraction) = clock.split_once('.').unwrap_or((clock, "0"));
    let numbers = fixed_numbers(clock, ':', &[2, 2, 2]).or_else(|| fixed_numbers(clock, ':', &[2, 2]));
    matches!(numbers.as_deref(), Some([0..=23, 0..=59] | [0..=23, 0..=59, 0..=59]))
        && is_digits(fraction)
        && matches!(fixed_numbers(offset, ':', &[2, 2]).as_deref(), Some([0..=23, 0..=59]))
}

fn check_expression(checker: &mut Checker, place: &Place) {
    let text = place.node.trimmed().unwrap_or_default();
    if text.find(':').is_some_and(|at| at > 0) && !text.split(':').all(is_digits) {
        return check_date(checker, place);
    }
    match cron::read(text) {
        Err(fault) => _ = checker.error(INVALID_SCHEDULE, place, fault),
        Ok(cron::Schedule::Never) => {
            checker.risk(UNCERTAIN_SCHEDULE, place, "This date never occurs, so the trigger never fires.".into());
        }
        Ok(cron::Schedule::FiveFields) => {
            let edit = checker.fixer.replace(place.node, &Node::string(&format!("0 {text}")));
            let message = "Five fields work, but Kortix documents six, with seconds first.";
            checker.hint(FIVE_FIELD_CRON, place, message.into()).safe_fix("Add the seconds", edit);
        }
        Ok(cron::Schedule::Complete) => {}
    }
}
