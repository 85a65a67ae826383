//! E-mail addresses: which are well formed, and which are the same.

use std::collections::BTreeSet;

const MAX_BYTES: usize = 254;

/// Whether `text` is one address and nothing more, so that no mail library can read a second recipient into it.
pub(crate) fn is_bare(text: &str) -> bool {
    let is_part = |part: &str| part.split('.').all(|atom| !atom.is_empty() && atom.chars().all(is_atom_character));
    text.len() <= MAX_BYTES && text.split_once('@').is_some_and(|(local, domain)| is_part(local) && is_part(domain))
}

fn is_atom_character(character: char) -> bool {
    // These are invisible or reorder text, so the person would approve an address other than the one that they see.
    let hides = matches!(
        character,
        '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}'
    );
    !(hides || character.is_whitespace() || character.is_control() || "@<>()[],;:\"\\".contains(character))
}

/// Addresses compared with the domain's ASCII case ignored, and nothing else folded.
pub(crate) struct AddressSet(BTreeSet<String>);

impl AddressSet {
    pub(crate) fn of<'a>(addresses: impl IntoIterator<Item = &'a String>) -> Self {
        let mut set = BTreeSet::new();
        set.extend(addresses.into_iter().map(|address| comparable(address)));
        Self(set)
    }

    pub(crate) fn contains(&self, address: &str) -> bool {
        self.0.contains(&comparable(address))
    }

    /// Whether the address was new.
    pub(crate) fn insert(&mut self, address: &str) -> bool {
        self.0.insert(comparable(address))
    }
}

fn comparable(address: &str) -> String {
    match address.rsplit_once('@') {
        Some((local, domain)) => format!("{local}@{}", domain.to_ascii_lowercase()),
        None => address.to_owned(),
    }
}
