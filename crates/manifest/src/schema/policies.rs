//! Rules for connector calls: `policy`, `policies`, `approvals` and `policy_sets`.
//!
//! Before the current format Kortix checks few of these, and skips at run time what it cannot read. That is advice.

use remit_syntax::Node;

use super::values::{NON_BLANK, is_digits};
use crate::{
    Code, Format, Severity,
    checker::{
        Checker, Place,
        shape::{Compare, Dict, NO_FORMAT, Object, Others, Shape, described, key},
    },
    connector_rule::{self, Pattern, RuleAction},
    names,
};

/// A rule's regular expression or `conditions` are malformed. Before the current format, Kortix misses this, and it is
/// a risk.
pub(crate) const INVALID_CONNECTOR_RULE: Code = Code("invalid-connector-rule");
/// In versions 1 to 3 Kortix does not check the top-level `policies`, and skips a malformed rule.
pub(crate) const SKIPPED_CONNECTOR_RULE: Code = Code("skipped-connector-rule");

const MOST_SETS: usize = 32;
const MOST_RULES_IN_A_SET: usize = 200;

const RULES: Shape = Shape::List(&Shape::Object(&RULE));

const RULE: Object = Object {
    noun: "a connector rule",
    others: Others::Ignored,
    keys: &[&[
        key("match", NON_BLANK, "The calls that it covers: a pattern with `*`, or a `/regular expression/`.")
            .required(),
        key(
            "action",
            Shape::Choice(RuleAction::WORDS, Compare::Folded),
            "Whether the call runs, waits for a person, or is refused.",
        )
        .required(),
        key(
            "conditions",
            described(&Shape::List(&Shape::Object(&CONDITION))),
            "Tests of the call's arguments, all of which must hold.",
        ),
    ]],
};

const CONDITION: Object = Object {
    noun: "a condition",
    others: Others::Ignored,
    keys: &[&[
        key("arg", Shape::Any, "The argument's name. Dots lead into an object."),
        key("match", Shape::Any, "The pattern that its value must fit. Of a list, every item must."),
        key("negate", described(&Shape::Bool), "Holds when the value does not fit, or is missing."),
    ]],
};

pub(super) const PROJECT_RULES: Shape = Shape::Custom(&RULES, |checker, rules| {
    let before = checker.findings.len();
    checker.check(rules, &RULES);
    check_patterns(checker, rules);
    if checker.format != Format::Current {
        for finding in checker.findings.iter_mut().skip(before).filter(|finding| finding.severity == Severity::Error) {
            finding.code = SKIPPED_CONNECTOR_RULE;
        }
        checker.demote_since(before, Severity::Risk, "Kortix accepts this, and skips the rule.");
    }
});

pub(super) const CONNECTOR_RULES: Shape = Shape::Custom(&RULES, |checker, rules| {
    if checker.format == Format::Current {
        if !rules.node.is_null() {
            checker.check(rules, &RULES);
        }
        return check_patterns(checker, rules);
    }
    check_loosely(checker, rules);
});

/// Checks the shape, and gives advice on what Kortix reads only at run time.
fn check_loosely(checker: &mut Checker, rules: &Place) {
    checker.check(rules, &RULES);
    let before = checker.findings.len();
    check_patterns(checker, rules);
    checker.demote_since(before, Severity::Risk, "Kortix may accept this, but the rule will not work.");
}

fn check_patterns(checker: &mut Checker, rules: &Place) {
    let platform = &*checker.source.platform;
    for rule in rules.items() {
        let place = rule.key("match");
        let pattern = place.node.non_blank().map(Pattern::read);
        // Before the current format, an expression that compiles is run, however it repeats.
        let still_runs = |pattern: &Pattern| {
            checker.format != Format::Current
                && matches!(pattern, Pattern::Regex { body, flags } if platform.regex_compiles(body, flags))
        };
        if let Some(fault) = pattern.filter(|pattern| !still_runs(pattern)).and_then(|pattern| pattern.fault(platform))
        {
            checker.error(INVALID_CONNECTOR_RULE, &place, fault.into());
        }
        if let Err(malformed) = connector_rule::read_conditions(rule.node, platform) {
            checker.error(
                INVALID_CONNECTOR_RULE,
                &rule.key("conditions").pointing_at(malformed.span),
                malformed.reason.into(),
            );
        }
        for condition in rule.key("conditions").items().filter(|condition| condition.node.is_map()) {
            checker.check(&condition, &Shape::Object(&CONDITION));
        }
    }
}

const SETS: Shape = Shape::Dict(&Dict {
    name: ("lower-case letters, digits, `-` and `_`, at most 64 of them, and not `base`", |name| {
        names::is_slug(name) && name.len() <= 64 && name != "base"
    }),
    value: Shape::Object(&Object {
        noun: "a policy set",
        others: Others::Refused,
        keys: &[&[
            key("description", Shape::Text, "What the set is for."),
            key("policies", Shape::Custom(&RULES, check_set_rules), "Rules that come before the connector's own."),
        ]],
    }),
    skips_bad_names: NO_FORMAT,
});

pub(super) const POLICY_SETS: Shape = Shape::Custom(&SETS, |checker, sets| {
    if checker.format == Format::V1 {
        checker.gone(sets, "Policy sets need version 2 or later.");
    } else if sets.holder().get("provider").is_some_and(|provider| provider.folds_to(&["channel", "computer"])) {
        checker.gone(sets, "This provider has no policy sets.");
    } else if checker.check(sets, &SETS) {
        checker.at_most(sets, MOST_SETS);
    }
});

fn check_set_rules(checker: &mut Checker, rules: &Place) {
    check_loosely(checker, rules);
    if rules.node.is_list() {
        checker.at_most(rules, MOST_RULES_IN_A_SET);
    }
}

const DEFAULTS: Shape = Shape::Object(&Object {
    noun: "`policy`",
    others: Others::Ignored,
    keys: &[&[key(
        "default_mode",
        Shape::Choice(&["allow_all", "risk"], Compare::Folded),
        "`risk` asks before any write. The default, `allow_all`, runs everything.",
    )]],
});

pub(super) const POLICY: Shape = Shape::Custom(&DEFAULTS, |checker, policy| match checker.format {
    Format::Current => _ = checker.check(policy, &DEFAULTS),
    _ => checker.advise_on(policy, &DEFAULTS, "Kortix falls back to `allow_all`, which runs every call."),
});

const LIFETIME: Shape = Shape::Rule("a whole number and `m`, `h` or `d`, such as `24h`", |node| {
    Node::trimmed(node).and_then(|text| text.strip_suffix(['m', 'h', 'd'])).is_some_and(is_digits)
});
const APPROVAL_SETTINGS: Shape = Shape::Object(&Object {
    noun: "`approvals`",
    others: Others::Ignored,
    keys: &[&[key("ttl", LIFETIME, "How long an undecided call waits. The default is `24h`.")]],
});

pub(super) const APPROVALS: Shape = Shape::Custom(&APPROVAL_SETTINGS, |checker, approvals| {
    let (before, severity) =
        (checker.findings.len(), if checker.format == Format::Current { Severity::Warning } else { Severity::Risk });
    checker.check(approvals, &APPROVAL_SETTINGS);
    for finding in checker.findings.iter_mut().skip(before).filter(|finding| finding.severity == Severity::Error) {
        finding.add("Kortix falls back to 24 hours.").severity = severity;
    }
});
