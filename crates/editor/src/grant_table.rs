//! The agents that a manifest governs, against all that it can grant them.

use std::rc::Rc;

use remit_model::{GrantKind, Project};
use remit_policy::authority::{self, Access, Authority, Ceiling, Resource, Standing, UnusableReason};
use serde::Serialize;
use tsify::Tsify;

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct GrantTable {
    /// Those whose entries decide their grants, in written order.
    pub agents: Vec<Rc<str>>,
    /// Permissions, then connectors, then secrets.
    pub rows: Vec<GrantRow>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct GrantRow {
    #[tsify(type = "\"kortix_permissions\" | \"connectors\" | \"secrets\"")]
    pub key: &'static str,
    pub name: String,
    /// What a permission allows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub meaning: Option<&'static str>,
    /// The project declares it, or some agent holds it or asks for it.
    pub is_in_use: bool,
    /// One for each of the table's agents.
    pub cells: Vec<GrantCell>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct GrantCell {
    pub agent: Rc<str>,
    /// The agent's grant covers it.
    pub is_granted: bool,
    /// Why what the agent holds is not what its grant says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remark: Option<GrantRemark>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum GrantRemark {
    /// It is granted, and the agent's role lacks it.
    AboveCeiling,
    /// It is granted, and needs the repository access that the agent lacks.
    NoRepository,
    /// The agent holds it without a grant.
    HeldAnyway,
}

struct Column<'a> {
    name: Rc<str>,
    authority: Authority<'a>,
    access: Access,
}

impl Column<'_> {
    fn permission(&self, name: &str) -> GrantCell {
        let is_granted = self.authority.granted.has(name);
        let unusable = self.access.unusable.iter().find(|unusable| unusable.permission == name);
        let remark = match unusable.map(|unusable| unusable.reason) {
            None => (!is_granted && self.access.effective.contains(&name)).then_some(GrantRemark::HeldAnyway),
            Some(UnusableReason::NoRepository) => Some(GrantRemark::NoRepository),
            Some(_) => Some(GrantRemark::AboveCeiling),
        };
        GrantCell { agent: self.name.clone(), is_granted, remark }
    }

    fn resource(&self, kind: GrantKind, name: &str) -> GrantCell {
        GrantCell { agent: self.name.clone(), is_granted: self.authority.grant(kind).covers(kind, name), remark: None }
    }
}

/// Every agent is taken to have this ceiling.
pub fn grant_table(project: &Project, ceiling: Ceiling) -> GrantTable {
    let columns = project.running().map(|agent| (agent, Authority::new(project, &agent.name, ceiling)));
    let columns: Vec<Column> = columns
        .filter(|(_, authority)| authority.standing == Standing::Governed)
        .map(|(agent, authority)| Column { name: agent.name.text.clone(), access: authority.access(), authority })
        .collect();
    let row = |key, name: &str, is_own, cell: &dyn Fn(&Column) -> GrantCell| {
        let cells: Vec<GrantCell> = columns.iter().map(cell).collect();
        let is_in_use = is_own || cells.iter().any(|cell| cell.is_granted || cell.remark.is_some());
        GrantRow { key, name: name.into(), meaning: None, is_in_use, cells }
    };
    let grantable = authority::PermissionSet::grantable(project.conventions().catalog).iter();
    let mut rows: Vec<GrantRow> = grantable
        .map(|permission| GrantRow {
            meaning: Some(permission.meaning()),
            ..row("kortix_permissions", permission.name(), false, &|column| column.permission(permission.name()))
        })
        .collect();
    let resources = authority::resources(project);
    for (key, kind, names) in [
        ("connectors", GrantKind::Connectors, resources.connectors),
        ("secrets", GrantKind::Secrets, resources.secrets),
    ] {
        for Resource { name, built_in, .. } in names {
            rows.push(row(key, &name, !built_in, &|column| column.resource(kind, &name)));
        }
    }
    GrantTable { agents: columns.into_iter().map(|column| column.name).collect(), rows }
}
