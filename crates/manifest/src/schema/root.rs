//! The top level of a manifest.

use remit_syntax::{Node, TextEdit, ecma};

use super::{
    agent, apps, connectors, evals, harnesses, policies, registries, sandbox, spaces, tools, triggers,
    values::{LOOSE_PATH, MODULE_FILES, NON_BLANK, SWITCH},
};
use crate::{
    Code, Format, builtin,
    checker::{
        Checker, Place,
        shape::{
            CURRENT, Compare, FROM_V2, FROM_V3, Object, Others, Shape, UP_TO_V2, V1, V2, V2_AND_V3, Vocabulary,
            described, key,
        },
    },
    codes::UNUSED_KEY,
    names,
};

/// YAML without a version is in the current format. TOML must have one, and can only be version 1.
pub(crate) const INVALID_VERSION: Code = Code("invalid-version");
/// Without `kortix_version`, keys that only version 2 reads are errors.
const MISSING_VERSION: Code = Code("missing-version");
/// Kortix accepts an empty file, a list or a lone value, as a manifest that declares nothing.
const EMPTY_MANIFEST: Code = Code("empty-manifest");
/// Versions 2 and 3 need an agent. `scout: {}` is a whole agent, and `scout:` alone is not.
const NO_AGENTS: Code = Code("no-agents");
/// Versions 2 and 3 need a `default_agent`. It must be enabled and, from version 3 on, no subagent.
const INVALID_DEFAULT_AGENT: Code = Code("invalid-default-agent");
/// The manifest may list this name, but Kortix's secret store refuses it.
const UNSTORABLE_SECRET: Code = Code("unstorable-secret");

const LONGEST_SECRET_NAME: usize = 64;

const IN_EXTENSIONS: Shape =
    Shape::Gone("Use the top-level `extensions`, and each agent's `extensions` and `codemode`.", None);
const IMPORT_PATH: Shape = Shape::Rule("a path from the project's root, with no `./`, `..` or wildcard", |node| {
    node.as_str().is_some_and(names::is_import_path)
});
const YAML_FILES: Vocabulary = Vocabulary::Files(&(&[".yaml", ".yml"] as &[&str]));

pub(crate) static ROOT: Shape = Shape::Then(&Shape::Object(&TOP_LEVEL), check_root);

const TOP_LEVEL: Object = Object {
    noun: "a manifest",
    others: Others::RefusedFromV3,
    keys: &[&[
        key(
            "kortix_version",
            Shape::Any,
            "The manifest's format: 1, 2 or 3. Without it, the file is in the current format.",
        ),
        key("project", Shape::Object(&PROJECT), "The project's name and description.").nullable(),
        key("default_agent", described(&Shape::Text), "The agent that runs when a request names none.")
            .only(FROM_V2)
            .naming(Vocabulary::Agents),
        key("agents", agent::AGENT_LIST, "The agents, and what each is granted.").only(V1).nullable(),
        key("agents", agent::AGENTS, "The agents by name, and what each is granted.").only(FROM_V2).nullable(),
        key("imports", Shape::List(&IMPORT_PATH), "YAML files, or folders of them, to merge into this one.")
            .only(FROM_V2)
            .nullable()
            .naming(YAML_FILES),
        key("imports", Shape::Any, "").only(V1),
        key("env", Shape::Object(&ENV), "The secrets that the project uses. Their values are kept in Kortix.")
            .nullable(),
        key("connectors", connectors::CONNECTORS, "The outside services that agents can be granted.").nullable(),
        key("triggers", triggers::TRIGGERS, "Schedules, webhooks and events that start an agent.").nullable(),
        key("sandbox", sandbox::SANDBOX, "The machines that sessions run on.").nullable(),
        key("sandboxes", Shape::Gone("Put the list under `sandbox.templates`.", None), ""),
        key("apps", apps::APPS, "Apps that Kortix builds and hosts, by name.").only(FROM_V2),
        key("apps", Shape::Gone("Apps need version 2 or later.", None), "").only(V1),
        key("tools", tools::REGISTRY, "The project's own tools: each name, and its module.")
            .only(FROM_V2)
            .naming(MODULE_FILES),
        key("skills", registries::SKILLS, "The project's skills: each name, and its folder.")
            .only(FROM_V3)
            .nullable()
            .naming(Vocabulary::SkillFolders),
        key("commands", registries::COMMANDS, "Slash commands, by name.").only(FROM_V3).nullable(),
        key("extensions", registries::EXTENSIONS, "Extensions, by name.").only(FROM_V3).nullable(),
        key("policy", policies::POLICY, "What happens to a connector call that no rule matches.").nullable(),
        key(
            "policies",
            policies::PROJECT_RULES,
            "Rules for all connector calls, matched against `<slug>.<tool>`. The first that applies wins.",
        )
        .nullable(),
        key("approvals", policies::APPROVALS, "Settings for connector calls that wait for a person.").nullable(),
        key("runtime", Shape::Custom(&RUNTIME, check_runtime), "What runs the agents. Only `pi` has a meaning.")
            .only(FROM_V2)
            .nullable(),
        key("opencode", Shape::Object(&HARNESS_FOLDER), "Where OpenCode's own files are.").only(UP_TO_V2).nullable(),
        key("pi", Shape::Object(&HARNESS_FOLDER), "Where pi's own files are.").only(V2).nullable(),
        key("harnesses", harnesses::HARNESSES, "Packages, plugins and settings of pi and OpenCode.")
            .only(V2)
            .nullable(),
        key("opencode", IN_EXTENSIONS, "").only(FROM_V3),
        key("pi", IN_EXTENSIONS, "").only(FROM_V3),
        key("harnesses", IN_EXTENSIONS, "").only(FROM_V3),
        key("spaces", spaces::SPACES, "Pages of the dashboard that group agents, Apps and files.")
            .only(FROM_V3)
            .nullable(),
        key("builtin_agents", Shape::Object(&BUILT_IN_AGENTS), "Turns on agents that Kortix supplies.")
            .only(FROM_V3)
            .nullable(),
        key("evals", evals::EVALS, "Evaluation suites, by name.").only(FROM_V3).nullable(),
        key("trigger_session_readers", triggers::SESSION_READERS, "Who may read the sessions that triggers start.")
            .only(CURRENT),
        key(
            "channels",
            Shape::Then(&Shape::List(&Shape::Object(&CHANNEL)), |checker, channels| {
                checker.unique(channels, "platform")
            }),
            "The chat platforms that reach the project.",
        )
        .only(V1)
        .nullable(),
        key("channels", Shape::Gone("Declare a connector with `provider: channel`.", None), "").only(FROM_V2),
        key("permission", Shape::Gone("Tool rules belong to each agent, under its `permission`.", None), "")
            .only(FROM_V3),
        key("$schema", Shape::Any, "").only(UP_TO_V2),
        key("$schema", Shape::Gone("Use a `# yaml-language-server: $schema=` comment.", None), "").only(FROM_V3),
    ]],
};

