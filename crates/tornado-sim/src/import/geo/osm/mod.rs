//! OpenStreetMap's elements, put together as features.
//!
//! Elements come in any order, and most of a large extract is not wanted, so the file is read several times.

mod elements;

use self::elements::{Element, Member, Vertex, for_each};
use super::{
    GeoShape, Tags,
    feature::{Part, polygons},
    sink::{CUT_IT_DOWN, Sink, meets},
    source::Source,
};
use crate::{Error, Result};
use glam::DVec2;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

const MOST_NODES: usize = 10_000_000;
/// In degrees. A way with a node this near to the area may cross it.
const MARGIN: f64 = 0.004;
const INCOMPLETE: &str = "with nodes or ways that are missing";

#[derive(Default)]
struct Extract {
    nodes: FxHashMap<i64, DVec2>,
    ways: BTreeMap<i64, (Vec<Vertex>, Tags)>,
    relations: BTreeMap<i64, (Vec<Member>, Tags)>,
}

pub(super) fn read(source: &Source, sink: &mut Sink) -> Result<()> {
    sink.insist_on_degrees();
    let (mut extract, wanted) = (Extract::default(), sink.query.wanted);
    let area = sink.query.area.map(|[low, high]| [low - MARGIN, high + MARGIN]);
    let is_near = |at: DVec2| area.is_none_or(|area| meets(area, [at; 2]));
    extract.read_nodes_and_relations(source, sink, &is_near)?;
    extract.read_ways(source, wanted, area.map(|_| &is_near as _))?;
    if area.is_some() {
        extract.read_the_rest(source, &is_near)?;
    }
    extract.hand_over(sink)
}

fn named(kind: &str, id: i64, mut tags: Tags) -> Tags {
    tags.add("@id", &format!("{kind}/{id}"));
    tags
}

impl Extract {
    fn read_nodes_and_relations(
        &mut self,
        source: &Source,
        sink: &mut Sink,
        is_near: &dyn Fn(DVec2) -> bool,
    ) -> Result<()> {
        let wanted = sink.query.wanted;
        for_each(source, &mut |id, element, tags| {
            match element {
                Element::Node(at) if is_near(at) => {
                    if self.nodes.insert(id, at).is_none() && self.nodes.len() > MOST_NODES {
                        return Err(Error::input(format!("it has over {MOST_NODES} nodes. {CUT_IT_DOWN}")));
                    }
                    let tags = Some(tags()).filter(|tags| !tags.is_empty()).map(|tags| named("node", id, tags));
                    if let Some(tags) = tags.filter(|tags| wanted(GeoShape::Point, tags)) {
                        sink.add(tags, vec![(GeoShape::Point, vec![vec![at]])])?;
                    }
                }
                Element::Relation(members) => {
                    let tags = named("relation", id, tags());
                    if tags.is(&["type"], "multipolygon") && wanted(GeoShape::Polygon, &tags) {
                        self.relations.insert(id, (members, tags));
                    }
                }
                _ => {}
            }
            Ok(())
        })
    }

    fn members(&self) -> FxHashSet<i64> {
        self.relations.values().flat_map(|(members, _)| members).map(|member| member.way).collect()
    }

    fn read_ways(
        &mut self,
        source: &Source,
        wanted: fn(GeoShape, &Tags) -> bool,
        is_near: Option<&dyn Fn(DVec2) -> bool>,
    ) -> Result<()> {
        let members = self.members();
        for_each(source, &mut |id, element, tags| {
            let is_kept = |it: &Vertex| is_near.is_none_or(|is_near| self.place(it).is_some_and(is_near));
            if let Element::Way(vertices) = element
                && vertices.iter().any(is_kept)
            {
                let tags = named("way", id, tags());
                if members.contains(&id) || wanted(GeoShape::Line, &tags) || wanted(GeoShape::Polygon, &tags) {
                    // Overpass may give a way again, without its tags.
                    self.ways.entry(id).or_insert((vertices, tags));
                }
            }
            Ok(())
        })
    }

