//! `triggers`, in their flat form. `trigger_form` turns `on` and `run` into that.

use remit_syntax::{Node, Value};

use super::{
    agent, placeholders, schedule,
    trigger_form::{self, RUN_KEYS, SOURCE_KEYS, TARGET_KEYS, aliased},
    values::{APP_SLUG, COUNT, ENV_NAME_RULE, MAP, NON_BLANK, SLUG, SWITCH, duration_seconds, is_filled},
};
use crate::{
    Code, Format, Severity, builtin,
    checker::{
        Checker, Place,
        shape::{CURRENT, Compare, FROM_V2, Object, Others, Shape, VERSIONED, Vocabulary, described, key},
    },
    codes::{CONFLICTING_KEYS, MISSING_KEY},
    names,
};

/// A trigger's `filter` is malformed. In the current format, a change request's `base` takes only a branch's name.
const INVALID_FILTER: Code = Code("invalid-filter");
/// A keyed trigger shares a session between runs with the same key. Kortix does not check that it has one.
const MISSING_SESSION_KEY: Code = Code("missing-session-key");

pub(super) const TRIGGERS: Shape =
    Shape::Then(&Shape::List(&Shape::Custom(&Shape::Object(&TRIGGER), check_entry)), |checker, triggers| {
        checker.unique(triggers, "slug")
    });

const TEXT: Shape = described(&Shape::Text);
const SESSION_MODES: Shape = Shape::Choice(&["fresh", "reuse", "pinned", "keyed"], Compare::Folded);
const SECRET_NAME: Shape = Shape::Rule(ENV_NAME_RULE, |node| node.trimmed().is_some_and(names::is_env_name));
const SILENCE: Shape = Shape::Rule("a duration from `5m` to `30d`", |node| {
    duration_seconds(node).is_some_and(|seconds| (300..=30 * 86_400).contains(&seconds))
});

const TRIGGER: Object = Object {
    noun: "a trigger",
    others: Others::Ignored,
    keys: &[
        &[
            key("slug", SLUG, "The trigger's name.").required(),
            key("name", Shape::Any, "Its name as people see it."),
            key(
                "type",
                Shape::Choice(&["cron", "webhook", "event", "app", "change_request"], Compare::Trimmed),
                "What fires it.",
            )
            .required(),
            key("on", described(&Shape::Object(&trigger_form::ON)), "What fires it, in place of `type` and its keys."),
            key("run", described(&Shape::Object(&trigger_form::RUN)), "What it starts. Goes with `on`."),
            key("enabled", SWITCH, "Set to `false` to pause it."),
            key("run_at", TEXT, "Fires once, at this ISO 8601 date and time."),
            key("max_lateness", TEXT, "Skips a run that would start later than this, such as `10m`."),
            key("secret_env", TEXT, "The secret that signs the webhook's requests.").naming(Vocabulary::Secrets),
            key("session_mode", described(&SESSION_MODES), "Whether each run gets a new session."),
            key("max_runs_per_hour", COUNT, "The most runs in an hour. The default is 60."),
            key("max_runs_per_day", COUNT, "The most runs in a day."),
            key(
                "overlap",
                Shape::Choice(&["skip", "allow"], Compare::Exact),
                "Whether a run may start while another goes on. The default is `skip` for a schedule, and otherwise `allow`.",
            ),
            key("filter", Shape::Then(&MAP, check_filter), "Fires only for payloads whose fields have these values.")
                .nullable(),
            key("target", Shape::Object(&TARGET), "Calls an App, in place of an agent."),
            key("expect_event_within", TEXT, "Raises an alert when the App stays silent this long.").only(CURRENT),
            key("expect_event_within", Shape::Any, "").only(VERSIONED),
            key("session_readers", SESSION_READERS, "Who may read the sessions that it starts.").only(CURRENT),
            key("prompt_template", Shape::Any, ""),
            key("schedule", Shape::Any, ""),
            key("runAt", Shape::Any, ""),
            key("secretEnv", Shape::Any, ""),
            key("sessionMode", Shape::Any, ""),
            key("sessionId", Shape::Any, ""),
        ],
        &SOURCE_KEYS,
        &RUN_KEYS,
    ],
};

