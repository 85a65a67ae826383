//! Advice on connector rules that never decide a call.

use remit_manifest::{
    Change, Code, Finding, Format, Project, Severity, builtin,
    connector_rule::{Pattern, RuleAction},
    suggest::Suggester,
};
use remit_syntax::{Node, Style, TextEdit};

use super::{
    ConnectorOrigin,
    access::binds_api,
    connector::{
        pattern::{for_connector, glob_matches, plain_glob},
        route::{Step, read_rules},
    },
    governance::{Governance, slug_of},
};

const UNMATCHABLE_RULE: Code = Code("unmatchable-connector-rule");
const SHADOWED_RULE: Code = Code("shadowed-connector-rule");

/// How many pairs of patterns are compared in all. Past that no more advice is given, so time stays linear.
const MOST_COMPARISONS: usize = 50_000;

struct Adviser<'a> {
    project: &'a Project,
    slugs: Vec<&'a str>,
    suggester: Suggester,
    comparisons_left: usize,
    findings: &'a mut Vec<Finding>,
}

/// A rule that applies to all that its glob covers, and so hides later ones.
#[derive(Clone)]
struct Cover<'a> {
    glob: String,
    node: &'a Node,
    action: RuleAction,
}

pub(super) fn advise(governance: &Governance, findings: &mut Vec<Finding>) {
    let connectors = governance.root.items_of("connectors");
    let mut adviser = Adviser {
        project: governance.project,
        slugs: connectors.iter().map(slug_of).collect(),
        suggester: Suggester::default(),
        comparisons_left: MOST_COMPARISONS,
        findings,
    };
    let project_rules = adviser.list(governance.root, "", None, &[]);
    for (at, connector) in connectors.iter().enumerate() {
        let (slug, sets) = (slug_of(connector), connector.entries_of("policy_sets"));
        if sets.is_empty() && !connector.has("policies") {
            continue;
        }
        adviser.list(connector, &format!("connectors[{at}]."), Some(slug), &project_rules);
        for set in sets {
            adviser.list(&set.value, &format!("connectors[{at}].policy_sets.{}.", set.key), Some(slug), &project_rules);
        }
    }
}

impl<'a> Adviser<'a> {
    fn compare(&mut self) -> Option<()> {
        self.comparisons_left = self.comparisons_left.checked_sub(1)?;
        Some(())
    }