const PROJECT: Object = Object {
    noun: "`project`",
    others: Others::Ignored,
    keys: &[&[
        key("name", Shape::Text, "The project's name.").nullable(),
        key("description", Shape::Text, "What the project is for.").nullable(),
    ]],
};

const SECRET_NAME: Shape = Shape::Rule("a secret's name alone, such as `API_KEY`", |node| {
    // Kortix upper-cases the name first, which also turns these letters into ASCII ones.
    node.trimmed().is_some_and(|name| names::is_identifier(&name.replace(|next| "ßıſﬀﬁﬂﬃﬄﬅﬆ".contains(next), "S")))
});
const SECRET_NAMES: Shape = Shape::List(&Shape::Then(&SECRET_NAME, check_storable));

const ENV: Object = Object {
    noun: "`env`",
    others: Others::Warned,
    keys: &[&[
        key("required", SECRET_NAMES, "Secrets that must have a value.").nullable(),
        key("optional", SECRET_NAMES, "Secrets that may be left unset.").nullable(),
    ]],
};

const RUNTIME: Shape = Shape::Choice(&["pi"], Compare::Trimmed);

const HARNESS_FOLDER: Object = Object {
    noun: "this section",
    others: Others::Ignored,
    keys: &[&[key("config_dir", LOOSE_PATH, "The folder of its files.").nullable()]],
};

const BUILT_IN_AGENTS: Object = Object {
    noun: "`builtin_agents`",
    others: Others::Refused,
    keys: &[&[key("my_kortix", Shape::Bool, "Turns on My Kortix, which acts as the person who starts it.")]],
};

const CHANNEL: Object = Object {
    noun: "a channel",
    others: Others::Ignored,
    keys: &[&[
        key("platform", NON_BLANK, "The chat platform, such as `slack`.").required(),
        key("enabled", SWITCH, "Whether the channel is on."),
        key("events", Shape::List(&Shape::Text), "The events that start a session."),
    ]],
};

fn check_root(checker: &mut Checker, root: &Place) {
    check_version(checker, root);
    if V2_AND_V3.has(checker.format)
        && root.node.get_set("agents").is_none_or(|agents| agents.is_map() && agents.entries().is_empty())
    {
        let message = "The manifest declares no agent. Add one under `agents`, such as `assistant: {}`.";
        checker.unless_imported(NO_AGENTS, &root.key("agents"), message.into());
    }
    if checker.format != Format::V1 {
        check_default_agent(checker, &root.key("default_agent"));
    }
}