const TARGET: Object = Object {
    noun: "`target`",
    others: Others::Refused,
    keys: &[&[key("app", APP_SLUG, "The App to call.").required().naming(Vocabulary::Apps)], &TARGET_KEYS],
};

pub(super) const SESSION_READERS: Shape = Shape::Object(&Object {
    noun: "session readers",
    others: Others::Refused,
    keys: &[&[
        key(
            "humans",
            Shape::Choice(&["none", "members"], Compare::Exact),
            "The people who may read them. The default is `none`.",
        ),
        key("agents", Shape::List(&SLUG), "The agents that may read them, each by name.").naming(Vocabulary::Agents),
    ]],
});

fn check_entry(checker: &mut Checker, written: &Place) {
    let flat = trigger_form::flatten(checker, written);
    let trigger = written.holding(flat.as_ref().unwrap_or(written.node));
    if checker.check(&trigger, &Shape::Object(&TRIGGER)) {
        check_agent(checker, written);
        check_run(checker, &trigger);
        check_source(checker, &trigger);
        if let Some(prompt) = aliased(&trigger, "prompt", "prompt_template") {
            placeholders::check(checker, &prompt, trigger.node);
        }
    }
}

fn require(checker: &mut Checker, trigger: &Place, key: &str, who: &str) {
    checker.error(MISSING_KEY, &trigger.key(key), format!("{who} needs `{key}`, as text that is not empty."));
}

fn check_agent(checker: &mut Checker, written: &Place) {
    let is_current = checker.format == Format::Current;
    let check = |checker: &mut Checker, place: &Place| match place.node.trimmed() {
        Some(name) if is_current && (name == "default" || builtin::RESERVED_AGENT_NAMES.contains(&name)) => {}
        Some("default") if !checker.root.get("agents").is_some_and(|agents| agents.has("default")) => {
            let edit = place.removal(checker.fixer);
            let message = "No agent is named `default`. To run the `default_agent`, leave `agent` out.";
            checker.unless_imported(agent::UNKNOWN_AGENT, place, message.into()).fix("Remove it", edit);
        }
        Some(name) => _ = agent::require_declared(checker, place, name),
        None if place.node.is_null() => {}
        None => _ = checker.invalid(place, "an agent's name"),
    };
    if FROM_V2.has(checker.format) {
        check(checker, &written.key("agent"));
        let (run, before) = (written.key("run"), checker.findings.len());
        if run.node.get("agent").and_then(Node::trimmed) != Some("default") {
            check(checker, &run.key("agent"));
        }
        checker.demote_since(
            before,
            Severity::Risk,
            "Kortix does not check this, and the trigger will fail when it fires.",
        );
    }
}

fn check_run(checker: &mut Checker, trigger: &Place) {
    let is_given = |name, alias| aliased(trigger, name, alias).is_some_and(|place| place.node.non_blank().is_some());
    if !trigger.node.has("target") && !is_given("prompt", "prompt_template") {
        require_prompt(checker, trigger);
    }
    let Some(mode) = aliased(trigger, "session_mode", "sessionMode") else { return };
    checker.check(&mode, &SESSION_MODES);
    if mode.node.folds_to(&["pinned"]) && !is_given("session_id", "sessionId") {
        require(checker, trigger, "session_id", "A pinned trigger");
    }
    if mode.node.folds_to(&["keyed"]) && !is_given("session_key", "sessionKey") {
        checker.risk(
            MISSING_SESSION_KEY,
            &mode,
            "A keyed trigger needs a `session_key` to tell its sessions apart.".into(),
        );
    }
}

