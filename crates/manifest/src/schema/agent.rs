//! An agent's entry in the manifest.

use remit_syntax::{Node, ecma};

use super::{
    behavior, grants, harnesses, permissions, tools,
    values::{MARKDOWN_FILES, MARKDOWN_PATH, NON_BLANK, SLUG, SLUG_RULE, SPACE_RULE, duration_seconds},
    workspace,
};
use crate::{
    Code, Format, Severity, builtin,
    checker::{
        AGENT_NOUN, Checker, Place,
        shape::{
            CURRENT, Compare, Dict, FROM_V2, FROM_V3, Key, Object, Others, Shape, V1, V2, V2_AND_V3, V3, VERSIONED,
            Vocabulary, described, key,
        },
    },
    codes::{CONFLICTING_KEYS, IGNORED_KEY, INVALID_NAME, UNUSED_KEY},
    names,
};

/// Version 2 keeps an agent's grants in the manifest, and its model, prompt and tool rules in its file.
pub(crate) const BEHAVIOR_IN_MANIFEST: Code = Code("behavior-in-manifest");
/// The name is not under `agents`. An agent file alone declares nothing.
pub(super) const UNKNOWN_AGENT: Code = Code("unknown-agent");
/// To keep an agent off the network, leave it no tool that can get there.
const UNENFORCED_EGRESS: Code = Code("unenforced-egress");

const LONGEST_COMMAND: usize = 4096;
const LONGEST_RUN_SECONDS: u64 = 6 * 3600;
const LONGEST_TITLE: usize = 80;

pub(super) const AGENT_LIST: Shape =
    Shape::Then(&Shape::List(&AGENT), |checker, agents| checker.unique(agents, "name"));
pub(super) const AGENTS: Shape =
    Shape::Dict(&Dict { name: (SLUG_RULE, names::is_slug), value: AGENT, skips_bad_names: FROM_V3 });

const AGENT: Shape = Shape::Then(
    &Shape::Custom(&Shape::Object(&AGENT_BLOCK), |checker, place| {
        // Version 1's server reads keys that its checker does not know, so an unknown one proves nothing.
        checker.check(place, &Shape::Object(if checker.format == Format::V1 { &V1_BLOCK } else { &AGENT_BLOCK }));
    }),
    check_agent,
);

const V1_BLOCK: Object = Object { others: Others::Ignored, ..AGENT_BLOCK };
pub(crate) const AGENT_BLOCK: Object = Object {
    noun: AGENT_NOUN,
    others: Others::RefusedFromV3,
    keys: &[&GRANTS, &SETTINGS, &INLINE_BEHAVIOR, &OLD_KEYS],
};

const GRANTS: [Key; 14] = [
    key(
        "kortix_permissions",
        permissions::GRANT,
        "What it may do in Kortix itself: a list of permissions, `all` or `none`.",
    )
    .naming(Vocabulary::Permissions),
    key("connectors", grants::GRANT, "The connectors that it may call: a list, `all` or `none`.")
        .naming(Vocabulary::Connectors),
    key("secrets", grants::GRANT, "The secrets that its sessions receive: a list, `all` or `none`.")
        .only(FROM_V2)
        .naming(Vocabulary::Secrets),
    key("env", grants::GRANT, "The secrets that its sessions receive. Left out, it is all of them.")
        .only(V1)
        .naming(Vocabulary::Secrets),
    key("apps", grants::APPS, "The restricted Apps that it may open, given `project.app.read`.")
        .naming(Vocabulary::Apps),
    key("tools", tools::GRANT, "The tools that the model is given: a list, `all`, `none` or `{ exclude: [...] }`.")
        .only(FROM_V2)
        .naming(Vocabulary::Tools),
    key("skills", grants::GRANT, "The skills that it may load. Left out, the agent file decides.")
        .only(V2)
        .naming(Vocabulary::Skills),
    key("skills", grants::REGISTERED_OR_EXCLUDED, "The skills that it may load. Left out, it has none.")
        .only(FROM_V3)
        .naming(Vocabulary::Skills),
    key("subagents", grants::REGISTERED, "The agents that it may start as subagents.")
        .only(FROM_V3)
        .naming(Vocabulary::Agents),
    key("commands", grants::REGISTERED, "The slash commands that it offers.")
        .only(FROM_V3)
        .naming(Vocabulary::Commands),
    key("extensions", grants::REGISTERED_OR_EXCLUDED, "The extensions that it loads.")
        .only(FROM_V3)
        .naming(Vocabulary::Extensions),
    key("connectors_required", Shape::List(&NON_BLANK), "Connectors that must be connected before it starts.")
        .only(FROM_V2)
        .nullable()
        .naming(Vocabulary::Connectors),
    key("policy_sets", grants::POLICY_SETS, "For each connector, the set of its rules that binds this agent.")
        .only(FROM_V2)
        .naming(Vocabulary::PolicySets),
    key("kortix_cli", permissions::OLD_GRANT, "").only(VERSIONED).nullable(),
];

