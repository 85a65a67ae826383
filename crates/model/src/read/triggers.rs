//! `triggers`, in their flat form or as `on` and `run`.

use remit_syntax::{Node, ecma};

use super::{
    fields::{Fields, is_off, slug_of},
    source::Source,
};
use crate::{Name, Opaque, Registry, Setting, Trigger};

const WORDING: &[&str] = &["name", "prompt", "prompt_template", "model"];

/// Five fields of a cron expression are six that start with `0`.
fn with_seconds(setting: &mut Setting) {
    let is_cron = matches!(&*setting.path, "cron" | "schedule" | "on.cron");
    let Some(text) = setting.value.0.as_ref().and_then(Node::trimmed).filter(|_| is_cron) else { return };
    if text.split(ecma::is_space).filter(|field| !field.is_empty()).count() == 5 {
        setting.value = Opaque(Some(Node::string(&["0 ", text].concat())));
    }
}

fn trigger(source: &Source, at: usize, entry: &Node, slug: Name) -> Trigger {
    let (mut fields, mut unread) = (Fields::of(Some(entry)), Vec::new());
    let mut run = fields.nested("run");
    let is_text = |value: &Node| value.as_str().is_some();
    let [own, flat] = [&mut run, &mut fields].map(|fields| fields.take_if("agent", &is_text));
    let calls_app = entry.has("target") || run.peek("app").is_some();
    let mut wording = fields.harmless(WORDING);
    wording.extend(run.harmless(WORDING));
    let is_on = !fields.take("enabled").is_some_and(is_off) && source.keeps_item("triggers", at);
    run.leave(&mut unread);
    fields.nested("on").leave(&mut unread);
    fields.leave_all_but(&["slug"], &mut unread);
    unread.iter_mut().for_each(with_seconds);
    Trigger {
        slug,
        is_on,
        has_error: source.is_faulty("triggers", at),
        agent: own.or(flat).and_then(Node::trimmed).filter(|name| !matches!(*name, "" | "default")).map(Into::into),
        calls_app,
        wording,
        unread,
    }
}

pub(super) fn take(source: &Source, root: &mut Fields) -> Registry<Trigger> {
    let mut triggers = Registry::default();
    for (at, entry) in root.take_if("triggers", &Node::is_list).map(Node::items).unwrap_or_default().iter().enumerate()
    {
        let span = entry.get("slug").unwrap_or(entry).span;
        let slug = match slug_of(entry) {
            slug if slug.is_empty() || triggers.has(slug) => Name::new(&format!("{slug}[{at}]"), span),
            slug => Name::new(slug, span),
        };
        triggers.add(slug.text.clone(), trigger(source, at, entry, slug));
    }
    triggers
}