fn check_version(checker: &mut Checker, root: &Place) {
    if checker.format == Format::Current {
        return advise_without_version(checker, root);
    }
    let place = root.key("kortix_version");
    let is_toml = checker.source.manifest_file().is_some_and(|file| !file.is_yaml());
    let message = match place.node.as_integer() {
        Some(1.0) => return,
        Some(2.0 | 3.0) if !is_toml => return,
        Some(2.0 | 3.0) => "Versions 2 and 3 must be written in YAML, as `kortix.yaml`.",
        _ if is_toml => "A TOML manifest needs `kortix_version = 1`.",
        _ => "`kortix_version` must be the number 1, 2 or 3, or be left out.",
    };
    let meant = place
        .node
        .as_str()
        .and_then(ecma::string_to_number)
        .filter(|version| *version == 1.0 || (!is_toml && [2.0, 3.0].contains(version)));
    let edit = meant.and_then(|version| checker.fixer.replace(place.node, &Node::number(version)));
    let consequence = format!("Until then the file is checked as {}.", checker.format.label());
    checker
        .error(INVALID_VERSION, &place, message.into())
        .add(if is_toml { "" } else { &consequence })
        .fix("Remove the quotes", edit);
}

fn advise_without_version(checker: &mut Checker, root: &Place) {
    let manifest = root.node;
    if manifest.entries().is_empty() {
        let message = "The manifest declares nothing. It should be a map of keys such as `agents`.";
        let written = checker.source.manifest_file().and_then(|file| file.tree()).map(|parsed| &parsed.root);
        let severity = if written.is_some_and(|root| !root.is_null() && !root.is_map()) {
            crate::Severity::Risk
        } else {
            crate::Severity::Hint
        };
        checker.report(severity, EMPTY_MANIFEST, root, message.into());
    }
    let has_agent_files =
        manifest.entries_of("agents").iter().any(|agent| agent.value.has("file") || agent.value.has("harnesses"));
    let has_harness = ["opencode", "pi", "harnesses"].iter().any(|key| manifest.has(key));
    if let Some(first) =
        manifest.entries().first().filter(|_| (has_agent_files || has_harness) && !manifest.has("kortix_version"))
    {
        let message = "This file has keys of version 2, but no version. Add `kortix_version: 2`.";
        let edit = checker.fixer.written(manifest).filter(|(_, map)| map.style == remit_syntax::Style::Block).map(
            |(editor, map)| {
                TextEdit::new(
                    map.span.with(map.span.start()..map.span.start()),
                    format!("kortix_version: 2{}", editor.block().newline),
                )
            },
        );
        let place = root.key("kortix_version").pointing_at(first.key_span);
        checker.hint(MISSING_VERSION, &place, message.into()).fix("Add `kortix_version: 2`", edit);
    }
}

fn check_default_agent(checker: &mut Checker, place: &Place) {
    let (root, is_current) = (checker.root, checker.format == Format::Current);
    let Some(name) = place.node.non_blank() else {
        if !(is_current && place.node.is_null()) {
            let message = "Set `default_agent` to the agent that runs when none is chosen.";
            let only = if let [only] = root.entries_of("agents") {
                Some(only).filter(|only| names::is_slug(&only.key))
            } else {
                None
            };
            let edit = only.and_then(|only| checker.fixer.set(root, &["default_agent"], &Node::string(&only.key)));
            checker.error(INVALID_DEFAULT_AGENT, place, message.into()).fix("Use the project's one agent", edit);
        }
        return;
    };
    let problem = if is_current && name == builtin::BUILT_IN_AGENT {
        let is_on =
            root.get("builtin_agents").and_then(|agents| agents.get("my_kortix")).and_then(Node::as_bool) == Some(true);
        (!is_on).then_some("is off. Turn it on with `builtin_agents: { my_kortix: true }`")
    } else {
        agent::require_declared(checker, place, name).and_then(|block| match block {
            _ if block.get("enabled").and_then(Node::as_bool) == Some(false) => {
                Some("is disabled. Enable it, or choose another")
            }
            _ if checker.format.is_inline() && block.get("mode").and_then(Node::as_str) == Some("subagent") => {
                Some("is a subagent, which no person can start. Change its `mode`, or choose another")
            }
            _ => None,
        })
    };
    if let Some(problem) = problem {
        checker.error(INVALID_DEFAULT_AGENT, place, format!("The default agent `{name}` {problem}."));
    }
}

fn check_runtime(checker: &mut Checker, place: &Place) {
    if place.node.trimmed() == Some("opencode") {
        let message =
            "`runtime: opencode` does nothing: the project's `pi_harness` flag chooses pi or OpenCode. Remove it.";
        let edit = place.removal(checker.fixer);
        checker.warning(UNUSED_KEY, place, message.into()).safe_fix("Remove it", edit);
    } else {
        checker.check(place, &RUNTIME);
    }
}

fn check_storable(checker: &mut Checker, place: &Place) {
    let name = place.node.trimmed().unwrap_or_default();
    if name.len() > LONGEST_SECRET_NAME || name.get(..7).is_some_and(|prefix| prefix.eq_ignore_ascii_case("KORTIX_")) {
        let message =
            "Kortix will not store this secret: its name must be at most 64 characters, and not start with `KORTIX_`.";
        checker.risk(UNSTORABLE_SECRET, place, message.into());
    }
}
