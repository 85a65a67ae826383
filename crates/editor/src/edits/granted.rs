//! The edit behind a tick box: one name joins an agent's grant or leaves it, and the other entries stay as written.

use remit_manifest::{Documents, Format, GrantKind};
use remit_model::{Catalog, Class, Grant, Name, Permission, Project, Workspace};
use remit_policy::authority::{self, PermissionSet};
use remit_syntax::{Node, Span};

use super::{
    draft::Draft,
    refusal::{Outcome, Refusal, refuse},
};

/// The grants that take single names, by their keys, old ones last.
const KEYS: [(GrantKind, &[&str]); 3] = [
    (GrantKind::Permissions, &["kortix_permissions", "kortix_cli"]),
    (GrantKind::Connectors, &["connectors"]),
    (GrantKind::Secrets, &["secrets", "env"]),
];

/// Taking a name from `all` lists the others. Only a list of every permission becomes `all` again: for connectors and
/// secrets that would also grant those that the manifest does not declare.
pub fn set_granted(workspace: &Workspace, agent: &str, key: &str, name: &str, is_granted: bool) -> Outcome {
    let documents = workspace.documents();
    let mut draft = Draft::of(documents)?;
    let entry = draft.agent(agent)?;
    let Some((kind, keys)) = KEYS.into_iter().find(|(_, keys)| keys.first() == Some(&key)) else {
        return refuse("invalid-argument", format!("`{key}` is not `kortix_permissions`, `connectors` or `secrets`."));
    };
    let subject = Subject::read(workspace.project(), kind, name)?;
    if subject.is_granted_to(workspace.project(), agent) == is_granted {
        return Ok(Vec::new());
    }
    let block = documents.fixer().written(&entry.block).map_or(&entry.block, |(_, written)| written);
    let written = keys.iter().find_map(|key| block.get_set(key));
    let is_all = written.is_some_and(remit_manifest::Grant::is_all);
    let items = written.map(Node::items).unwrap_or_default();
    let value = match subject {
        Subject::Permission(permission) => {
            Permissions::of(documents, workspace.project(), items).with(permission, is_granted, is_all)
        }
        Subject::Name(kind, name) => with_name(workspace.project(), kind, items, name, is_granted, is_all),
    };
    draft.set_on_agent(agent, &[key], Some(&value))?;
    if subject.is_granted_to(Workspace::new(draft.project.clone()).project(), agent) != is_granted {
        return refuse(
            "invalid-edit",
            format!("`{name}` comes with another key of `{agent}`, such as `workspace`. Change that first."),
        );
    }
    draft.finish()
}

#[derive(Clone, Copy)]
enum Subject<'a> {
    Permission(Permission),
    Name(GrantKind, &'a str),
}

impl<'a> Subject<'a> {
    fn read(project: &Project, kind: GrantKind, name: &'a str) -> Result<Self, Refusal> {
        let grantable = PermissionSet::grantable(project.conventions().catalog);
        match (kind, Permission::spelled(name).filter(|permission| grantable.contains(*permission))) {
            (GrantKind::Permissions, Some(permission)) => Ok(Self::Permission(permission)),
            (GrantKind::Permissions, None) => refuse(
                "unknown-permission",
                format!("`{name}` is not a permission that this project can grant an agent."),
            ),
            _ if matches!(name.trim(), "" | "*") || name.trim() != name => refuse(
                "invalid-argument",
                format!("`{name}` is not a single name. To grant everything, set the list to `all`."),
            ),
            _ => Ok(Self::Name(kind, name)),
        }
    }

    fn is_granted_to(self, project: &Project, agent: &str) -> bool {
        project.agent(agent).is_some_and(|agent| match self {
            Self::Permission(permission) => {
                PermissionSet::granted_to(agent, project.conventions().catalog).contains(permission)
            }
            Self::Name(kind, name) => agent.grant(kind).covers(kind, name),
        })
    }
}

fn is_star(item: &Node) -> bool {
    item.trimmed() == Some("*")
}

fn with_name(project: &Project, kind: GrantKind, items: &[Node], name: &str, is_granted: bool, is_all: bool) -> Node {
    let names = |items: &[Node]| {
        Grant::Only(items.iter().filter_map(|item| Some(Name::new(item.trimmed()?, Span::default()))).collect())
    };
    let mut items: Vec<Node> = items.iter().filter(|item| !is_star(item)).cloned().collect();
    if is_all {
        let resources = authority::resources(project);
        let known = if kind == GrantKind::Secrets { resources.secrets } else { resources.connectors };
        let known = Grant::Only(known.iter().map(|resource| Name::new(&resource.name, Span::default())).collect());
        let others = known.beyond(kind, &names(&items));
        items.extend(others.names().iter().map(|other| Node::string(other)));
    }
    let own = names(&[Node::string(name)]);
    items.retain(|item| !item.trimmed().is_some_and(|other| own.covers(kind, other)));
    items.extend(is_granted.then(|| Node::string(name)));
    Node::list(items)
}

/// The entries of a `kortix_permissions`.
struct Permissions<'a> {
    catalog: Catalog,
    items: &'a [Node],
    prefers_workspace: bool,
}

impl<'a> Permissions<'a> {
    fn of(documents: &Documents, project: &Project, items: &'a [Node]) -> Self {
        let has_first_spelling = items.iter().filter_map(Node::trimmed).any(|name| name.starts_with("project."));
        let prefers_workspace = documents.format() == Format::Current && !has_first_spelling;
        Self { catalog: project.conventions().catalog, items, prefers_workspace }
    }

    /// What an entry grants, by the declared version or on today's Kortix.
    fn meaning(&self, item: &Node) -> PermissionSet {
        let name = item.trimmed().unwrap_or_default();
        match self.catalog.classify(name) {
            Class::Later(Some(permission)) => PermissionSet::one(permission),
            _ => PermissionSet::from_permissions(&mut self.catalog.granted_by(name).into_iter()),
        }
    }

    fn meaning_of_all(&self, items: &[Node]) -> PermissionSet {
        items.iter().fold(PermissionSet::NONE, |all, item| all.or(self.meaning(item)))
    }

    /// As much of `all` as a list can name, with the newer permissions that only today's Kortix grants.
    fn listable(&self) -> PermissionSet {
        let is_newer = |permission: &Permission| matches!(self.catalog.classify(permission.name()), Class::Later(_));
        let mut newer = PermissionSet::grantable(Catalog::WORKSPACE).iter().filter(is_newer);
        PermissionSet::grantable(self.catalog).or(PermissionSet::from_permissions(&mut newer))
    }

    fn with(&self, permission: Permission, is_granted: bool, is_all: bool) -> Node {
        let one = PermissionSet::one(permission);
        let before = if is_all { self.listable() } else { self.meaning_of_all(self.items) };
        let wanted = if is_granted { before.or(one) } else { before.without(one) };
        if self.listable().without(wanted).is_empty() {
            return Node::string("all");
        }
        // An old name can stand for several, and then gives way to those that stay.
        let stays = |item: &&Node| !is_star(item) && !self.meaning(item).contains(permission);
        let mut items: Vec<Node> = self.items.iter().filter(stays).cloned().collect();
        let spell = |permission: Permission| match self.prefers_workspace {
            true => Node::string(&permission.workspace_name()),
            false => Node::string(permission.name()),
        };
        items.extend(wanted.without(self.meaning_of_all(&items)).iter().map(spell));
        Node::list(items)
    }
}
