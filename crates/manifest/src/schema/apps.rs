//! `apps`. `app_release` has the keys that say how one is run.

use remit_syntax::{Node, Value, ecma};

use super::{
    app_release,
    values::{APP_SLUG_RULE, DOCKERFILES, LOOSE_PATH, NON_BLANK, SLUG_RULE, URL_PATH, is_list_of},
};
use crate::{
    Code,
    checker::{
        Checker, Place,
        shape::{Compare, Dict, NO_FORMAT, Object, Others, Shape, Vocabulary, key},
    },
    codes::MISSING_KEY,
    names,
};

/// An App's `display.parent` must be another App.
const UNKNOWN_APP: Code = Code("unknown-app");

const RESERVED_VARIABLES: &[&str] = &[
    "PORT",
    "PATH",
    "HOME",
    "PWD",
    "USER",
    "LOGNAME",
    "SHELL",
    "HOSTNAME",
    "TERM",
    "TMPDIR",
    "NODE_ENV",
    "NODE_OPTIONS",
    "LD_PRELOAD",
    "LD_LIBRARY_PATH",
    "SLACK_SIGNING_SECRET",
    "SLACK_BOT_TOKEN",
];

pub(super) const APPS: Shape = Shape::Dict(&Dict {
    name: (SLUG_RULE, names::is_slug),
    value: Shape::Then(&Shape::Object(&APP), check_app),
    skips_bad_names: NO_FORMAT,
});

const OTHER_APP: Shape = Shape::Rule(APP_SLUG_RULE, |node| node.as_str().is_some_and(names::is_app_slug));
const COMMAND: Shape = Shape::Rule("a list of words, such as `[node, server.js]`", |node| {
    !node.items().is_empty() && is_list_of(node, |word| !word.is_empty())
});
const LABELS: Shape = Shape::Rule("a list of at most 10 labels of lower-case letters, digits and `-`", |node| {
    node.items().len() <= 10 && is_list_of(node, |label| names::is_lower_name(label, names::is_lower_or_digit, "-", 31))
});
const VARIABLES: Shape = Shape::Dict(&Dict {
    name: ("upper-case letters, digits and `_`, and not one that Kortix sets, such as `PORT` or `NODE_ENV`", |name| {
        names::is_env_name(name)
            && !RESERVED_VARIABLES.contains(&name)
            && !name.starts_with("KORTIX_")
            && !name.starts_with("OPENCODE_")
    }),
    value: NON_BLANK,
    skips_bad_names: NO_FORMAT,
});
const TOOLS_FILE: Shape = Shape::Rule("a relative path to a `.json` or `.yaml` file", |node| {
    node.trimmed().map(|path| path.strip_prefix("./").unwrap_or(path)).is_some_and(|path| {
        path.split('/').all(|segment| !matches!(segment, "" | ".."))
            && (names::is_yaml_path(path) || names::has_extension(path, ".json"))
    })
});

const APP: Object = Object {
    noun: "an App",
    others: Others::Refused,
    keys: &[
        &[
            key(
                "type",
                Shape::Choice(&["static", "bundle", "dockerfile", "oci_image"], Compare::Exact),
                "How the App is built.",
            ),
            key("path", LOOSE_PATH, "The folder with its source.").nullable(),
            key("dockerfile", LOOSE_PATH, "The Dockerfile to build.").nullable().naming(DOCKERFILES),
            key("root", LOOSE_PATH, "The folder that a static App serves.").nullable(),
            key("output_dir", LOOSE_PATH, "The folder that its build writes.").nullable(),
            key("image", Shape::Text, "The container image to run.").nullable(),
            key("install_command", Shape::Text, "Installs its dependencies.").nullable(),
            key("build_command", Shape::Text, "Builds it.").nullable(),
            key("command", COMMAND, "The command that starts it, as a list of words."),
            key(
                "port",
                Shape::Rule(app_release::PORT_RULE, |node| {
                    as_javascript_number(node).is_some_and(app_release::is_port)
                }),
                "The port that it listens on.",
            ),
            key("spa", Shape::Bool, "Serves `index.html` for unknown paths."),
            key("always_on", Shape::Bool, "Keeps it running while idle."),
            key("readiness_path", URL_PATH, "A path that answers once it is ready."),
            key("idle_timeout_seconds", Shape::Bounded(120, 86_400), "How long it idles before it stops."),
            key("resources", Shape::Object(&RESOURCES), "The size of its machine."),
            key("env", VARIABLES, "Environment variables, and their values."),
            key("secrets", VARIABLES, "Environment variables, and the secrets that fill them.")
                .naming(Vocabulary::Secrets),
            key("uses", Shape::List(&Shape::Then(&OTHER_APP, check_use)), "Other Apps that it calls.")
                .naming(Vocabulary::Apps),
            key("labels", LABELS, "Labels for finding it."),
            key("display", Shape::Object(&DISPLAY), "How the dashboard shows it."),
            key("tools", TOOLS_FILE, "A file that describes the tools it offers to agents."),
            key("kind", Shape::Unused, ""),
            key("monthly_budget_usd", Shape::Unused, ""),
        ],
        &app_release::KEYS,
    ],
};

