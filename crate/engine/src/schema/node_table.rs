//! A value for some of the nodes of a schema's documents.

use super::Location;

/// It is indexed by node, since compiling asks it about every subschema.
#[derive(Debug)]
pub struct NodeTable<T> {
    by_document: Vec<Vec<Option<T>>>,
}

impl<T> Default for NodeTable<T> {
    fn default() -> Self {
        Self { by_document: Vec::new() }
    }
}

impl<T: Copy> NodeTable<T> {
    pub fn get(&self, location: Location) -> Option<T> {
        *self.by_document.get(location.document as usize)?.get(location.node as usize)?
    }

    /// The place for a node's value. The table grows to hold it.
    pub fn slot(&mut self, location: Location) -> &mut Option<T> {
        let (document, node) = (location.document as usize, location.node as usize);
        if self.by_document.len() <= document {
            self.by_document.resize_with(document + 1, Vec::new);
        }
        let slots = &mut self.by_document[document];
        if slots.len() <= node {
            slots.resize((node + 1).next_power_of_two(), None);
        }
        &mut slots[node]
    }
}
