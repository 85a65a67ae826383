//! Old spellings that the current format rewrites in memory, with a warning, before anything is checked.
//!
//! Every rule reads the rewritten document, so saving a rewrite is always a safe fix. Where one cannot apply, the old
//! key stays, and the schema refuses it.

use remit_syntax::{Entry, Map, Node};

use super::{
    rewrite_agent,
    rewriter::{Rewriter, remade},
};
use crate::{Finding, Fixer, Format, codes::OLD_SPELLING};

/// Keys of a template that people write directly on `sandbox`.
pub(crate) const TEMPLATE_KEYS: &[&str] =
    &["slug", "image", "dockerfile", "cpu", "memory", "disk", "entrypoint", "context", "context_dir", "gpu"];

/// Rewrites the root of one file, if its format asks for that.
pub(super) fn rewrite(fixer: Fixer, root: &Node, format: Format, findings: &mut Vec<Finding>) -> Node {
    let Some(map) = root.as_map().filter(|_| format == Format::Current) else { return root.clone() };
    let mut map = map.clone();
    if let Some(agents) = root.entry("agents").filter(|agents| agents.value.is_map()) {
        let rewritten = agents.value.entries().iter().map(|agent| rewrite_agent::rewrite(fixer, root, agent, findings));
        map.insert(Entry { value: remade(&agents.value, rewritten.collect()), ..agents.clone() });
    }
    let mut rewriter = Rewriter { fixer, written: root, map, agent: None, findings };
    move_sandboxes(&mut rewriter);
    move_single_template(&mut rewriter);
    rewriter.drop_unused("runtimes");
    remade(root, rewriter.map)
}

fn move_sandboxes(rewriter: &mut Rewriter) -> Option<()> {
    let old = rewriter.map.entry("sandboxes").filter(|old| old.value.is_list())?.clone();
    let sandbox = rewriter.map.entry("sandbox").cloned();
    let mut settings = match &sandbox {
        Some(sandbox) => sandbox.value.as_map().filter(|settings| settings.entry("templates").is_none())?.clone(),
        None => Map::default(),
    };
    settings.insert(Entry { key: "templates".into(), ..old.clone() });
    let edit =
        sandbox.is_none().then(|| rewriter.fixer.nest(rewriter.written, "sandboxes", "sandbox", "templates")).flatten();
    let place = sandbox.unwrap_or_else(|| Entry { key: "sandbox".into(), ..old.clone() });
    rewriter.map.remove("sandboxes");
    rewriter.map.insert(Entry { value: remade(&place.value, settings), ..place });
    rewriter
        .warn(OLD_SPELLING, "sandboxes", old.key_span, "`sandboxes` is now `sandbox.templates`.".into())
        .safe_fix("Move it there", edit);
    Some(())
}

fn move_single_template(rewriter: &mut Rewriter) -> Option<()> {
    let sandbox = rewriter.map.entry("sandbox")?.clone();
    let mut settings = sandbox.value.as_map()?.clone();
    let mut template: Map = TEMPLATE_KEYS.iter().filter_map(|key| settings.remove(key)).collect();
    let at = template.entries().first()?.key_span;
    let slug = Node::string(sandbox.value.get("slug").and_then(Node::non_blank).unwrap_or("project")).at(at);
    let mut templates = sandbox.value.get("templates").map_or(Some(&[][..]), Node::as_list)?.to_vec();
    if templates.iter().any(|other| other.get("slug").and_then(Node::trimmed) == slug.as_str()) {
        return None;
    }
    template.insert(Entry::made("slug", slug.clone()));
    templates.push(Node::map(template).at(at));
    settings.insert(Entry::made("templates", Node::list(templates).at(at)));
    if settings.entry("default").is_none() {
        settings.insert(Entry::made("default", slug));
    }
    let value = remade(&sandbox.value, settings);
    // Writing the block anew would lose its comments.
    let written = rewriter.fixer.text(sandbox.key_span).and_then(|text| text.get(sandbox.key_span.end()..));
    let lines = written.map(|rest| rest.split_at(sandbox.value.span.end().saturating_sub(sandbox.key_span.end())));
    let has_comment = lines
        .is_none_or(|(block, rest)| block.contains('#') || rest.lines().next().is_some_and(|end| end.contains('#')));
    let can_write = !has_comment && !rewriter.written.has("sandboxes");
    let edit = can_write.then(|| rewriter.fixer.set(rewriter.written, &["sandbox"], &value)).flatten();
    let message = "Keys such as `image` and `cpu` now belong to an entry of `sandbox.templates`.";
    rewriter.warn(OLD_SPELLING, "sandbox", sandbox.key_span, message.into()).safe_fix("Make them a template", edit);
    rewriter.map.insert(Entry { value, ..sandbox });
    Some(())
}
