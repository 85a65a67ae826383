//! A trie of literal prefixes, so that a text is tried only against the patterns that start as it does.

use super::{Pattern, fold};

const NONE: u32 = u32::MAX;
/// Longer prefixes rarely tell patterns apart, and each byte costs a node.
const DEEPEST: usize = 48;

/// Knows patterns by their positions in the list that it was built from.
#[derive(Clone, Debug)]
pub struct Index {
    nodes: Vec<Node>,
    /// For each pattern, the next one with the same prefix.
    next: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    byte: u8,
    child: u32,
    sibling: u32,
    first_pattern: u32,
}

impl Index {
    pub fn new(patterns: &[&Pattern]) -> Self {
        let root = Node { byte: 0, child: NONE, sibling: NONE, first_pattern: NONE };
        let mut index = Self { nodes: vec![root], next: vec![NONE; patterns.len()] };
        for (position, pattern) in patterns.iter().enumerate().rev() {
            let mut at = 0;
            for byte in pattern.prefix().iter().take(DEEPEST).copied().map(fold) {
                at = index.child(at, byte).unwrap_or_else(|| {
                    let new = index.nodes.len();
                    let parent = index.nodes.get_mut(at);
                    let sibling = parent.map_or(NONE, |parent| std::mem::replace(&mut parent.child, new as u32));
                    index.nodes.push(Node { byte, sibling, ..root });
                    new
                });
            }
            if let (Some(node), Some(next)) = (index.nodes.get_mut(at), index.next.get_mut(position)) {
                *next = std::mem::replace(&mut node.first_pattern, position as u32);
            }
        }
        index
    }

    #[inline(always)]
    fn child(&self, parent: usize, byte: u8) -> Option<usize> {
        let mut at = self.nodes.get(parent)?.child as usize;
        loop {
            let node = self.nodes.get(at)?;
            if node.byte == byte {
                return Some(at);
            }
            at = node.sibling as usize;
        }
    }

    /// The least position that `accept` takes, among patterns whose prefix `text` starts with. It is also told how many
    /// bytes are known to agree.
    pub fn first(&self, text: &str, accept: &mut dyn FnMut(usize, usize) -> bool) -> Option<usize> {
        let (mut best, mut at, mut depth) = (NONE, 0, 0);
        while let Some(node) = self.nodes.get(at) {
            let mut position = node.first_pattern;
            while position < best && !accept(position as usize, depth) {
                position = self.next.get(position as usize).copied().unwrap_or(NONE);
            }
            best = best.min(position);
            let Some(child) = text.as_bytes().get(depth).and_then(|byte| self.child(at, fold(*byte))) else { break };
            (at, depth) = (child, depth + 1);
        }
        (best != NONE).then_some(best as usize)
    }
}
