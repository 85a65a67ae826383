//! What the word under a cursor means.

use remit_syntax::yaml::cursor::{Role, Step};
use serde::Serialize;
use tsify::Tsify;

use super::{Site, vocabulary::names_in};
use crate::{
    Documents, Range,
    catalog::{self, Class, Permission},
    schema::Vocabulary,
};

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

impl Documents {
    /// `offset` counts UTF-16 units. `holding` says in a sentence whether an agent holds a permission.
    pub fn hover(
        &self,
        path: &str,
        offset: usize,
        holding: &dyn Fn(&Documents, &str, Permission) -> String,
    ) -> Option<Hover> {
        let site = Site::find(self, path, offset).filter(|site| !site.cursor.word.is_empty())?;
        let (word, mut route) = (site.word(), site.cursor.route.clone());
        let hover = |text: String, note| {
            Some(Hover { range: self.locate(site.cursor.word).range, title: word.into(), text, note })
                .filter(|hover| !hover.text.is_empty())
        };
        if site.cursor.role == Role::Key {
            route.push(Step::Key(word));
            return hover(site.meaning(&route).key?.doc.into(), None);
        }
        let meaning = site.meaning(&route);
        let is_old_key = route.contains(&Step::Key("kortix_cli"));
        match meaning.names.or(is_old_key.then_some(Vocabulary::Permissions)) {
            Some(Vocabulary::Permissions) if meaning.key.is_none() => {
                let (text, permissions) = explain(catalog::classify(word, site.healed.format()))?;
                // The healed project may lack this very entry, so only the real one can say what the agent holds.
                let notes =
                    permissions.into_iter().filter_map(|permission| Some(holding(self, site.agent()?, permission)));
                hover(text, Some(notes.collect::<Vec<_>>().join(" ")).filter(|note| !note.is_empty()))
            }
            names => {
                let named = names.and_then(|names| {
                    names_in(&site.healed, names, false)
                        .into_iter()
                        .find(|(name, detail)| name == word && !detail.is_empty())
                });
                hover(named.map(|(_, detail)| detail).or_else(|| Some(meaning.key?.doc.into()))?, None)
            }
        }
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
            ("Every permission that the agent's ceiling has, less those for people only.".into(), Vec::new())
        }
        Class::Later(None) | Class::Retired | Class::Removed => {
            ("No longer a permission. It grants nothing.".into(), Vec::new())
        }
        Class::Unknown => return None,
    })
}
