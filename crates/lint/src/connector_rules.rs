//! Advice on connector rules that never decide a call.

use remit_manifest::{Change, Code, Finding, Fixer, Severity, names_something_undeclared};
use remit_model::{
    Action, ConnectorPattern as Pattern, ConnectorRule, PLATFORM_CONNECTORS, Project, RuleList, Suggester, Workspace,
};
use remit_policy::authority::connector::pattern::{for_connector, glob_matches, plain_glob};
use remit_syntax::{Node, Style, TextEdit};

/// A `match` fits no call, so a `block` there blocks nothing. A connector's own rules see the tool's name alone.
const UNMATCHABLE_RULE: Code = Code("unmatchable-connector-rule");
/// Top-level rules come before a connector's own. `--fix` removes a covered rule only if both give the same action.
const SHADOWED_RULE: Code = Code("shadowed-connector-rule");
/// An earlier rule lets through part of what a `block` covers. An exception that lies wholly inside it is not reported.
const OVERRIDDEN_BLOCK: Code = Code("overridden-block");

/// A tool whose name starts so is taken not to be what a `block` was written for.
const READING_VERBS: &[&str] = &["get", "list", "read", "search", "find", "fetch", "describe", "query", "view"];
const MOST_CONNECTORS_TRIED: usize = 20;

/// How many pairs of patterns are compared in all. Past that no more advice is given, so time stays linear.
const MOST_COMPARISONS: usize = 50_000;

/// How many findings are searched for the cause of another.
const MOST_EARLIER: usize = 64;

struct Adviser<'a> {
    project: &'a Project,
    fixer: Fixer<'a>,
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
    rule: &'a ConnectorRule,
}

pub(crate) fn advise(workspace: &Workspace, findings: &mut Vec<Finding>) {
    let (root, project) = (&workspace.documents().manifest().root, workspace.project());
    let declared = project.declarations();
    let mut adviser = Adviser {
        project,
        fixer: workspace.documents().fixer(),
        slugs: declared.connectors.iter().map(|connector| &*connector.slug).collect(),
        suggester: Suggester::default(),
        comparisons_left: MOST_COMPARISONS,
        findings,
    };
    let project_rules = adviser.list(root, &declared.policies.rules, "", None, &[]);
    for (at, entry) in root.items_of("connectors").iter().enumerate() {
        let connector = entry.get("slug").and_then(Node::trimmed).and_then(|slug| declared.connectors.named(slug));
        let Some(connector) = connector.filter(|connector| connector.slug.span == entry.span) else { continue };
        let slug = Some(&*connector.slug);
        if !connector.rules.rules.is_empty() {
            adviser.list(entry, &connector.rules, &format!("connectors[{at}]."), slug, &project_rules);
        }
        for (written, set) in entry.entries_of("policy_sets").iter().zip(connector.sets.iter()) {
            adviser.list(
                &written.value,
                &set.rules,
                &format!("connectors[{at}].policy_sets.{}.", set.name),
                slug,
                &project_rules,
            );
        }
    }
}

/// A rule, and its text.
#[derive(Clone, Copy)]
struct Step<'a> {
    rule: &'a ConnectorRule,
    node: &'a Node,
}

impl<'a> Adviser<'a> {
    fn compare(&mut self) -> Option<()> {
        self.comparisons_left = self.comparisons_left.checked_sub(1)?;
        Some(())
    }

    /// Checks the `policies` of the project, or of the connector `slug`, and gives those that hide others.
    fn list(
        &mut self,
        holder: &'a Node,
        list: &'a RuleList,
        prefix: &str,
        slug: Option<&str>,
        above: &[Cover<'a>],
    ) -> Vec<Cover<'a>> {
        let mut covers = Vec::new();
        for rule in &list.rules {
            let Some(node) = holder.items_of("policies").get(rule.position) else { continue };
            let (step, at) = (&Step { rule, node }, rule.position);
            let glob = plain_glob(&step.rule.pattern);
            // Patterns that do not start with `kortix.` hide nothing from a rule on Kortix's own API.
            let is_on_api = slug.is_none() && is_for_api(rule);
            let finding = self.unmatchable(step, glob.as_deref(), slug).or_else(|| {
                let glob = glob.as_deref().unwrap_or("*");
                let outer = slug.and_then(|slug| self.hider(above, &format!("{slug}.{glob}"), false));
                let hider = outer.or_else(|| self.hider(&covers, glob, is_on_api))?;
                Some(self.shadowed(step, hider, (list, holder.get("policies")?), outer.is_some()))
            });
            let overridden = glob
                .as_deref()
                .filter(|_| finding.is_none() && rule.action == Action::Deny)
                .and_then(|glob| self.overridden(step, glob, slug, [above, &covers], holder));
            self.findings
                .extend(overridden.map(|finding| Finding { path: format!("{prefix}policies[{at}].match"), ..finding }));
            match (finding, glob) {
                (Some(finding), _) => {
                    self.findings.push(Finding { path: format!("{prefix}policies[{at}].match"), ..finding });
                }
                (None, Some(glob)) if step.rule.conditions.is_empty() => {
                    covers.push(Cover { glob, node, rule });
                }
                _ => {}
            }
        }
        covers
    }

