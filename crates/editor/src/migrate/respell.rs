//! Saves the rewrites that today's Kortix makes in memory to a project in the current format.

use remit_manifest::Documents;
use remit_syntax::Node;

use super::{draft::Draft, refusal::Refusal, table::Table};

/// `rewritten`, with each key where it, or the key that it replaces, was written.
fn in_written_order(written: &Node, rewritten: &Node) -> Node {
    let mut table = Table::of(written);
    for new in rewritten.entries() {
        let replaced = written.entries().iter().find(|old| old.key_span == new.key_span && !rewritten.has(&old.key));
        replaced.into_iter().for_each(|old| table.rename(&old.key, &new.key));
        table.set(&new.key, new.value.clone());
    }
    table.retain(&mut |entry| rewritten.has(&entry.key));
    table.finish()
}

pub(super) fn save_rewrites(old: &Documents, draft: &mut Draft) -> Result<(), Refusal> {
    let manifest = old.manifest();
    for file in old.manifest_files() {
        let Some(written) = file.tree().map(|parsed| &parsed.root).filter(|root| root.is_map()) else { continue };
        let mut root = Table::of(written);
        root.rewrite_each("agents", &mut |name, block| {
            old.agent(name).map_or(block.clone(), |agent| in_written_order(block, &agent.block))
        });
        if let Some(sandbox) = manifest.root.get("sandbox").filter(|_| manifest.file == Some(file.id)) {
            root.rename("sandboxes", "sandbox");
            root.set("sandbox", sandbox.clone());
        }
        root.retain(&mut |entry| !matches!(&*entry.key, "runtimes" | "kortix_version"));
        draft.write(old, file, &root.finish(), &|_| None)?;
    }
    Ok(())
}
