//! Cron expressions, as the npm package `croner` 9 reads them, with Kortix's limit of one run a minute.

use remit_syntax::ecma;

use super::values::is_digits;

pub(super) enum Schedule {
    Complete,
    /// It has no seconds field.
    FiveFields,
    /// It is valid, and its date never occurs.
    Never,
}

struct Field {
    name: &'static str,
    least: u32,
    most: u32,
    largest_step: u32,
    /// Three-letter names for the values from `least` on.
    words: &'static [&'static str],
}

const MONTHS: &[&str] = &["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const SECOND: Field = Field { name: "second", least: 0, most: 59, largest_step: 60, words: &[] };
const MINUTE: Field = Field { name: "minute", ..SECOND };
const HOUR: Field = Field { name: "hour", least: 0, most: 23, largest_step: 24, words: &[] };
const DAY: Field = Field { name: "day", least: 1, most: 31, largest_step: 31, words: &[] };
const MONTH: Field = Field { name: "month", least: 1, most: 12, largest_step: 12, words: MONTHS };
const WEEKDAY: Field = Field {
    name: "weekday",
    least: 0,
    most: 7,
    largest_step: 7,
    words: &["sun", "mon", "tue", "wed", "thu", "fri", "sat"],
};
const LONGEST_MONTHS: [u32; 12] = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

/// The error is a message.
pub(super) fn read(text: &str) -> Result<Schedule, String> {
    if ["@yearly", "@annually", "@monthly", "@weekly", "@daily", "@hourly"]
        .iter()
        .any(|name| text.eq_ignore_ascii_case(name))
    {
        return Ok(Schedule::Complete);
    }
    let fields: Vec<&str> = text.split(ecma::is_space).filter(|field| !field.is_empty()).take(7).collect();
    let (second, [minute, hour, day, month, weekday]) = match *fields.as_slice() {
        [minute, hour, day, month, weekday] => (None, [minute, hour, day, month, weekday]),
        [second, minute, hour, day, month, weekday] => (Some(second), [minute, hour, day, month, weekday]),
        _ => return Err(
            "A cron expression has six fields: second, minute, hour, day, month and weekday, as in `0 30 9 * * mon`."
                .into(),
        ),
    };
    let seconds = SECOND.read(second.unwrap_or("0"))?;
    MINUTE.read(minute)?;
    HOUR.read(hour)?;
    let (days, months) = (DAY.read(day)?, MONTH.read(month)?);
    WEEKDAY.read(weekday)?;

    let has_a_day = |(month, length): (u32, u32)| months & (1 << month) != 0 && days.trailing_zeros() <= length;
    if weekday == "*" && !day.contains('L') && !(1..).zip(LONGEST_MONTHS).any(has_a_day) {
        Ok(Schedule::Never)
    } else if seconds.count_ones() > 1 {
        Err("This fires more than once a minute, which Kortix refuses. The first of six fields is seconds: make it one number.".into())
    } else {
        Ok(if second.is_some() { Schedule::Complete } else { Schedule::FiveFields })
    }
}

impl Field {
    /// The values that a field selects, as bits.
    fn read(&self, written: &str) -> Result<u64, String> {
        let has_last_day = self.name == DAY.name && written.contains('L');
        let text = self.in_digits(written, has_last_day);
        let is_legal = |next: char| {
            next.is_ascii_digit() || "*,-/".contains(next) || (self.name == WEEKDAY.name && "#L".contains(next))
        };
        let add = |bits, item: &str| Some(bits | if item.is_empty() && has_last_day { 0 } else { self.item(item)? });
        let bits = text.chars().all(is_legal).then(|| text.split(',').try_fold(0, add)).flatten();
        bits.ok_or_else(|| {
            let Self { name, least, most, .. } = self;
            format!("`{written}` is not a valid {name} field. It takes {least} to {most}, as `*`, `n`, `a-b`, `*/step` or a list of those.")
        })
    }

    fn in_digits(&self, written: &str, has_last_day: bool) -> String {
        let mut text = String::new();
        let (mut rest, mut drops_last, mut takes_any) = (written, has_last_day, true);
        while let Some(next) = rest.chars().next() {
            let word = (self.least..)
                .zip(self.words)
                .find(|(_, word)| rest.get(..3).is_some_and(|ahead| ahead.eq_ignore_ascii_case(word)));
            match (word, next) {
                (Some((0, _)), _) if text.ends_with('-') => text.push('7'),
                (Some((value, _)), _) => text.push_str(&value.to_string()),
                (None, 'L') if drops_last => drops_last = false,
                (None, '?') if takes_any => {
                    takes_any = false;
                    text.push('1');
                }
                (None, _) => text.push(next),
            }
            rest = rest.get(if word.is_some() { 3 } else { next.len_utf8() }..).unwrap_or_default();
        }
        text
    }

    fn item(&self, item: &str) -> Option<u64> {
        // A number is read up to its first non-digit, as by JavaScript's `parseInt`.
        let number = |text: &str| text.split(|next: char| !next.is_ascii_digit()).next()?.parse::<u32>().ok();
        let (values, nth) =
            item.split_once('#').filter(|_| item.contains('-') || !item.contains('/')).unwrap_or((item, ""));
        if !matches!(nth, "" | "L" | "1" | "2" | "3" | "4" | "5")
            || values.matches('-').count() > 1
            || values.matches('/').count() > 1
        {
            return None;
        }
        let (range, step) = values.split_once('/').map_or((values, None), |(range, step)| (range, Some(step)));
        let (first, last) = match (range.split_once('-'), step) {
            (_, Some(step)) if step.contains('-') => return None,
            (Some((first, last)), Some(step)) if ![first, last, step].into_iter().all(is_digits) => return None,
            (Some((first, last)), _) => (number(first)?, number(last)?),
            (None, _) if item == "*" || (step.is_some() && matches!(range, "" | "*")) => (self.least, self.most),
            (None, Some(_)) => (number(range)?, self.most),
            (None, None) => (number(range)?, number(range)?),
        };
        let step = step.map_or(Some(1), number).filter(|step| (1..=self.largest_step).contains(step))?;
        (self.least <= first && first <= last && last <= self.most)
            .then(|| (first..=last).step_by(step as usize).fold(0, |bits, value| bits | 1 << value))
    }
}
