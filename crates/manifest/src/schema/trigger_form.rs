//! A trigger written as `on` and `run`. Kortix turns it into the flat form, and reports at the flat form's paths.

use remit_syntax::{Entry, Map, Node, emit};

use super::values::{MAP, URL_PATH};
use crate::{
    Code,
    checker::{
        Checker, Place,
        shape::{Compare, Key, Object, Others, Shape, Vocabulary, described, key},
    },
    codes::{CONFLICTING_KEYS, MISSING_KEY},
};

/// Kortix drops the keys of `on` and `run` that this kind of trigger does not take.
const DROPPED_TRIGGER_KEY: Code = Code("dropped-trigger-key");

const FIXED_INPUT: Shape =
    Shape::Rule("a map of at most 64 KiB", |node| node.is_map() && emit::json(node).len() <= 64 * 1024);

const TEXT: Shape = described(&Shape::Text);

/// Keys that read the same on a flat trigger and under `on`.
pub(super) const SOURCE_KEYS: [Key; 9] = [
    key("cron", TEXT, "The schedule: second, minute, hour, day, month and weekday."),
    key("timezone", TEXT, "The schedule's time zone, such as `Europe/Berlin`. The default is UTC."),
    key("every", TEXT, "Fires at this interval, such as `15m`."),
    key("connector", TEXT, "The connector whose event fires it.").naming(Vocabulary::Connectors),
    key("event", TEXT, "The event's name."),
    key("account", TEXT, "The connector account to listen on."),
    key("source", TEXT, "Where the event comes from."),
    key("config", described(&MAP), "Settings of the event's subscription."),
    key("app", TEXT, "The App whose events fire it.").naming(Vocabulary::Apps),
];

/// Keys that read the same on a flat trigger and under `run`.
pub(super) const RUN_KEYS: [Key; 5] = [
    key("agent", TEXT, "The agent to run. The default is `default_agent`.").naming(Vocabulary::Agents),
    key(
        "prompt",
        TEXT,
        "What the agent is told. `{{ payload }}` stands for all that came with the firing. An agent with `run` needs none.",
    ),
    key("model", Shape::Any, "The model for its runs."),
    key("session_id", TEXT, "The session that a pinned trigger prompts."),
    key("session_key", TEXT, "Runs with the same key share a session."),
];

/// Keys of `target`, which `run` takes too.
pub(super) const TARGET_KEYS: [Key; 3] = [
    key("path", URL_PATH, "The path to call on the App."),
    key("method", Shape::Choice(&["POST", "GET"], Compare::Exact), "The HTTP method."),
    key(
        "payload",
        MAP,
        "The body to send to an App. For an agent, fixed input that each firing's own payload overrides.",
    ),
];

pub(super) const ON: Object = Object {
    noun: "`on`",
    others: Others::Refused,
    keys: &[
        &SOURCE_KEYS,
        &[
            key("at", Shape::Any, "Fires once, at this ISO 8601 date and time."),
            key("webhook", described(&Shape::Object(&WEBHOOK)), "Fires on a signed HTTP request."),
        ],
    ],
};

const WEBHOOK: Object = Object {
    noun: "`webhook`",
    others: Others::Ignored,
    keys: &[&[key("secret", Shape::Text, "The secret that signs its requests.").naming(Vocabulary::Secrets)]],
};

pub(super) const RUN: Object = Object {
    noun: "`run`",
    others: Others::Refused,
    keys: &[
        &RUN_KEYS,
        &[
            key(
                "session",
                Shape::Choice(&["fresh", "reuse", "pinned", "keyed"], Compare::Folded),
                "Whether each run gets a new session.",
            ),
            key("app", Shape::Text, "The App to call, in place of an agent.").naming(Vocabulary::Apps),
        ],
        &TARGET_KEYS,
    ],
};

/// The keys of `on` that select a form, the trigger's type, and the keys that the form reads. The first that fits wins.
const FORMS: [(&[&str], &str, &[&str]); 6] = [
    (&["cron"], "cron", &["cron", "timezone"]),
    (&["every"], "cron", &["every"]),
    (&["at"], "cron", &["at", "timezone"]),
    (&["webhook"], "webhook", &["webhook"]),
    (&["event", "app"], "app", &["event", "app"]),
    (&["event"], "event", &["event", "connector", "account", "source", "config"]),
];

