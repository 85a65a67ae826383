//! `remit.yaml`. It is Remit's own file, and the same in every format.

use super::values::{NON_BLANK, STRINGS, is_filled, is_list_of};
use crate::checker::shape::{Compare, Dict, NO_FORMAT, Object, Others, Shape, Vocabulary, key};

pub(crate) const TEAM_RULES: Shape = Shape::Object(&Object {
    noun: "`remit.yaml`",
    others: Others::Refused,
    keys: &[&[
        key("rules", RULES, "What must stay true of the agents, each under a name of your choice.").nullable(),
        key(
            "inert",
            STRINGS,
            "Files that none of the sessions' code reads, as in `.gitignore`. A review passes over them.",
        )
        .nullable(),
    ]],
});

const RULES: Shape = Shape::Dict(&Dict {
    name: ("text that is not empty", is_filled),
    value: Shape::Object(&RULE),
    skips_bad_names: NO_FORMAT,
});

const RULE: Object = Object {
    noun: "a team rule",
    others: Others::Refused,
    keys: &[&[
        key(
            "tool",
            NON_BLANK,
            "The rule is about calls of this tool. With `connector`, a pattern for that connector's tools.",
        )
        .naming(Vocabulary::Tools),
        key(
            "input",
            PATTERNS,
            "The commands, paths or names that `tool` is called with: patterns, as in tool rules. Without it, every call.",
        ),
        key("connector", NON_BLANK, "The rule is about calls of this connector, at any risk and with any arguments.")
            .naming(Vocabulary::Connectors),
        key("permission", NAMES, "The rule is about holding these Kortix permissions.").naming(Vocabulary::Permissions),
        key("secret", NAMES, "The rule is about receiving these secrets.").naming(Vocabulary::Secrets),
        key("agents", AGENTS, "The agents that the rule binds. Without it, every agent, those added later included.")
            .naming(Vocabulary::Agents),
        key("except", AGENTS, "The agents that the rule does not bind.").naming(Vocabulary::Agents),
        key(
            "at_most",
            Shape::Choice(&["deny", "ask"], Compare::Exact),
            "No call may get a more lenient verdict. The default is `deny`.",
        ),
        key(
            "at_least",
            Shape::Choice(&["allow", "ask"], Compare::Exact),
            "No call may get a stricter verdict, so that needed access keeps working.",
        ),
        key("why", Shape::Text, "The reason for the rule, shown with each violation.").nullable(),
        key("app", NAMES, "The rule is about being granted these Apps.").naming(Vocabulary::Apps),
        key("skill", NAMES, "The rule is about loading these skills.").naming(Vocabulary::Skills),
        key(
            "indirect",
            Shape::Bool,
            "Whether `at_most` also binds an agent's subagents, and the agents that it can put to work unattended. The default is `true`.",
        ),
    ]],
};

const AGENTS: Shape = Shape::List(&NON_BLANK);
const NAMES: Shape = Shape::Rule("a name, or a list of at least one", is_one_or_more);
const PATTERNS: Shape = Shape::Rule("a pattern, or a list of at least one", is_one_or_more);

fn is_one_or_more(node: &remit_syntax::Node) -> bool {
    node.non_blank().is_some() || (is_list_of(node, is_filled) && !node.items().is_empty())
}
