//! The open projects, which JavaScript knows by number.
//!
//! Numbers stand in for exported classes because a class comes with a finalizer, which would call into an instance
//! that has trapped.

use std::cell::RefCell;

use remit_manifest::Documents;
use remit_model::Workspace;
use wasm_bindgen::throw_str;

use crate::tickets::Compiled;

pub(crate) struct Open {
    pub(crate) workspace: Workspace,
    pub(crate) compiled: Compiled,
}

thread_local! {
    static OPEN: RefCell<Vec<Option<Open>>> = const { RefCell::new(Vec::new()) };
    static VACANT: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) };
}

pub(crate) fn insert(documents: Documents) -> usize {
    OPEN.with_borrow_mut(|slots| {
        let handle = VACANT.with_borrow_mut(Vec::pop).unwrap_or_else(|| {
            slots.push(None);
            slots.len() - 1
        });
        if let Some(slot) = slots.get_mut(handle) {
            *slot = Some(Open { workspace: Workspace::new(documents), compiled: Compiled::default() });
        }
        handle
    })
}

pub(crate) fn remove(handle: usize) {
    if OPEN.with_borrow_mut(|slots| slots.get_mut(handle)?.take()).is_some() {
        VACANT.with_borrow_mut(|vacant| vacant.push(handle));
    }
}

pub(crate) fn with<T>(handle: usize, ask: impl FnOnce(&Open) -> T) -> T {
    OPEN.with_borrow(|slots| ask(slots.get(handle).and_then(Option::as_ref).unwrap_or_else(|| closed())))
}

pub(crate) fn with_mut<T>(handle: usize, apply: impl FnOnce(&mut Open) -> T) -> T {
    OPEN.with_borrow_mut(|slots| apply(slots.get_mut(handle).and_then(Option::as_mut).unwrap_or_else(|| closed())))
}

pub(crate) fn read<T>(handle: usize, ask: impl FnOnce(&Workspace) -> T) -> T {
    with(handle, |open| ask(&open.workspace))
}

pub(crate) fn change(handle: usize, apply: impl FnOnce(&mut Documents)) {
    with_mut(handle, |open| {
        open.compiled.expire();
        apply(open.workspace.documents_mut());
    });
}

fn closed() -> ! {
    throw_str("no project has this handle")
}
