//! The open projects, which JavaScript knows by number.
//!
//! Numbers stand in for exported classes because a class comes with a finalizer, which would call into an instance
//! that has trapped.

use std::cell::RefCell;

use remit_manifest::Project;
use remit_policy::Workspace;
use wasm_bindgen::throw_str;

thread_local! {
    static OPEN: RefCell<Vec<Option<Workspace>>> = const { RefCell::new(Vec::new()) };
}

pub(crate) fn insert(project: Project) -> usize {
    OPEN.with_borrow_mut(|open| {
        let workspace = Some(Workspace::new(project));
        if let Some((handle, slot)) = open.iter_mut().enumerate().rfind(|(_, slot)| slot.is_none()) {
            *slot = workspace;
            return handle;
        }
        open.push(workspace);
        open.len() - 1
    })
}

pub(crate) fn remove(handle: usize) {
    OPEN.with_borrow_mut(|open| open.get_mut(handle).map(Option::take));
}

pub(crate) fn read<T>(handle: usize, ask: impl FnOnce(&Workspace) -> T) -> T {
    OPEN.with_borrow(|open| ask(open.get(handle).and_then(Option::as_ref).unwrap_or_else(|| closed())))
}

pub(crate) fn change(handle: usize, apply: impl FnOnce(&mut Project)) {
    OPEN.with_borrow_mut(|open| {
        apply(&mut open.get_mut(handle).and_then(Option::as_mut).unwrap_or_else(|| closed()).project);
    });
}

fn closed() -> ! {
    throw_str("no project has this handle")
}