/// The first of a key and its alias that is a string, reported under the key's name.
pub(super) fn aliased<'p>(trigger: &'p Place, name: &'p str, alias: &'p str) -> Option<Place<'p>> {
    [name, alias]
        .into_iter()
        .find_map(|key| trigger.get(key).filter(|place| place.node.as_str().is_some()))
        .map(|place| place.named(name))
}

/// The flat form of a trigger that is not written in it.
pub(super) fn flatten(checker: &mut Checker, trigger: &Place) -> Option<Node> {
    let (on, run) = (trigger.key("on"), trigger.key("run"));
    let mut flat = trigger.node.as_map().filter(|_| trigger.node.has("on") || run.node.is_map())?.clone();
    for (place, object) in [(&on, &ON), (&run, &RUN)] {
        flat.remove(place.name());
        if trigger.node.has(place.name()) {
            checker.check(place, &MAP);
        } else {
            let message = "`on` and `run` go together: `on` says what fires the trigger, and `run` holds its `agent` and `prompt`.";
            checker.error(MISSING_KEY, place, message.into());
        }
        for unknown in place.entries() {
            if object.key(unknown.name(), checker.format).is_none() {
                checker.unknown_key(&unknown, object);
            }
        }
    }
    if let Some(kind) = trigger.get("type") {
        checker.error(CONFLICTING_KEYS, &kind.on_key(), "`on` gives the trigger its type. Remove `type`.".into());
    }
    flatten_on(checker, &on, &mut flat);
    flatten_run(checker, &run, &mut flat);
    Some(Node::map(flat).at(trigger.node.span))
}

fn renamed(entry: &Entry, key: &str) -> Entry {
    Entry { key: key.into(), ..entry.clone() }
}

fn report_dropped(checker: &mut Checker, holder: &Place, key: &str, reason: &str) {
    checker.risk(
        DROPPED_TRIGGER_KEY,
        &holder.key(key).on_key(),
        format!("Kortix drops `{key}` here, because {reason}."),
    );
}

fn flatten_on(checker: &mut Checker, on: &Place, flat: &mut Map) {
    let Some((selectors, kind, read)) =
        FORMS.iter().find(|(selectors, ..)| selectors.iter().all(|key| on.node.has(key)))
    else {
        return;
    };
    flat.insert(Entry::made("type", Node::string(kind).at(on.span())));
    for entry in on.node.entries() {
        match &*entry.key {
            key if ON.key(key, checker.format).is_none() => {}
            key if !read.contains(&key) => {
                report_dropped(checker, on, key, &format!("`{}` does not read it", selectors.join("` with `")))
            }
            "at" => _ = flat.insert(renamed(entry, "run_at")),
            "webhook" => _ = entry.value.entry("secret").map(|secret| flat.insert(renamed(secret, "secret_env"))),
            "event" if *kind == "app" => {
                if entry.value.as_str().is_some_and(|name| name != "*") {
                    let mut filter =
                        flat.entry("filter").and_then(|filter| filter.value.as_map()).cloned().unwrap_or_default();
                    filter.insert(renamed(entry, "event.name"));
                    flat.insert(Entry::made("filter", Node::map(filter).at(entry.key_span)));
                }
            }
            _ => _ = flat.insert(entry.clone()),
        }
    }
}

fn flatten_run(checker: &mut Checker, run: &Place, flat: &mut Map) {
    let mut target = Map::default();
    for entry in run.node.entries() {
        match &*entry.key {
            "session" => _ = flat.insert(renamed(entry, "session_mode")),
            "app" | "path" | "method" | "payload" if run.node.has("app") => _ = target.insert(entry.clone()),
            "payload" => {
                checker.advise_on(&run.key("payload"), &FIXED_INPUT, "Kortix may refuse or ignore it.");
                flat.insert(entry.clone());
            }
            key @ ("path" | "method") => report_dropped(checker, run, key, "it needs `app` beside it"),
            _ => _ = flat.insert(entry.clone()),
        }
    }
    if run.node.has("app") {
        flat.insert(Entry::made("target", Node::map(target).at(run.span())));
    }
}
