//! OpenStreetMap's nodes, ways and relations, one by one, from XML or PBF.

use crate::{
    Error, Result,
    import::geo::{
        Tags, damaged,
        source::{Format, Source},
        xml::{self, Step, Tag},
    },
    support::text::quoted,
};
use glam::DVec2;
use osmpbf::{ElementReader, RelMemberType};

/// One of a way's nodes. Overpass can give its place along with it.
#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub node: i64,
    pub at: Option<DVec2>,
}

/// One of a relation's ways, with its vertices if they were given along with it.
#[derive(Clone)]
pub(super) struct Member {
    pub way: i64,
    pub is_inner: bool,
    pub vertices: Vec<Vertex>,
}

pub(super) enum Element {
    Node(DVec2),
    Way(Vec<Vertex>),
    Relation(Vec<Member>),
}

/// It gets each element with its id, and a way to its tags, which most are not asked for.
pub(super) type Visit<'a> = &'a mut dyn FnMut(i64, Element, &dyn Fn() -> Tags) -> Result<()>;

pub(super) fn for_each(source: &Source, visit: Visit) -> Result<()> {
    if source.format == Format::Pbf { in_pbf(source, visit) } else { in_xml(source, visit) }
}

/// From ten millionths of a degree, to the very number that the XML's digits give.
fn place(lon: i32, lat: i32) -> DVec2 {
    DVec2::new(lon.into(), lat.into()) / 1e7
}

fn in_pbf(source: &Source, visit: Visit) -> Result<()> {
    let mut outcome = Ok(());
    let mut one = |element: osmpbf::Element| match element {
        osmpbf::Element::Node(it) => {
            visit(it.id(), Element::Node(place(it.decimicro_lon(), it.decimicro_lat())), &|| it.tags().collect())
        }
        osmpbf::Element::DenseNode(it) => {
            visit(it.id(), Element::Node(place(it.decimicro_lon(), it.decimicro_lat())), &|| it.tags().collect())
        }
        osmpbf::Element::Way(it) => {
            let mut places = it.node_locations().map(|at| place(at.decimicro_lon(), at.decimicro_lat()));
            let vertices = it.refs().map(|node| Vertex { node, at: places.next() });
            visit(it.id(), Element::Way(vertices.collect()), &|| it.tags().collect())
        }
        osmpbf::Element::Relation(it) => {
            let ways = it.members().filter(|member| member.member_type == RelMemberType::Way);
            let members = ways.map(|it| Member {
                way: it.member_id,
                is_inner: it.role().is_ok_and(|role| role == "inner"),
                vertices: Vec::new(),
            });
            visit(it.id(), Element::Relation(members.collect()), &|| it.tags().collect())
        }
    };
    let read = ElementReader::new(source.bytes()?).for_each(|element| {
        if outcome.is_ok() {
            outcome = one(element);
        }
    });
    outcome.and(read.map_err(damaged))
}

fn in_xml(source: &Source, visit: Visit) -> Result<()> {
    let mut open: Option<(i64, Element, Tags)> = None;
    xml::walk(source.text()?, |step| {
        match (step, &mut open) {
            (Step::Open(tag), None) => open = begin(&tag),
            (Step::Open(tag), Some((_, element, tags))) => add_child(&tag, element, tags),
            (Step::Close(b"node" | b"way" | b"relation", _), _) => {
                return open.take().map_or(Ok(()), |(id, element, tags)| visit(id, element, &|| tags.clone()));
            }
            (Step::Close(b"remark", text), _) if text.contains("error") => {
                return Err(Error::input(format!("the server gave up, with {}; ask for a smaller area", quoted(text))));
            }
            _ => {}
        }
        Ok(())
    })
}

fn place_of(tag: &Tag) -> Option<DVec2> {
    Some(DVec2::new(tag.parse("lon")?, tag.parse("lat")?))
}

/// `None` for what an editor has deleted, too.
fn begin(tag: &Tag) -> Option<(i64, Element, Tags)> {
    let element = match tag.name() {
        b"node" => Element::Node(place_of(tag)?),
        b"way" => Element::Way(Vec::new()),
        b"relation" => Element::Relation(Vec::new()),
        _ => return None,
    };
    let is_deleted = tag.get("action").as_deref() == Some("delete") || tag.get("visible").as_deref() == Some("false");
    Some((tag.parse("id").filter(|_| !is_deleted)?, element, Tags::default()))
}

fn add_child(tag: &Tag, element: &mut Element, tags: &mut Tags) {
    let vertex = || Vertex { node: tag.parse("ref").unwrap_or(0), at: place_of(tag) };
    match (tag.name(), element) {
        (b"tag", _) => tags.add(&tag.get("k").unwrap_or_default(), &tag.get("v").unwrap_or_default()),
        (b"nd", Element::Way(vertices)) => vertices.push(vertex()),
        (b"nd", Element::Relation(members)) => members.last_mut().into_iter().for_each(|it| it.vertices.push(vertex())),
        (b"member", Element::Relation(members)) if tag.get("type").as_deref() == Some("way") => {
            let is_inner = tag.get("role").as_deref() == Some("inner");
            members.extend(tag.parse("ref").map(|way| Member { way, is_inner, vertices: Vec::new() }));
        }
        _ => {}
    }
}
