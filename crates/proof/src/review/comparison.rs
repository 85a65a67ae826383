//! The two sides of a review, and the changes found so far.

use std::{collections::BTreeMap, rc::Rc};

use remit_manifest::Documents;
use remit_model::{Harness, Loaded, Name, Names, Project, Setting, Span};

use super::change::{Change, SettingChange, What};
use crate::Sides;

const PACKAGE_KEYS: &[&str] = &["harnesses.pi.packages", "harnesses.pi.exclude"];

/// A project under one reading.
pub struct Side<'a> {
    pub documents: &'a Documents,
    pub project: &'a Project,
    pub loaded: Loaded<'a>,
}

pub struct Comparison<'a> {
    pub base: &'a Side<'a>,
    pub head: &'a Side<'a>,
    /// Those that the head is compared on.
    pub harnesses: &'a [Harness],
    /// The new name of each agent that has one, by its old name.
    pub renamed: BTreeMap<Rc<str>, Rc<str>>,
    pub changes: Vec<Change>,
}

impl<'a> Comparison<'a> {
    pub fn projects(&self) -> Sides<&'a Project> {
        [self.base.project, self.head.project]
    }

    /// What an agent of the base is called in the head.
    pub fn new_name<'n>(&'n self, old: &'n str) -> &'n str {
        self.renamed.get(old).map_or(old, |new| new)
    }

    /// `span` is in the head.
    pub fn add(&mut self, agent: Option<&str>, what: What, span: Option<Span>) -> &mut Change {
        self.changes.push_mut(Change { agent: agent.map(Into::into), what, span, harness: None, is_only_today: false })
    }

    /// Compares something on each harness. A change that `is_alike` on both is listed once.
    pub fn on_each_harness(&mut self, is_alike: fn(&mut What, &What) -> bool, compare: &dyn Fn(&mut Self, Harness)) {
        let start = self.changes.len();
        for &harness in self.harnesses {
            let earlier = self.changes.len();
            compare(self, harness);
            for mut change in self.changes.split_off(earlier) {
                let mut told =
                    self.changes.iter_mut().take(earlier).skip(start).filter(|told| told.agent == change.agent);
                match told.find_map(|told| is_alike(&mut told.what, &change.what).then_some(told)) {
                    Some(told) => told.harness = None,
                    None => {
                        change.harness = self.only_on(Some(harness));
                        self.changes.push(change);
                    }
                }
            }
        }
    }

    /// Whether one side registers extensions and the other does not, and pi alone is compared.
    pub fn compares_packages(&self) -> bool {
        let [base, head] = self.projects().map(|side| side.conventions().registers);
        base != head && self.harnesses == [Harness::Pi]
    }

    /// A harness to name, if there is a choice.
    pub fn only_on(&self, harness: Option<Harness>) -> Option<Harness> {
        harness.filter(|_| self.harnesses.len() > 1)
    }

    /// The settings that differ, on the harnesses that are compared: the head's in its order, then those that it lacks.
    pub fn differing(&self, before: &[Setting], after: &[Setting]) -> Vec<SettingChange> {
        let [old, new] = [before, after].map(|settings| {
            let mut by_path = remit_model::Registry::default();
            for setting in settings {
                // A repeated path goes by its position too.
                let path = if by_path.has(&setting.path) {
                    format!("{}#{}", setting.path, by_path.len()).into()
                } else {
                    setting.path.clone()
                };
                by_path.add(path.clone(), Setting { path, ..setting.clone() });
            }
            by_path
        });
        let all = new.iter().chain(old.iter().filter(|setting| !new.has(&setting.path)));
        let read = all.filter(|setting| setting.harness.is_none_or(|harness| self.harnesses.contains(&harness)));
        let changes = read.map(|setting| SettingChange {
            path: setting.path.clone(),
            before: old.named(&setting.path).map(|old| old.value.clone()),
            after: new.named(&setting.path).map(|new| new.value.clone()),
            span: new.named(&setting.path).map(|new| new.span),
            harness: setting.harness,
        });
        changes.filter(|change| change.before != change.after).collect()
    }

    /// Adds a change for each key that nothing understands, and that differs.
    pub fn compare_unread(
        &mut self,
        agent: Option<&str>,
        holder: Option<String>,
        before: &[Setting],
        after: &[Setting],
    ) {
        let elsewhere = if self.compares_packages() { PACKAGE_KEYS } else { &[] };
        for setting in self.differing(before, after).into_iter().filter(|setting| !elsewhere.contains(&&*setting.path))
        {
            let (span, harness) = (setting.span, self.only_on(setting.harness));
            self.add(agent, What::Unread { holder: holder.clone(), settings: vec![setting] }, span).harness = harness;
        }
    }
}

/// The names that `others` lacks.
pub fn lacking_from(names: &[Name], others: &[Name]) -> Vec<Name> {
    let mut seen: Names = others.iter().map(|name| &**name).collect();
    names.iter().filter(|name| seen.insert(name)).cloned().collect()
}

/// Line endings and the white space around a text do not count.
pub fn same_text(a: &str, b: &str) -> bool {
    a == b || remit_model::ecma::trim(a).lines().eq(remit_model::ecma::trim(b).lines())
}
