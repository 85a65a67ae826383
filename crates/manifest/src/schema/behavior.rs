//! An agent's behaviour: in its file's frontmatter in version 2, and in its manifest entry after that.

use remit_syntax::{Entry, Node, Style, TextEdit, ecma};

use super::{
    tools_map::convert_tools_map,
    values::{COUNT, MAP, NUMBER},
};
use crate::{
    Change, Code, Format, builtin,
    checker::{
        Checker, Place,
        shape::{Compare, Dict, Key, NO_FORMAT, Object, Others, Shape, key},
    },
    foreign_rules,
};

/// OpenCode's old `tools` map fails Kortix's build. The fix drops each `true`, since an `allow` would cancel the
/// project's rules.
const OLD_TOOLS_MAP: Code = Code("old-tools-map");
/// Grants, and `enabled`, are read from the manifest alone.
const GRANT_IN_AGENT_FILE: Code = Code("grant-in-agent-file");
/// Claude Code asks about a call that no list has, so the fix adds `"*": ask` to a tool with allowed patterns.
const FOREIGN_RULES: Code = Code("foreign-rules");
/// A tool rule that is not indented below `permission` is a field of its own, which nothing reads.
const STRAY_RULE: Code = Code("stray-rule");
/// In the current format, `skills` and `subagents` replace `permission.skill` and `permission.task`.
const RULE_NEEDS_GRANT: Code = Code("rule-needs-grant");

const THEME_COLORS: &[&str] = &["primary", "secondary", "accent", "success", "warning", "error", "info"];
/// Names that other tools' agent files use, with their values in CSS.
const COLOR_NAMES: &[(&str, &str)] = &[
    ("red", "ff0000"),
    ("orange", "ffa500"),
    ("yellow", "ffff00"),
    ("green", "008000"),
    ("cyan", "00ffff"),
    ("blue", "0000ff"),
    ("purple", "800080"),
    ("pink", "ffc0cb"),
];

pub(crate) const FIELDS: [Key; 11] = [
    key("description", Shape::Text, "What the agent is for. Other agents read it when they pick a subagent.")
        .nullable(),
    key(
        "mode",
        Shape::Choice(&["primary", "subagent", "all"], Compare::Trimmed),
        "Whether people start it, other agents do, or both.",
    ),
    key(
        "permission",
        Shape::OrMap(&ACTION, &Shape::Object(&PERMISSION)),
        "Tool rules: `allow`, `ask` or `deny` for each tool. The longest matching pattern wins.",
    )
    .nullable(),
    key("model", Shape::Text, "Its declared model. A session's own choice, or a pin, comes first.").nullable(),
    key("variant", Shape::Text, "The model's variant, such as a level of reasoning.").nullable(),
    key("temperature", NUMBER, "The model's sampling temperature."),
    key("top_p", NUMBER, "The model's nucleus sampling."),
    key("steps", COUNT, "The most steps that it takes in one turn."),
    key("options", MAP, "Settings passed to the model's provider. pi ignores them."),
    key(
        "color",
        Shape::Custom(&Shape::Choice(THEME_COLORS, Compare::Exact), check_color),
        "Its colour: `\"#rrggbb\"` in quotes, or one of the theme's.",
    ),
    key("hidden", Shape::Bool, "Leaves it out of the agent picker."),
];

pub(super) const MAX_STEPS: Shape = Shape::Custom(&Shape::Any, |checker, place| {
    let is_safe = place.node.as_integer().is_some_and(|steps| steps >= 1.0) && checker.format != Format::Current;
    let edit = checker.fixer.rename(place.holder(), "maxSteps", "steps");
    checker
        .gone(place, "Use `steps`.")
        .offer(edit.map(|edit| Change::new("Rename it to `steps`", is_safe, vec![edit])));
});