/// An agent that runs a command gets the whole payload as its input, so its trigger may leave the prompt out.
fn require_prompt(checker: &mut Checker, trigger: &Place) {
    let is_left_out = ["prompt", "prompt_template"].iter().all(|key| trigger.node.get_set(key).is_none());
    if checker.format != Format::Current || !is_left_out {
        return require(checker, trigger, "prompt", "A trigger");
    }
    let named = trigger.node.get("agent").and_then(Node::non_blank).filter(|name| *name != "default");
    let name = named.or_else(|| checker.root.get("default_agent")?.non_blank());
    let (place, message) = (trigger.key("prompt"), "A trigger needs a `prompt`, unless its agent has `run`.".into());
    match name.map(|name| checker.root.get("agents")?.get(name)) {
        Some(Some(agent)) if agent.has("run") => {}
        Some(None) => _ = checker.unless_imported(MISSING_KEY, &place, message),
        _ => _ = checker.error(MISSING_KEY, &place, message),
    }
}

fn check_source(checker: &mut Checker, trigger: &Place) {
    let kind = trigger.node.get("type").and_then(Node::trimmed).unwrap_or_default();
    match kind {
        "cron" => schedule::check(checker, trigger),
        "webhook" => match aliased(trigger, "secret_env", "secretEnv") {
            Some(secret) => _ = checker.check(&secret, &SECRET_NAME),
            None => {
                let message = "A webhook trigger needs `secret_env` (or `on.webhook.secret`): the name of the secret that signs its requests.";
                checker.error(MISSING_KEY, &trigger.key("secret_env"), message.into());
            }
        },
        "event" => {
            for key in ["connector", "event"]
                .into_iter()
                .filter(|key| trigger.node.get(key).and_then(Node::non_blank).is_none())
            {
                require(checker, trigger, key, "An event trigger");
            }
            for (key, shape) in [("account", NON_BLANK), ("source", NON_BLANK), ("config", MAP)] {
                checker.check_if_present(trigger, key, &shape);
            }
        }
        "app" if trigger.node.has("app") => checker.check_if_present(trigger, "app", &APP_SLUG),
        "app" => require(checker, trigger, "app", "An App trigger"),
        "change_request" if checker.format == Format::Current => {
            let filter = trigger.key("filter");
            if let Some(base) = filter.get("base").filter(|base| base.node.is_map() || base.node.as_str() == Some("")) {
                checker.error(INVALID_FILTER, &base.reported_as(&filter), "`base` must be a branch's name.".into());
            }
        }
        _ => {}
    }
    if kind == "app" && checker.format == Format::Current {
        checker.check_if_present(trigger, "expect_event_within", &SILENCE);
    }
    for place in trigger.entries() {
        let is_foreign = match place.name() {
            "cron" | "schedule" | "run_at" | "runAt" | "timezone" | "secret_env" | "secretEnv" => {
                matches!(kind, "event" | "app")
            }
            "connector" | "account" | "source" | "event" | "config" => {
                matches!(kind, "cron" | "webhook" | "app" | "change_request")
            }
            "app" => !matches!(kind, "" | "app"),
            "every" | "max_lateness" => kind != "cron",
            "expect_event_within" if checker.format == Format::Current => kind != "app",
            _ => false,
        };
        if is_foreign {
            checker.error(
                CONFLICTING_KEYS,
                &place.on_key(),
                format!("`{}` does not go with this trigger's type. Remove it.", place.name()),
            );
        }
    }
}

fn check_filter(checker: &mut Checker, filter: &Place) {
    let is_scalar = |node: &Node| matches!(node.value, Value::String(_) | Value::Number(_) | Value::Bool(_));
    let is_test = |test: &Node| match test.entries() {
        [only] => {
            let operands = only.value.as_list().unwrap_or(std::slice::from_ref(&only.value));
            let are_scalars = !operands.is_empty() && operands.iter().all(is_scalar);
            match &*only.key {
                "exists" => only.value.as_bool().is_some(),
                "in" | "not" => are_scalars,
                "prefix" | "not_prefix" => are_scalars && operands.iter().all(|operand| operand.as_str() != Some("")),
                _ => false,
            }
        }
        _ => is_scalar(test),
    };
    for field in filter.entries().filter(|field| !is_filled(field.name()) || !is_test(field.node)) {
        let message =
            "A filter's field takes one value, or a map with one of `in`, `not`, `prefix`, `not_prefix` and `exists`.";
        checker.error(INVALID_FILTER, &field.reported_as(filter), message.into());
    }
}
