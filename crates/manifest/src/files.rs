//! A project's files, each parsed when first needed and not again until its text changes.

use std::{cell::OnceCell, collections::BTreeMap, ops::Bound, rc::Rc};

use remit_syntax::{FileId, LineIndex, Parsed, frontmatter, frontmatter::Markdown, jsonc, toml, yaml};

use crate::names;

#[derive(Clone)]
pub struct File {
    pub id: FileId,
    /// From the project's root, with `/` between its parts.
    pub path: Rc<str>,
    /// The project's revision when this text was set.
    pub revision: u64,
    /// The last symbolic link on its path, which may be the path itself.
    pub link: Option<Box<str>>,
    text: Option<Rc<str>>,
    content_id: Option<Box<str>>,
    tree: OnceCell<Parsed>,
    markdown: OnceCell<Markdown>,
    lines: OnceCell<Rc<LineIndex>>,
}

impl File {
    /// Nothing if the file exists and is not loaded.
    pub fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    pub fn shared_text(&self) -> Option<Rc<str>> {
        self.text.clone()
    }

    /// Stands for its content, as git's object id does, so that a file can be compared without being loaded.
    pub fn content_id(&self) -> Option<&str> {
        self.content_id.as_deref()
    }

    pub fn is_yaml(&self) -> bool {
        names::is_yaml_path(&self.path)
    }

    pub fn is_markdown(&self) -> bool {
        names::has_extension(&self.path, ".md")
    }

    fn is_json(&self) -> bool {
        names::has_extension(&self.path, ".jsonc") || names::has_extension(&self.path, ".json")
    }

    /// The tree of a YAML, JSONC or TOML file, or of a Markdown file's frontmatter. Kortix reads a manifest of any
    /// other name as TOML.
    pub fn tree(&self) -> Option<&Parsed> {
        let text = self.text()?;
        if self.is_markdown() {
            return self.markdown().map(|markdown| &markdown.fields);
        }
        Some(self.tree.get_or_init(|| match self {
            _ if self.is_yaml() => yaml::parse(self.id, text),
            _ if self.is_json() => jsonc::parse(self.id, text),
            _ => toml::parse(self.id, text),
        }))
    }

    pub fn markdown(&self) -> Option<&Markdown> {
        let text = self.text()?;
        Some(self.markdown.get_or_init(|| frontmatter::parse(self.id, text)))
    }

    pub fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| Rc::new(LineIndex::new(self.text().unwrap_or_default())))
    }
}

#[derive(Clone, Default)]
pub struct Files {
    ids: BTreeMap<Rc<str>, usize>,
    slots: Vec<Option<File>>,
    vacant: Vec<usize>,
}

impl Files {
    pub(crate) fn set(&mut self, path: &str, text: Option<Rc<str>>, content_id: Option<Box<str>>, revision: u64) {
        let path: Rc<str> = path.into();
        let slot = self.ids.get(&path).copied().or_else(|| self.vacant.pop()).unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() - 1
        });
        self.ids.insert(path.clone(), slot);
        let id = FileId(u32::try_from(slot).unwrap_or(u32::MAX));
        let file = File {
            id,
            path,
            revision,
            link: None,
            text,
            content_id,
            tree: OnceCell::new(),
            markdown: OnceCell::new(),
            lines: OnceCell::new(),
        };
        if let Some(place) = self.slots.get_mut(slot) {
            *place = Some(file);
        }
    }

    pub(crate) fn mark_link(&mut self, path: &str, link: &str) {
        if let Some(Some(file)) = self.ids.get(path).and_then(|slot| self.slots.get_mut(*slot)) {
            file.link = Some(link.into());
        }
    }

    pub(crate) fn remove(&mut self, path: &str) -> Option<File> {
        let slot = self.ids.remove(path)?;
        self.vacant.push(slot);
        self.slots.get_mut(slot)?.take()
    }

    pub fn get(&self, path: &str) -> Option<&File> {
        self.slot(*self.ids.get(path)?)
    }

    pub fn by_id(&self, id: FileId) -> Option<&File> {
        self.slot(id.0 as usize)
    }

    fn slot(&self, slot: usize) -> Option<&File> {
        self.slots.get(slot)?.as_ref()
    }

    /// Every file, in the order of their paths.
    pub fn iter(&self) -> impl Iterator<Item = &File> {
        self.below("")
    }

    /// The files at any depth in a folder, in the order of their paths. The root is the empty path.
    pub fn below(&self, folder: &str) -> impl Iterator<Item = &File> + use<'_> {
        let prefix = if folder.is_empty() { String::new() } else { [folder, "/"].concat() };
        let from = self.ids.range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded));
        from.take_while(move |(path, _)| path.starts_with(&prefix)).filter_map(|(_, slot)| self.slot(*slot))
    }

    pub fn is_folder(&self, path: &str) -> bool {
        self.below(path).next().is_some()
    }

    /// The file that a path written in the project leads to, as a file system would follow it.
    pub fn find(&self, written: &str) -> Option<&File> {
        let is_plain = || {
            !written.as_bytes().array_windows().any(|pair| matches!(pair, b"./" | b"//"))
                && !written.ends_with(['/', '.'])
        };
        self.get(written).or_else(|| if is_plain() { None } else { self.get(&names::normalize_path(written)?) })
    }

    /// Whether a path written in the project leads to a file or a folder.
    pub fn exists(&self, written: &str) -> bool {
        self.find(written).is_some() || names::normalize_path(written).is_some_and(|path| self.is_folder(&path))
    }
}
