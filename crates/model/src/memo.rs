//! Room for what other crates work out from one part of the model. It lasts as long as that part does.

use std::{any::Any, cell::RefCell, rc::Rc};

#[derive(Debug, Default)]
pub struct Memo(RefCell<Vec<Rc<dyn Any>>>);

impl Memo {
    /// The one value of this type, which starts as its default.
    pub fn slot<T: Any + Default>(&self) -> Rc<T> {
        let found = self.0.borrow().iter().find_map(|slot| slot.clone().downcast().ok());
        found.unwrap_or_else(|| {
            let slot = Rc::new(T::default());
            self.0.borrow_mut().push(slot.clone());
            slot
        })
    }
}