const MANIFEST_KEY: Shape = Shape::Custom(&Shape::Any, |checker, place| {
    let message = format!("Kortix ignores `{}` in an agent file. Put it on this agent in the manifest.", place.name());
    checker.risk(GRANT_IN_AGENT_FILE, &place.on_key(), message);
});

pub(crate) static AGENT_FILE: Shape = Shape::Then(&FRONTMATTER, check_stray_rules);

const FRONTMATTER: Shape = Shape::Object(&Object {
    noun: "an agent file",
    others: Others::Ignored,
    keys: &[
        &FIELDS,
        &[
            key(
                "disable",
                Shape::Bool,
                "Turns the agent off in pi or OpenCode. Its access follows the manifest's `enabled`.",
            ),
            key("tools", Shape::Custom(&Shape::Any, refuse_tools), ""),
            key("maxSteps", MAX_STEPS, ""),
            key("name", Shape::Any, ""),
            key("kortix_permissions", MANIFEST_KEY, ""),
            key("kortix_cli", MANIFEST_KEY, ""),
            key("connectors", MANIFEST_KEY, ""),
            key("secrets", MANIFEST_KEY, ""),
            key("skills", MANIFEST_KEY, ""),
            key("apps", MANIFEST_KEY, ""),
            key("enabled", MANIFEST_KEY, ""),
        ],
    ],
});

const ACTIONS: Shape = Shape::Choice(&["allow", "ask", "deny"], Compare::Exact);
const ACTION: Shape = Shape::Custom(&ACTIONS, |checker, place| {
    if !(checker.format == Format::Current && place.node.folds_to(&["*", "all"])) {
        checker.check(place, &ACTIONS);
    }
});
const RULE: Shape =
    Shape::OrMap(&ACTION, &Shape::Dict(&Dict { name: ("", |_| true), value: ACTION, skips_bad_names: NO_FORMAT }));
const RULE_WITH_GRANT: Shape = Shape::Custom(&RULE, check_rule_with_grant);

const PERMISSION: Object = Object {
    noun: "`permission`",
    others: Others::Checked(&Shape::Custom(&RULE, check_other_rule)),
    keys: &[&[
        key("*", RULE, "Every tool that no longer key decides."),
        key("bash", RULE, "Shell commands. Each command of a line is matched by itself."),
        key("read", RULE, "Reading files, by their path from the workspace."),
        key("edit", RULE, "Changing and creating files, by their path from the workspace."),
        key("glob", RULE, "Listing files: by folder on pi, and by search pattern on OpenCode."),
        key("grep", RULE, "Searching files: by folder on pi, and by expression on OpenCode."),
        key("external_directory", RULE, "Paths outside the workspace, as `/folder/*`."),
        key("task", RULE_WITH_GRANT, "Starting subagents, by name. From version 3 on, the `subagents` list decides."),
        key("skill", RULE_WITH_GRANT, "Loading skills, by name. A `skills` list replaces it."),
        key("webfetch", ACTION, "Fetching web pages."),
        key("websearch", ACTION, "Searching the web."),
        key("question", ACTION, "Asking the person a question."),
        key("todowrite", ACTION, "Keeping a to-do list, on OpenCode."),
        key("lsp", RULE, "Language server queries, on OpenCode."),
        key("doom_loop", ACTION, "A third identical call in a row, on OpenCode."),
    ]],
};

fn check_color(checker: &mut Checker, place: &Place) {
    let is_hex = |digits: &str| digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let written = place.node.as_str().unwrap_or_default();
    if THEME_COLORS.contains(&written) || written.strip_prefix('#').is_some_and(is_hex) {
        return;
    }
    let short = written.strip_prefix('#').filter(|digits| digits.len() == 3);
    let doubled = short.map(|digits| digits.chars().flat_map(|digit| [digit, digit]).collect::<String>());
    let named = COLOR_NAMES.iter().find(|(name, _)| place.node.folds_to(&[name])).map(|(_, digits)| *digits);
    let meant = named
        .or(doubled.as_deref())
        .or(Some(written))
        .filter(|digits| is_hex(digits))
        .map(|digits| Node::string(&format!("#{digits}")));
    let fix = meant.and_then(|meant| checker.correction(place, &meant));
    checker
        .invalid(place, "`\"#rrggbb\"`, `primary`, `secondary`, `accent`, `success`, `warning`, `error` or `info`")
        .offer(fix);
}