const SETTINGS: [Key; 18] = [
    key("name", SLUG, "The agent's name.").only(V1).required(),
    key("enabled", Shape::Bool, "Set to `false` to keep the agent from running.").only(FROM_V2),
    key("enabled", described(&Shape::Bool), "Set to `false` to keep the agent from running.").only(V1),
    key("file", MARKDOWN_PATH, "The file with its prompt and tool rules. The default is `agents/<name>.md`.")
        .only(V2)
        .naming(MARKDOWN_FILES),
    key("prompt", NON_BLANK, "Its instructions, written inline.").only(FROM_V3),
    key("prompt_file", MARKDOWN_PATH, "The file that holds its instructions.").only(FROM_V3).naming(MARKDOWN_FILES),
    key("sandbox", SLUG, "The sandbox template that it runs on.").only(FROM_V2).naming(Vocabulary::Templates),
    key("workspace", workspace::SWITCH, "Whether its sessions get the project's repository.").only(V2_AND_V3),
    key("workspace", workspace::SETUP, "What is cloned and run when its session starts.").only(CURRENT),
    key("repository_access", described(&Shape::Bool), "").only(V2),
    key("network_egress", Shape::Custom(&Shape::Any, check_egress), "").only(FROM_V2),
    key("harnesses", harnesses::HARNESSES, "Packages, plugins and settings of pi and OpenCode, for this agent.")
        .only(V2)
        .nullable(),
    key("codemode", harnesses::CODEMODE, "Whether it may, or must, call tools from a script.").only(FROM_V3),
    key("space", SPACE, "The space that it is listed in.").only(FROM_V3).naming(Vocabulary::Spaces),
    key("context", Shape::Choice(&["record", "summary"], Compare::Exact), "How much of a conversation it is given.")
        .only(FROM_V3),
    key("title", Shape::Custom(&Shape::Text, check_title), "Its name as people see it. The default is its key.")
        .only(FROM_V3),
    key(
        "run",
        Shape::Then(&COMMAND, check_program),
        "A shell command to run on each turn, in place of a model. It needs the project's `program_agents` flag.",
    )
    .only(CURRENT),
    key(
        "timeout",
        Shape::Then(&TIMEOUT, check_timeout),
        "The limit on one run of `run`, from `1s` to `6h`. The default is `30m`.",
    )
    .only(CURRENT),
];

const SPACE: Shape = Shape::Rule(SPACE_RULE, |node| node.trimmed().is_some_and(names::is_space_slug));
const COMMAND: Shape = Shape::Rule("a command of at most 4096 characters", |node| {
    node.non_blank().is_some() && node.as_str().is_some_and(|command| ecma::length(command) <= LONGEST_COMMAND)
});

const TIMEOUT: Shape = Shape::Rule("a number and one unit, from `1s` to `6h`", |node| {
    duration_seconds(node).is_some_and(|seconds| seconds <= LONGEST_RUN_SECONDS)
});
const TITLE: Shape = Shape::Rule("text of 1 to 80 characters", |node| {
    node.non_blank().is_some_and(|title| ecma::length(title) <= LONGEST_TITLE)
});

const MISPLACED: Shape = Shape::Custom(&Shape::Any, |checker, place| {
    let message = format!("In version 2, `{}` belongs in the agent's file, not in the manifest.", place.name());
    checker.error(BEHAVIOR_IN_MANIFEST, &place.on_key(), message);
});

/// Each behaviour field twice: as it is from version 3 on, and as version 2 refuses it.
#[expect(clippy::indexing_slicing, reason = "evaluated while compiling")]
const INLINE_BEHAVIOR: [Key; 2 * behavior::FIELDS.len()] = {
    let mut keys = [key("", Shape::Any, ""); 2 * behavior::FIELDS.len()];
    let mut at = 0;
    while at < behavior::FIELDS.len() {
        keys[2 * at] = behavior::FIELDS[at].only(FROM_V3);
        keys[2 * at + 1] = key(behavior::FIELDS[at].name, MISPLACED, "").only(V2);
        at += 1;
    }
    keys
};

const OLD_KEYS: [Key; 13] = [
    key("prompt", MISPLACED, "").only(V2),
    key("prompt_file", Shape::Gone("Use `file`.", Some("file")), "").only(V2),
    key("env", Shape::Gone("Use `secrets`.", Some("secrets")), "").only(FROM_V2),
    key("disable", Shape::Custom(&Shape::Any, refuse_disable), "").only(FROM_V2),
    key("opencode", Shape::Gone("Move it to the agent's file.", None), "").only(V2),
    key("opencode", Shape::Gone("Put `model`, `permission` and the like directly on the agent.", None), "")
        .only(FROM_V3),
    key("file", Shape::Gone("Use `prompt_file`, and move the file's frontmatter into this entry.", None), "")
        .only(FROM_V3),
    key("harnesses", Shape::Gone("Use `extensions` and `codemode`.", None), "").only(FROM_V3),
    key("repository_access", Shape::Gone("Use `workspace: { project_repository: ... }`.", None), "").only(V3),
    key("connectors_personal", Shape::List(&NON_BLANK), "").only(V2).nullable(),
    key("connectors_personal", grants::REFUSED_PERSONAL, "").only(FROM_V3),
    key("kortix_cli", Shape::Gone("It differs from `kortix_permissions`, which replaces it. Remove it.", None), "")
        .only(CURRENT),
    key("maxSteps", behavior::MAX_STEPS, "").only(FROM_V3),
];

