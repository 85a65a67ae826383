//! When a calendar event starts and ends.

use chrono::{DateTime, TimeDelta, Utc};

use crate::{
    arguments::{GateArgs, text},
    error::quote,
    platform::Platform,
};

pub(crate) fn check(args: &GateArgs, platform: &dyn Platform) -> Result<(), String> {
    let zone = text(args, "time_zone").filter(|zone| !zone.is_empty());
    if let Some(zone) = zone
        && platform.offset_seconds(zone, 0).is_none()
    {
        return Err(format!("`time_zone` is {}, which is not a time zone like Europe/Paris.", quote(zone)));
    }
    let moment = |name| {
        let read = |time| read_time(time, zone, platform).map_err(|problem| format!("`{name}` {problem}."));
        text(args, name).map(read).transpose()
    };
    let (start, end) = (moment("start")?, moment("end")?);
    if end.is_some() == args.contains_key("duration_minutes") {
        return Err("Give exactly one of `end` and `duration_minutes`.".into());
    }
    if end.is_some() && end <= start {
        return Err("`end` must be after `start`.".into());
    }
    Ok(())
}

fn read_time(time: &str, zone: Option<&str>, platform: &dyn Platform) -> Result<DateTime<Utc>, &'static str> {
    if let Some(moment) = parse_rfc3339(time) {
        return Ok(moment);
    }
    let wall = parse_rfc3339(&format!("{time}Z")).ok_or("must be an RFC 3339 time like 2030-01-31T09:00:00+01:00")?;
    zone.and_then(|zone| in_zone(wall, zone, platform)).ok_or("needs an offset, such as Z or +01:00, or a `time_zone`")
}

pub(crate) fn parse_rfc3339(time: &str) -> Option<DateTime<Utc>> {
    // chrono also takes a space for the `T` and a typographic minus, which calendar services refuse.
    let is_plain = time.bytes().all(|byte| byte.is_ascii_graphic());
    DateTime::parse_from_rfc3339(time).ok().filter(|_| is_plain).map(|moment| moment.to_utc())
}

/// As in iCalendar, a wall time that a clock change skips or repeats takes the offset from before the change.
fn in_zone(wall: DateTime<Utc>, zone: &str, platform: &dyn Platform) -> Option<DateTime<Utc>> {
    const DAY: i64 = 24 * 60 * 60;
    let offset_at = |shift: i64| platform.offset_seconds(zone, wall.timestamp() + shift);
    let (before, after) = (offset_at(-DAY)?, offset_at(DAY)?);
    let offset = [before, after].into_iter().find(|&offset| offset_at(-offset) == Some(offset)).unwrap_or(before);
    wall.checked_sub_signed(TimeDelta::try_seconds(offset)?)
}