    fn hider<'c>(&mut self, covers: &'c [Cover<'a>], glob: &str, is_on_api: bool) -> Option<&'c Cover<'a>> {
        for cover in covers {
            self.compare()?;
            if glob_matches(&cover.glob, glob) && (!is_on_api || is_for_api(cover.rule)) {
                return Some(cover);
            }
        }
        None
    }

    /// A `block` that an earlier, more lenient rule beats for some of its calls, without being an exception to it.
    fn overridden(
        &mut self,
        step: &Step,
        glob: &str,
        own_slug: Option<&str>,
        [outer, inner]: [&[Cover<'a>]; 2],
        holder: &Node,
    ) -> Option<Finding> {
        let slugs: Vec<&str> = own_slug
            .map_or_else(|| self.slugs.iter().copied().take(MOST_CONNECTORS_TRIED).collect(), |slug| vec![slug]);
        let earlier =
            || outer.iter().map(|cover| (cover, true)).chain(inner.iter().map(|cover| (cover, own_slug.is_none())));
        for slug in slugs {
            // The most specific of the globs on a tool's path that a top-level one amounts to.
            let on_tool = |glob: &'_ str, sees_slug| -> Option<String> {
                Some(if sees_slug { for_connector(glob, slug).pop()? } else { glob }.into())
            };
            let Some(blocked) = on_tool(glob, own_slug.is_none()) else { continue };
            for (cover, sees_slug) in earlier().filter(|(cover, _)| cover.rule.action != Action::Deny) {
                self.compare()?;
                let Some(lenient) = on_tool(&cover.glob, sees_slug).filter(|lenient| !glob_matches(&blocked, lenient))
                else {
                    continue;
                };
                let joined = lenient
                    .strip_suffix('*')
                    .zip(blocked.strip_prefix('*'))
                    .map(|(start, end)| [start, end.trim_start_matches(['_', '.'])].concat());
                let tool = if glob_matches(&lenient, &blocked) {
                    Some(blocked.clone())
                } else {
                    joined.filter(|_| !READING_VERBS.iter().any(|verb| lenient.starts_with(verb)))
                };
                let Some(tool) = tool.map(|tool| tool.replace('*', "item")).filter(|tool| glob_matches(&blocked, tool))
                else {
                    continue;
                };
                let call = [slug, ".", &tool].concat();
                let winner = earlier()
                    .find(|(other, sees_slug)| glob_matches(&other.glob, if *sees_slug { &call } else { &tool }));
                if winner.is_some_and(|(winner, _)| std::ptr::eq(winner, cover)) {
                    let message = format!(
                        "`{call}` is not blocked: the first match wins, and `{}` comes first. Put this rule ahead of it.",
                        cover.rule.text
                    );
                    let mut finding = at_match(step, Severity::Risk, OVERRIDDEN_BLOCK, message);
                    let is_in_same_list = sees_slug == own_slug.is_none();
                    finding
                        .see(cover.node.span, "This rule wins.")
                        .offer(self.move_ahead(step, cover, holder.get("policies")?).filter(|_| is_in_same_list));
                    return Some(finding);
                }
            }
        }
        None
    }

    fn removal(&self, step: &Step, list: &Node) -> Option<TextEdit> {
        self.fixer.remove_item(list, step.node.span).filter(|_| !list.anchored && !step.node.anchored)
    }

    fn move_ahead(&self, step: &Step, earlier: &Cover, list: &Node) -> Option<Change> {
        let ((editor, written), (item, earlier)) = (self.fixer.written(list)?, (step.node, earlier.node));
        let edits = match list.style {
            Style::Flow => {
                let (text, start) = (item.span.of(self.fixer.text(item.span)?), earlier.span.start());
                (!earlier.anchored && !text.contains('&')).then_some(())?;
                vec![TextEdit::new(earlier.span.with(start..start), [text, ", "].concat()), self.removal(step, list)?]
            }
            _ => editor
                .move_item_up(written, item, earlier)
                .filter(|_| item.span.file == earlier.span.file && !list.anchored)?
                .into(),
        };
        Some(Change::needs_review("Move it ahead of that rule", edits))
    }

    fn shadowed(&self, step: &Step, hider: &Cover, (rules, list): (&RuleList, &Node), is_outer: bool) -> Finding {
        let is_repeat = step.rule.action == hider.rule.action;
        // A project's stricter rule over a connector's is how an owner overrules it.
        let is_meant = is_repeat || (is_outer && hider.rule.action as u8 > step.rule.action as u8);
        let message = format!(
            "This rule never applies: the first match wins, and {} `{}` comes first and covers it. Move or remove it.",
            if is_outer { "the project's rule" } else { "the rule" },
            hider.glob
        );
        let mut finding =
            at_match(step, if is_meant { Severity::Hint } else { Severity::Risk }, SHADOWED_RULE, message);
        finding.see(hider.node.span, "This rule wins.");
        finding.offer(self.move_ahead(step, hider, list).filter(|_| !is_repeat && !is_outer));
        let removal = self.removal(step, list);
        // A rule that says something else than the one that hides it is its author's work, which a person must give up.
        // So is one with keys besides `match` and `action`, and in a malformed list nothing is certain.
        let is_safe = is_repeat && step.node.entries().len() == 2 && rules.malformed.is_none();
        finding.offer(removal.map(|removal| Change::new("Remove it", is_safe, vec![removal])));
        finding
    }

    fn unmatchable(&mut self, step: &Step, glob: Option<&str>, slug: Option<&str>) -> Option<Finding> {
        let written = step.node.get("match")?;
        let text = written.trimmed()?;
        let (message, cure) = match (&step.rule.pattern, glob, slug) {
            (Pattern::Regex { body, flags }, ..) => {
                // The current format makes this an error.
                let is_reported = self.project.conventions().drops_faulty_entries;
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
        let mut known = declared.iter().chain(PLATFORM_CONNECTORS).chain(&["kortix", "slack", "email"]);
        let may_match = known.any(|slug| {
            // Most slugs differ from the glob at its first letter.
            let may_start = glob.starts_with('*') || glob.get(..1) == slug.get(..1);
            self.compare().is_none() || (may_start && !for_connector(glob, slug).is_empty())
        });
        self.slugs = declared;
        let text = written.trimmed().filter(|_| !may_match)?;
        let (first, rest) = text.split_once('.').map_or((text, None), |(first, rest)| (first, Some(rest)));
        let is_reported = |finding: &Finding| {
            names_something_undeclared(finding)
                && self.fixer.text(finding.span).is_some_and(|text| finding.span.of(text) == first)
        };
        // An agent lists this connector, so the slip is in its declaration.
        if rest.is_some() && self.findings.iter().take(MOST_EARLIER).any(is_reported) {
            return None;
        }
        let nearest = self.suggester.nearest_within(first, 2, &mut self.slugs.iter().copied());
        let cure = match (rest, self.slugs.as_slice()) {
            (None, slugs) if slugs.contains(&first) => format!("{first}.*"),
            (Some(rest), _) if nearest.is_some() => format!("{}.{rest}", nearest?),
            (_, [only]) => format!("{only}.{text}"),
            _ => format!("*.{text}"),
        };
        // A rule for a connector that is not declared yet does no harm.
        let severity = if rest.is_none() || nearest.is_some() { Severity::Risk } else { Severity::Hint };
        let message = "it must start with a declared connector, as `<connector>.<tool>`";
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
            finding.fix(&format!("Match `{cure}`"), self.fixer.replace_text(written, &cure));
        }
        finding
    }
}

fn at_match(step: &Step, severity: Severity, code: Code, message: String) -> Finding {
    Finding::new(severity, code, String::new(), step.node.get("match").unwrap_or(step.node).span, message)
}

/// Whether it governs calls to Kortix's own API, or would on today's Kortix.
fn is_for_api(rule: &ConnectorRule) -> bool {
    rule.text.get(..7).is_some_and(|start| start.eq_ignore_ascii_case("kortix."))
}
