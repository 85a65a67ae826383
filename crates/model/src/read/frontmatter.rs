//! The frontmatter of a skill, a command or an agent file that nothing declares.

use remit_manifest::{File, names};
use remit_syntax::{BOM, Node, Span};

use super::{behavior, fields::Fields};
use crate::{Opaque, Role, Setting};

/// The fields of a Markdown file that are not known to be harmless in its role. Nothing if it is not loaded.
pub fn unread_fields(file: &File, role: Role) -> Option<Vec<Setting>> {
    let (text, markdown, mut unread) = (file.text()?, file.markdown()?, Vec::new());
    let mut fields = Fields::of(Some(&markdown.fields.root));
    if role == Role::Skill {
        // A harness knows a skill by this name, and a grant by its folder's.
        fields.take_if("name", &|name| name.as_str() == Some(names::last_segment(names::parent_folder(&file.path))));
        fields.nested("metadata").leave_all_but(&["author", "version", "tags"], &mut unread);
        fields.harmless(&["license", "version", "author", "tags", "compatibility"]);
    }
    fields.harmless(&["argument-hint"]);
    fields.leave_all_but(behavior::WORDING, &mut unread);

    // Either may keep a reader from seeing any field.
    let is_hidden = markdown.fields.error.is_some() || (text.starts_with(BOM) && role == Role::StrayAgent);
    unread.extend(is_hidden.then(|| Setting {
        path: "frontmatter".into(),
        span: Span::new(file.id, 0..0),
        value: Opaque(Some(Node::string(markdown.block.map_or(text, |block| block.of(text))))),
        harness: None,
    }));
    Some(unread)
}