/// Tool rules that are not indented below `permission`, and so are fields that nothing reads.
fn check_stray_rules(checker: &mut Checker, fields: &Place) {
    let is_action = |value: &Node| value.folds_to(&["allow", "ask", "deny"]);
    let is_stray = |field: &Entry| {
        let is_rule =
            is_action(&field.value) || field.value.entries().first().is_some_and(|rule| is_action(&rule.value));
        let is_for_a_tool = PERMISSION.key(&field.key, checker.format).is_some()
            || field.key.contains('*')
            || builtin::is_harness_tool(&field.key, checker.format);
        is_rule && is_for_a_tool && !field.key.starts_with(ecma::is_space)
    };
    let entries = fields.node.entries();
    let Some((before, rest)) = entries.iter().position(is_stray).map(|at| entries.split_at(at)) else { return };
    let (Some(first), Some(last)) = (rest.first(), rest.iter().take_while(|field| is_stray(field)).last()) else {
        return;
    };
    let lines = first.key_span.with(first.key_span.start()..last.value.span.end());
    let edit =
        checker.fixer.written(fields.node).filter(|(_, map)| map.style == Style::Block).and_then(|(editor, _)| {
            let heading = match before.last() {
                Some(above) if &*above.key == "permission" && above.value.is_null() => String::new(),
                _ if fields.node.has("permission") => return None,
                _ => format!("permission:{}", editor.block().newline),
            };
            Some(TextEdit::new(
                lines,
                format!("{heading}  {}", lines.of(checker.fixer.text(lines)?).replace('\n', "\n  ")),
            ))
        });
    let message =
        format!("`{}` does nothing here. A tool rule holds only when it is indented below `permission`.", first.key);
    checker.risk(STRAY_RULE, &fields.key(&first.key).on_key(), message).fix("Put it below `permission`", edit);
}

fn refuse_tools(checker: &mut Checker, place: &Place) {
    let message = "Kortix refuses `tools` in an agent file. Give each tool `allow`, `ask` or `deny` under `permission`, or list the agent's `tools` in the manifest.";
    let fix = convert_tools_map(checker.fixer, place.holder(), place.node);
    checker.error(OLD_TOOLS_MAP, &place.on_key(), message.into()).offer(fix);
}

fn check_other_rule(checker: &mut Checker, place: &Place) {
    if !(foreign_rules::ACTIONS.contains(&place.name()) && place.node.is_list()) {
        checker.check(place, &RULE);
        return;
    }
    let converted = foreign_rules::as_permission(place.holder());
    let edit = converted
        .zip(place.parent())
        .and_then(|(rules, permission)| checker.fixer.set(permission.holder(), &["permission"], &rules));
    let message =
        "Kortix refuses Claude Code's lists. Put each pattern under its tool, as in `bash: { \"rm *\": deny }`.";
    checker.error(FOREIGN_RULES, place, message.into()).fix("Convert the lists", edit);
}

fn check_rule_with_grant(checker: &mut Checker, place: &Place) {
    if checker.format.is_inline() {
        let grant = if place.name() == "skill" { "skills" } else { "subagents" };
        let message = format!(
            "The agent's `{grant}` list replaces `permission.{}`. Remove this, and use the list.",
            place.name()
        );
        if checker.format == Format::Current {
            checker.error(RULE_NEEDS_GRANT, &place.on_key(), message);
        } else {
            checker.disputed(&place.on_key(), message);
        }
    }
    checker.check(place, &RULE);
}