fn check_agent(checker: &mut Checker, agent: &Place) {
    if checker.format == Format::V1 {
        return;
    }
    if builtin::RESERVED_AGENT_NAMES.contains(&agent.name()) {
        let message = format!("The name `{}` is kept for Kortix's built-in agent. Choose another.", agent.name());
        match checker.format {
            Format::Current => _ = checker.error(INVALID_NAME, &agent.on_key(), message),
            Format::V3 if agent.name() == "meta" => _ = checker.disputed(&agent.on_key(), message),
            _ => {}
        }
    }
    if let Some(file) = agent.get("prompt_file").filter(|_| checker.format.is_inline() && agent.node.has("prompt")) {
        checker.error(
            CONFLICTING_KEYS,
            &file.on_key(),
            "An agent has `prompt` or `prompt_file`, not both. Remove one.".into(),
        );
    }
    grants::check_required_connectors(checker, agent);
    workspace::check_switch(checker, agent);
}

/// The block of a declared agent. If there is none, that is reported at `place`.
pub(super) fn require_declared<'a>(checker: &mut Checker<'a>, place: &Place, name: &str) -> Option<&'a Node> {
    let agents = checker.root.get("agents");
    let block = agents.and_then(|agents| agents.get(name)).filter(|_| names::is_slug(name));
    if block.is_none() {
        let declared = agents.map(Node::entries).unwrap_or_default().iter().map(|agent| &*agent.key);
        let guess = checker.guess(place, name, &mut declared.filter(|name| names::is_slug(name)));
        let finding = checker.unless_imported(
            UNKNOWN_AGENT,
            place,
            format!("No agent named `{name}` is declared under `agents`."),
        );
        finding.suggest(guess);
    }
    block
}

fn refuse_disable(checker: &mut Checker, place: &Place) {
    let enabled = place.node.as_bool().map(|is_off| remit_syntax::Entry::made("enabled", Node::bool(!is_off)));
    let edits = enabled.and_then(|enabled| checker.fixer.replace_entry(place.holder(), "disable", &enabled));
    checker.gone(place, "Use `enabled`.").offer(edits.map(|edits| crate::Change::needs_review("Use `enabled`", edits)));
}

fn check_egress(checker: &mut Checker, place: &Place) {
    let egress = place.node;
    let is_deny_all = egress.entries().len() == 3
        && egress.get("version").and_then(Node::as_number) == Some(1.0)
        && egress.get("default").and_then(Node::as_str) == Some("deny")
        && egress.get("rules").and_then(Node::as_list).is_some_and(<[Node]>::is_empty);
    if is_deny_all {
        checker.warning(
            UNENFORCED_EGRESS,
            place,
            "Kortix does not enforce `network_egress`, so the agent still reaches the network. Limit its tools.".into(),
        );
    } else {
        checker.invalid(place, "exactly `{ version: 1, default: deny, rules: [] }`");
    }
}

fn check_title(checker: &mut Checker, title: &Place) {
    let before = checker.findings.len();
    if !title.node.is_null() {
        checker.check(title, &TITLE);
    }
    checker.demote_since(before, Severity::Hint, "Kortix's dashboard may refuse to save this agent.");
}

fn check_timeout(checker: &mut Checker, timeout: &Place) {
    if !timeout.holder().has("run") {
        let message = "`timeout` limits only an agent that has `run`, so it does not limit this one. Remove it.";
        let edit = timeout.removal(checker.fixer);
        checker.risk(IGNORED_KEY, &timeout.on_key(), message.into()).fix("Remove it", edit);
    }
}

fn check_program(checker: &mut Checker, run: &Place) {
    let Some(agent) = run.parent() else { return };
    for place in agent.entries() {
        let message = || format!("An agent with `run` uses no model, so `{}` has no meaning. Remove it.", place.name());
        let finding = match place.name() {
            "model" | "prompt" | "prompt_file" => checker.error(CONFLICTING_KEYS, &place.on_key(), message()),
            "variant" | "temperature" | "top_p" | "steps" | "options" | "codemode" | "context" | "skills"
            | "extensions" | "subagents" | "commands" => checker.warning(UNUSED_KEY, &place.on_key(), message()),
            _ => continue,
        };
        finding.see(run.span(), "The command.");
    }
}
