//! A copy of the project, as it is rewritten.

use remit_manifest::{Documents, File, names};
use remit_syntax::{Entry, FileId, Node};

use super::{print::print, refusal::Refusal};

pub(super) struct Draft {
    pub documents: Documents,
    /// What the author should know, and is no change to any agent's access.
    pub notes: Vec<String>,
}

impl Draft {
    pub(super) fn note(&mut self, note: String) {
        if self.notes.last() != Some(&note) {
            self.notes.push(note);
        }
    }

    /// Writes the manifest, or one of its imports. A TOML manifest gives way to a YAML one beside it.
    pub(super) fn write(
        &mut self,
        old: &Documents,
        file: &File,
        root: &Node,
        absorbed: &dyn Fn(&Entry) -> Option<FileId>,
    ) -> Result<(), Refusal> {
        let text = print(old.files(), file, root, absorbed).ok_or_else(|| {
            Refusal::because(format!(
                "`{}` holds a value that cannot be written again, such as a date. Put it in quotes.",
                file.path
            ))
        })?;
        if file.is_yaml() {
            if file.text() != Some(&text) {
                self.documents.set(&file.path, Some(text));
            }
            return Ok(());
        }
        let folder = file.path.strip_suffix(names::last_segment(&file.path)).unwrap_or_default();
        let path = [folder, "kortix.yaml"].concat();
        if old.files().get(&path).is_some() {
            return Err(Refusal::because(format!(
                "`{}` would become `{path}`, which exists. Delete one of the two.",
                file.path
            )));
        }
        self.documents.delete(&file.path);
        self.documents.set(&path, Some(text));
        self.documents.choose_manifest(&path);
        Ok(())
    }

    /// Leaves a Markdown file with only its prompt, and gives whether it has one.
    pub(super) fn strip_frontmatter(&mut self, file: &File) -> bool {
        let Some((text, markdown)) = file.text().zip(file.markdown()) else { return false };
        let body = markdown.body.of(text);
        match markdown.block {
            Some(_) if body.is_empty() => self.documents.delete(&file.path),
            Some(_) => self.documents.set(&file.path, Some(body.into())),
            None => {}
        }
        !body.is_empty()
    }
}