const RESOURCES: Object = Object {
    noun: "`resources`",
    others: Others::Refused,
    keys: &[&[
        key("cpu", Shape::Bounded(1, 64), "Processor cores."),
        key("memory_gb", Shape::Bounded(1, 512), "Memory, in GiB."),
        key("disk_gb", Shape::Bounded(1, 2048), "Disk, in GiB."),
    ]],
};

const DISPLAY: Object = Object {
    noun: "`display`",
    others: Others::Refused,
    keys: &[&[
        key("listed", Shape::Bool, "Shows it in the list of Apps."),
        key("preview", Shape::Choice(&["live", "none"], Compare::Exact), "Whether its card shows a live preview."),
        key("parent", Shape::Then(&OTHER_APP, check_parent), "The App that it is shown under.")
            .naming(Vocabulary::Apps),
    ]],
};

/// `Number(value)`, with nothing in place of NaN.
fn as_javascript_number(node: &Node) -> Option<f64> {
    match &node.value {
        Value::Number(number) => Some(*number),
        Value::Bool(value) => Some(f64::from(u8::from(*value))),
        Value::String(text) => ecma::string_to_number(text),
        Value::List(items) => {
            items.first().filter(|only| items.len() == 1 && only.as_bool().is_none()).and_then(as_javascript_number)
        }
        _ => None,
    }
}

fn check_app(checker: &mut Checker, app: &Place) {
    let kind = app.node.get("type").and_then(Node::as_str).unwrap_or_default();
    let is_container = matches!(kind, "dockerfile" | "oci_image");
    let has_port = app.node.has("port")
        || app.node.get("http_service").is_some_and(|service| service.has("internal_port"))
        || app.node.get("processes").is_some_and(Node::is_map);
    let missing = [
        ("image", kind == "oci_image" && app.node.get("image").and_then(Node::non_blank).is_none()),
        ("command", is_container && !app.node.has("command")),
        ("port", is_container && !has_port),
    ];
    for (key, _) in missing.into_iter().filter(|(_, is_missing)| *is_missing) {
        checker.error(MISSING_KEY, &app.key(key), format!("An App of the type `{kind}` needs `{key}`."));
    }
    if kind != "static" {
        app_release::check(checker, app);
    }
}

/// Whether the value two levels below an App names that App.
fn names_own_app(place: &Place) -> bool {
    place.parent().and_then(Place::parent).map(Place::name) == place.node.as_str()
}

fn check_use(checker: &mut Checker, place: &Place) {
    if names_own_app(place) {
        checker.invalid(place, "another App");
    }
}

fn check_parent(checker: &mut Checker, place: &Place) {
    let (name, apps) = (place.node.as_str().unwrap_or_default(), checker.root.get("apps"));
    if names_own_app(place) {
        checker.invalid(place, "another App");
    } else if !apps.is_some_and(|apps| apps.has(name)) {
        let guess =
            checker.guess(place, name, &mut apps.map(Node::entries).unwrap_or_default().iter().map(|app| &*app.key));
        checker
            .unless_imported(UNKNOWN_APP, place, format!("No App named `{name}` is declared under `apps`."))
            .suggest(guess);
    }
}
