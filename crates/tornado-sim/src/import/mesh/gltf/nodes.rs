//! Where a glTF file's nodes are.

use glam::DMat4;

use super::document::{Document, damaged, entry};
use crate::Result;

pub(super) struct Nodes {
    /// The visible nodes of the file's scene, each before its children.
    pub shown: Vec<usize>,
    /// By node: its transform into the scene.
    pub transforms: Vec<Option<DMat4>>,
    pub parents: Vec<Option<usize>>,
    /// How many nodes have a mesh, and are not in the scene.
    pub strays: usize,
}

impl Nodes {
    pub fn place(document: &Document) -> Result<Self> {
        let children: rustc_hash::FxHashSet<_> = document.nodes.iter().flat_map(|node| &node.children).collect();
        let orphans = Vec::from_iter((0..document.nodes.len()).filter(|index| !children.contains(index)));
        let mut nodes = Self {
            shown: Vec::new(),
            transforms: vec![None; document.nodes.len()],
            parents: vec![None; document.nodes.len()],
            strays: 0,
        };
        if document.scenes.is_empty() {
            nodes.walk(document, &orphans, true)?;
            return match nodes.transforms.iter().position(Option::is_none) {
                Some(index) => Err(damaged(format!("node {index} hangs from a cycle of nodes"))),
                None => Ok(nodes),
            };
        }
        nodes.walk(document, &entry(&document.scenes, "scene", document.scene.unwrap_or(0))?.nodes, true)?;
        let unplaced = document.nodes.iter().zip(&nodes.transforms).filter(|(_, placed)| placed.is_none());
        nodes.strays = unplaced.filter(|(node, _)| node.mesh.is_some()).count();
        // Some exporters leave a skeleton out of the scene. Faults out there harm nothing else.
        for orphan in orphans {
            _ = nodes.walk(document, &[orphan], false);
        }
        Ok(nodes)
    }

    /// A node, and then those that it hangs from.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&own| self.parents[own])
    }

    fn walk(&mut self, document: &Document, roots: &[usize], is_shown: bool) -> Result<()> {
        let mut waiting: Vec<_> = roots.iter().rev().map(|&root| (root, None, is_shown)).collect();
        while let Some((index, parent, is_shown)) = waiting.pop() {
            let node = entry(&document.nodes, "node", index)?;
            if self.transforms[index].is_some() {
                return Err(damaged(format!("node {index} is in a cycle, or has two parents")));
            }
            let above = parent.and_then(|parent: usize| self.transforms[parent]).unwrap_or(DMat4::IDENTITY);
            (self.transforms[index], self.parents[index]) = (Some(above * node.transform()), parent);
            let is_shown = is_shown && node.extensions.visibility.visible != Some(false);
            waiting.extend(node.children.iter().rev().map(|&child| (child, Some(index), is_shown)));
            self.shown.extend(is_shown.then_some(index));
        }
        Ok(())
    }
}