    /// Completes what reaches out of the area.
    fn read_the_rest(&mut self, source: &Source, is_near: &dyn Fn(DVec2) -> bool) -> Result<()> {
        let is_kept =
            |it: &Member| self.ways.contains_key(&it.way) || it.vertices.iter().filter_map(|it| it.at).any(is_near);
        self.relations.retain(|_, (members, _)| members.iter().any(is_kept));
        let mut ways = self.members();
        ways.retain(|way| !self.ways.contains_key(way));
        if !ways.is_empty() {
            for_each(source, &mut |id, element, _| match element {
                Element::Way(vertices) if ways.contains(&id) => {
                    Ok(_ = self.ways.insert(id, (vertices, named("way", id, Tags::default()))))
                }
                _ => Ok(()),
            })?;
        }
        let vertices = self.ways.values().flat_map(|(vertices, _)| vertices);
        let nodes = FxHashSet::from_iter(vertices.filter(|it| self.place(it).is_none()).map(|it| it.node));
        if nodes.is_empty() {
            return Ok(());
        }
        for_each(source, &mut |id, element, _| match element {
            Element::Node(at) if nodes.contains(&id) => Ok(_ = self.nodes.insert(id, at)),
            _ => Ok(()),
        })
    }

    fn place(&self, vertex: &Vertex) -> Option<DVec2> {
        vertex.at.or_else(|| self.nodes.get(&vertex.node).copied())
    }

    fn line(&self, vertices: &[Vertex]) -> Option<Vec<DVec2>> {
        vertices.iter().map(|it| self.place(it)).collect::<Option<Vec<_>>>().filter(|line| line.len() > 1)
    }

    fn hand_over(&self, sink: &mut Sink) -> Result<()> {
        let wanted = sink.query.wanted;
        let ways =
            self.ways.values().filter(|(_, tags)| wanted(GeoShape::Line, tags) || wanted(GeoShape::Polygon, tags));
        let ways = ways.map(|(vertices, tags)| (tags, self.parts_of_way(vertices, |shape| wanted(shape, tags))));
        let relations = self.relations.values().map(|(members, tags)| (tags, self.parts_of_relation(members)));
        for (tags, parts) in ways.chain(relations) {
            match parts {
                Ok(parts) => sink.add(tags.clone(), parts)?,
                Err(cause) => sink.skip(cause),
            }
        }
        Ok(())
    }

    /// A line keeps the stretches whose nodes are there.
    fn parts_of_way(
        &self,
        vertices: &[Vertex],
        may_be: impl Fn(GeoShape) -> bool,
    ) -> std::result::Result<Vec<Part>, &'static str> {
        match self.line(vertices) {
            Some(ring) if ring.first() == ring.last() && may_be(GeoShape::Polygon) => {
                Ok(vec![(GeoShape::Polygon, vec![ring])])
            }
            Some(_) if !may_be(GeoShape::Line) => Err("whose outline is not closed"),
            _ => {
                let stretches = vertices.split(|it| self.place(it).is_none()).filter_map(|it| self.line(it));
                let parts = Vec::from_iter(stretches.map(|line| (GeoShape::Line, vec![line])));
                if parts.is_empty() || !may_be(GeoShape::Line) { Err(INCOMPLETE) } else { Ok(parts) }
            }
        }
    }

    fn parts_of_relation(&self, members: &[Member]) -> std::result::Result<Vec<Part>, &'static str> {
        let line = |it: &Member| self.line(&it.vertices).or_else(|| self.line(&self.ways.get(&it.way)?.0));
        let [outlines, holes] = [false, true]
            .map(|is_inner| rings(members.iter().filter(|it| it.is_inner == is_inner).filter_map(line).collect()));
        if outlines.is_empty() { Err(INCOMPLETE) } else { Ok(polygons(outlines, holes)) }
    }
}

/// Joins lines end to end, and gives those that close.
fn rings(mut lines: Vec<Vec<DVec2>>) -> Vec<Vec<DVec2>> {
    let mut rings = Vec::new();
    while let Some(mut ring) = lines.pop() {
        while ring.first() != ring.last()
            && let Some(index) = lines.iter().rposition(|it| it.first() == ring.last() || it.last() == ring.last())
        {
            let mut next = lines.swap_remove(index);
            if next.first() != ring.last() {
                next.reverse();
            }
            ring.extend(&next[1..]);
        }
        rings.extend((ring.first() == ring.last()).then_some(ring));
    }
    rings.reverse();
    rings
}