    /// Checks the `policies` of the project, or of the connector `slug`, and gives those that hide others.
    fn list(&mut self, holder: &'a Node, prefix: &str, slug: Option<&str>, above: &[Cover<'a>]) -> Vec<Cover<'a>> {
        let (mut steps, mut covers) = (Vec::new(), Vec::new());
        read_rules(holder, ConnectorOrigin::ProjectRule, self.project.platform(), &mut steps);
        let mut steps = steps.iter().peekable();
        for (at, node) in holder.items_of("policies").iter().enumerate() {
            let Some(step) = steps.next_if(|step| std::ptr::eq(step.node, node)) else { continue };
            let glob = plain_glob(&step.rule.pattern);
            // Patterns that do not start with `kortix.` hide nothing from a rule on Kortix's own API.
            let is_on_api = slug.is_none() && binds_api(node);
            let finding = self.unmatchable(step, glob.as_deref(), slug).or_else(|| {
                let glob = glob.as_deref().unwrap_or("*");
                let outer = slug.and_then(|slug| self.hider(above, &format!("{slug}.{glob}"), false));
                let hider = outer.or_else(|| self.hider(&covers, glob, is_on_api))?;
                Some(self.shadowed(step, hider, holder.get("policies")?, outer.is_some()))
            });
            match (finding, glob) {
                (Some(finding), _) => {
                    self.findings.push(Finding { path: format!("{prefix}policies[{at}].match"), ..finding });
                }
                (None, Some(glob)) if step.rule.conditions.is_empty() => {
                    covers.push(Cover { glob, node, action: step.rule.action });
                }
                _ => {}
            }
        }
        covers
    }

    fn hider<'c>(&mut self, covers: &'c [Cover<'a>], glob: &str, is_on_api: bool) -> Option<&'c Cover<'a>> {
        for cover in covers {
            self.compare()?;
            if glob_matches(&cover.glob, glob) && (!is_on_api || binds_api(cover.node)) {
                return Some(cover);
            }
        }
        None
    }

    fn shadowed(&self, step: &Step, hider: &Cover, list: &Node, is_outer: bool) -> Finding {
        let is_repeat = step.rule.action == hider.action;
        // A project's stricter rule over a connector's is how an owner overrules it.
        let is_meant = is_repeat || (is_outer && hider.action as u8 > step.rule.action as u8);
        let message = format!(
            "This rule never applies: the first rule that matches wins, and {} `{}` comes first and covers it.",
            if is_outer { "the project's rule" } else { "the rule" },
            hider.glob
        );
        let mut finding =
            at_match(step, if is_meant { Severity::Hint } else { Severity::Risk }, SHADOWED_RULE, message);
        finding.see(hider.node.span, "This rule wins.");
        let removal =
            self.project.fixer().remove_item(list, step.node.span).filter(|_| !list.anchored && !step.node.anchored);
        if let Some((copy, removal)) = self.copy_ahead(step.node, hider.node, list).zip(removal.clone())
            && !is_repeat
            && !is_outer
        {
            finding.offer(Some(Change::needs_review("Move it ahead of that rule", vec![copy, removal])));
        }
        finding.safe_fix("Remove it", removal);
        finding
    }

    /// Writes one item of a list again, just ahead of an earlier one.
    fn copy_ahead(&self, item: &Node, earlier: &Node, list: &Node) -> Option<TextEdit> {
        let (editor, _) = self.project.fixer().written(list)?;
        let text = self.project.fixer().text(item.span)?;
        let lead = |node: &Node| {
            let before = text.get(..node.span.start())?;
            before.get(before.trim_end_matches([' ', '-']).len()..)
        };
        let separator = match list.style {
            Style::Flow => ", ".into(),
            _ => [editor.block().newline, lead(earlier).filter(|dash| dash.trim() == "-" && lead(item) == Some(dash))?]
                .concat(),
        };
        let start = earlier.span.start();
        let is_movable = !earlier.anchored && !item.span.of(text).contains('&');
        is_movable.then(|| TextEdit::new(earlier.span.with(start..start), [item.span.of(text), &separator].concat()))
    }

    fn unmatchable(&mut self, step: &Step, glob: Option<&str>, slug: Option<&str>) -> Option<Finding> {
        let written = step.node.get("match")?;
        let text = written.trimmed()?;
        let (message, cure) = match (&step.rule.pattern, glob, slug) {
            (Pattern::Regex { body, flags }, ..) => {
                // The current format makes this an error.
                let is_reported = self.project.format() == Format::Current;
                (!is_reported && !self.project.platform().regex_compiles(body, flags)).then_some(())?;
                ("text between slashes is a regular expression, and this one does not compile".into(), None)
            }
            (_, Some(glob), _) if glob.contains(['?', '|', '[', '^', '$', '\\']) || glob.contains(',') => {
                ("only `*` is special here. For more, write a regular expression between slashes".into(), None)
            }
            (_, Some(glob), Some(slug)) => {
                let rest = glob.strip_prefix(slug)?.strip_prefix('.')?;
                let message = format!("a connector's own rules see the tool's path without `{slug}.`");
                (message, text.get(text.len() - rest.len()..).filter(|rest| !rest.is_empty()).map(String::from))
            }
            (_, Some(glob), None) => return self.names_no_connector(step, written, glob),
            (_, None, _) => return None,
        };
        Some(self.never_matches(step, written, Severity::Risk, &message, cure))
    }

    fn names_no_connector(&mut self, step: &Step, written: &Node, glob: &str) -> Option<Finding> {
        if glob.starts_with('*') && !glob.ends_with('.') {
            return None;
        }
        let declared = std::mem::take(&mut self.slugs);
        let mut known = declared.iter().chain(builtin::PLATFORM_CONNECTORS).chain(&["kortix", "slack", "email"]);
        let may_match = known.any(|slug| {
            // Most slugs differ from the glob at its first letter.
            let may_start = glob.starts_with('*') || glob.get(..1) == slug.get(..1);
            self.compare().is_none() || (may_start && !for_connector(glob, slug).is_empty())
        });
        self.slugs = declared;
        let text = written.trimmed().filter(|_| !may_match)?;
        let (first, rest) = text.split_once('.').map_or((text, None), |(first, rest)| (first, Some(rest)));
        let nearest = self.suggester.nearest_within(first, 2, &mut self.slugs.iter().copied());
        let cure = match (rest, self.slugs.as_slice()) {
            (None, slugs) if slugs.contains(&first) => format!("{first}.*"),
            (Some(rest), _) if nearest.is_some() => format!("{}.{rest}", nearest?),
            (_, [only]) => format!("{only}.{text}"),
            _ => format!("*.{text}"),
        };
        // A rule for a connector that is not declared yet does no harm.
        let severity = if rest.is_none() || nearest.is_some() { Severity::Risk } else { Severity::Hint };
        let message = "a top-level rule sees `<connector>.<tool>`, and no declared connector fits this one";
        Some(self.never_matches(step, written, severity, message, Some(cure)))
    }

    fn never_matches(
        &self,
        step: &Step,
        written: &Node,
        severity: Severity,
        why: &str,
        cure: Option<String>,
    ) -> Finding {
        let mut finding = at_match(step, severity, UNMATCHABLE_RULE, format!("This rule never matches: {why}."));
        if let Some(cure) = cure {
            finding.fix(&format!("Match `{cure}`"), self.project.fixer().replace_text(written, &cure));
        }
        finding
    }
}

fn at_match(step: &Step, severity: Severity, code: Code, message: String) -> Finding {
    Finding::new(severity, code, String::new(), step.node.get("match").unwrap_or(step.node).span, message)
}
