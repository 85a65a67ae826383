//! `evals`. Kortix has these rules, but its validator is not known to apply them, so every fault is advice.

use remit_syntax::Node;

use super::{
    agent,
    values::{COUNT, LOOSE_PATH, MAP, NON_BLANK, SLUG_RULE},
};
use crate::{
    checker::{
        Checker, Place,
        shape::{Compare, Dict, NO_FORMAT, Object, Others, Shape, Vocabulary, key},
    },
    codes::MISSING_KEY,
    names,
};

const CONFIG_ENDINGS: &[&str] = &[".yaml", ".yml", ".json"];
const SUPPLIED_AGENTS: &[&str] = &["default", "oracle", "nop"];

pub(super) const EVALS: Shape = Shape::Custom(&SUITES, |checker, evals| {
    checker.advise_on(evals, &SUITES, "Kortix may refuse the manifest, or fail to run the suite.");
});

const SUITES: Shape = Shape::Dict(&Dict {
    name: (SLUG_RULE, names::is_slug),
    value: Shape::Then(&Shape::Object(&SUITE), check_suite),
    skips_bad_names: NO_FORMAT,
});

const SUITE: Object = Object {
    noun: "an evaluation suite",
    others: Others::Warned,
    keys: &[&[
        key("config", CONFIG, "A file that holds the suite's settings.")
            .nullable()
            .naming(Vocabulary::Files(&CONFIG_ENDINGS)),
        key("tasks", SOURCES, "The tasks to run: a path, or a list of paths and of maps with `path` or `name`.")
            .nullable(),
        key("datasets", SOURCES, "Sets of tasks: a path, or a list of paths and of maps with `path` or `name`.")
            .nullable(),
        key(
            "agents",
            AGENTS,
            "Who attempts them: declared agents, `default`, `oracle` or `nop`. The default is `oracle`.",
        )
        .nullable()
        .naming(Vocabulary::Agents),
        key("n_attempts", ATTEMPTS, "How often each task is tried. The default is 1.").nullable(),
        key("n_concurrent_trials", TRIALS, "How many tries run at once. The default is 4.").nullable(),
        key("timeout_multiplier", FACTOR, "Scales every time limit.").nullable(),
        key("agent_timeout_multiplier", FACTOR, "Scales the agent's time limit.").nullable(),
        key("verifier_timeout_multiplier", FACTOR, "Scales the verifier's time limit.").nullable(),
        key("job_name", NON_BLANK, "The name of its runs.").nullable(),
        key("metrics", Shape::List(&Shape::OrMap(&METRIC, &Shape::Object(&METRIC_MAP))), "How scores are combined.")
            .nullable(),
        key("retry", MAP, "When a failed try is repeated.").nullable(),
        key("environment", MAP, "Settings of the machine that tasks run on.").nullable(),
        key("verifier", MAP, "Settings of what scores a task.").nullable(),
        key("override_error_policy", MAP, "Overrides how errors are treated.").nullable(),
    ]],
};

const CONFIG: Shape = Shape::Rule("the path of a `.yaml`, `.yml` or `.json` file inside the project", |node| {
    node.trimmed()
        .is_some_and(|path| names::is_loose_path(path) && CONFIG_ENDINGS.iter().any(|ending| path.ends_with(ending)))
});
const ATTEMPTS: Shape = Shape::Then(&COUNT, |checker, count| _ = checker.check(count, &Shape::Bounded(1, 100)));
const TRIALS: Shape = Shape::Then(&COUNT, |checker, count| _ = checker.check(count, &Shape::Bounded(1, 32)));
const FACTOR: Shape =
    Shape::Rule("a number above 0", |node| node.as_number().is_some_and(|factor| factor > 0.0 && factor.is_finite()));

const METRIC: Shape = Shape::Choice(&["mean", "sum", "min", "max"], Compare::Exact);
const METRIC_MAP: Object = Object {
    noun: "a metric",
    others: Others::Ignored,
    keys: &[&[key("type", METRIC, "How scores are combined.").required()]],
};

const SOURCE_LIST: Shape = Shape::List(&Shape::OrMap(&LOOSE_PATH, &Shape::Then(&Shape::Object(&SOURCE), check_source)));
const SOURCES: Shape = Shape::Custom(&SOURCE_LIST, |checker, sources| {
    checker.check(sources, if sources.node.is_list() { &SOURCE_LIST } else { &LOOSE_PATH });
});
const SOURCE: Object = Object {
    noun: "a task or a dataset",
    others: Others::Ignored,
    keys: &[&[
        key("path", LOOSE_PATH, "Its folder in the project.").nullable(),
        key("name", NON_BLANK, "Its published name.").nullable(),
    ]],
};

const AGENT_NAME: Shape = Shape::Then(&NON_BLANK, |checker, place| {
    if let Some(name) = place.node.trimmed().filter(|name| !SUPPLIED_AGENTS.contains(name)) {
        agent::require_declared(checker, place, name);
    }
});
const AGENT_LIST: Shape = Shape::List(&Shape::OrMap(&AGENT_NAME, &Shape::Object(&AGENT)));
const AGENTS: Shape = Shape::Custom(&AGENT_LIST, |checker, agents| match agents.node.as_list() {
    Some([]) => _ = checker.invalid(agents, "an agent's name, or a list with at least one"),
    Some(_) => _ = checker.check(agents, &AGENT_LIST),
    None => _ = checker.check(agents, &AGENT_NAME),
});
const AGENT: Object = Object {
    noun: "a suite's agent",
    others: Others::Ignored,
    keys: &[&[
        key("name", AGENT_NAME, "A declared agent, `default`, `oracle` or `nop`.")
            .required()
            .naming(Vocabulary::Agents),
        key("model_name", NON_BLANK, "The model to run it on.").nullable(),
    ]],
};

fn check_suite(checker: &mut Checker, suite: &Place) {
    let is_given =
        |key: &&str| suite.node.get_set(key).is_some_and(|value| !value.as_list().is_some_and(<[Node]>::is_empty));
    if !["config", "tasks", "datasets"].iter().any(is_given) {
        checker.error(MISSING_KEY, suite, "A suite needs `tasks`, `datasets` or `config`.".into());
    }
}

fn check_source(checker: &mut Checker, source: &Place) {
    if source.node.get_set("path").or(source.node.get_set("name")).is_none() {
        checker.error(MISSING_KEY, source, "This entry needs `path` or `name`.".into());
    }
}
