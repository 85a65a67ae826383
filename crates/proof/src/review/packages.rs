//! Versions 1 and 2 name pi's packages in other places than later formats do, so across them the packages are compared.

use remit_manifest::package_name;
use remit_model::{Agent, Grant, GrantKind, Name};
use remit_syntax::Node;

use super::comparison::{Comparison, Side};
use crate::Sides;

fn packages_of(side: &Side, agent: &Agent) -> Vec<Node> {
    let documents = side.documents;
    if !side.project.conventions().registers {
        return documents.agent(&agent.name).map(|entry| documents.pi_packages(entry)).unwrap_or_default();
    }
    let granted = side.project.declarations().extensions.iter().filter(|extension| {
        extension.loads && agent.grant(GrantKind::Extensions).covers(GrantKind::Extensions, &extension.name)
    });
    let written = documents.manifest().root.get("extensions");
    granted.filter_map(|extension| written?.get(&extension.name)?.get("pi").cloned()).collect()
}

impl Comparison<'_> {
    /// What an agent gains, and what it loses.
    pub(super) fn moved_packages(&self, [before, after]: Sides<&Agent>) -> [Grant; 2] {
        let (had, has) = (packages_of(self.base, before), packages_of(self.head, after));
        [(&has, &had), (&had, &has)].map(|(own, others)| {
            let lacking = own.iter().filter(|package| !others.iter().any(|other| other.same_value(package)));
            Grant::Only(lacking.map(|package| Name::new(package_name(package), after.name.span)).collect())
        })
    }
}
