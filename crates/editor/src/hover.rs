//! What the word under a cursor means.

use remit_manifest::{
    Range,
    catalog::{self, Class, Permission},
    outline::Vocabulary,
};
use remit_model::{Project, Workspace};
use remit_policy::{
    authority::{Authority, Ceiling},
    today,
};
use remit_syntax::yaml::cursor::{Role, Step};
use serde::Serialize;
use tsify::Tsify;

use crate::{site::Site, vocabulary::names_in};

/// All of it is plain text, with code in backticks.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Hover {
    pub range: Range,
    pub title: String,
    pub text: String,
    /// For a permission: whether this agent really holds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// `offset` counts UTF-16 units. Every agent is taken to have this ceiling.
pub fn hover(workspace: &Workspace, path: &str, offset: usize, ceiling: Ceiling) -> Option<Hover> {
    let project = workspace.documents();
    let site = Site::find(project, path, offset).filter(|site| !site.cursor.word.is_empty())?;
    let (word, mut route) = (site.word(), site.cursor.route.clone());
    let hover = |text: String, note| {
        Some(Hover { range: project.locate(site.cursor.word).range, title: word.into(), text, note })
            .filter(|hover| !hover.text.is_empty())
    };
    if site.cursor.role == Role::Key {
        route.push(Step::Key(word));
        return hover(site.meaning(&route).doc?.into(), None);
    }
    let meaning = site.meaning(&route);
    let is_old_key = route.contains(&Step::Key("kortix_cli"));
    match meaning.names.or(is_old_key.then_some(Vocabulary::Permissions)) {
        Some(Vocabulary::Permissions) if meaning.doc.is_none() || site.is_in_team_rules() => {
            let (text, permissions) = explain(catalog::classify(word, site.healed.format()))?;
            // The healed project may lack this very entry, so only the real one can say what the agent holds.
            let notes = permissions
                .into_iter()
                .filter_map(|permission| Some(holding(workspace.project(), site.agent()?, permission, ceiling)));
            hover(text, Some(notes.collect::<Vec<_>>().join(" ")).filter(|note| !note.is_empty()))
        }
        names => {
            let named = names.and_then(|names| {
                names_in(&site, names, false).into_iter().find(|(name, detail)| name == word && !detail.is_empty())
            });
            hover(named.map(|(_, detail)| detail).or_else(|| Some(meaning.doc?.into()))?, None)
        }
    }
}

fn holding(project: &Project, agent: &str, permission: Permission, ceiling: Ceiling) -> String {
    let name = permission.name();
    match today::under(project, None, &|project| Authority::new(project, agent, ceiling).can(name)) {
        Ok(verdict) if !verdict.sure.certain => {
            format!("Whether `{agent}` holds `{name}` is not certain. {}", verdict.sure.notes.join(" "))
        }
        Ok(verdict) if !verdict.allowed => format!("`{agent}` does not hold `{name}`. {}", verdict.message),
        Ok(_) if matches!(ceiling, Ceiling::Default) => {
            format!("`{agent}` holds `{name}`, unless a role bound to it lacks that.")
        }
        Ok(_) => format!("`{agent}` holds `{name}`."),
        Err(invalid) => invalid.message,
    }
}

/// What an entry of `kortix_permissions` means, and the permissions that it stands for.
fn explain(class: Class) -> Option<(String, Vec<Permission>)> {
    Some(match class {
        Class::Known(permission) | Class::Account(permission) | Class::Later(Some(permission)) => {
            (permission.meaning().into(), vec![permission])
        }
        Class::Renamed(names) => (
            format!("An old name for `{}`.", names.join("`, `")),
            names.iter().filter_map(|name| Permission::named(name)).collect(),
        ),
        Class::Everything => {
            ("Every permission that the agent's role has, less those for people only.".into(), Vec::new())
        }
        Class::Later(None) | Class::Retired | Class::Removed => {
            ("No longer a permission. It grants nothing.".into(), Vec::new())
        }
        Class::Unknown => return None,
    })
}
