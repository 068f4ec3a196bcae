//! A town from a map. It is planned whole, and the seed then decides only how strong each thing is.

mod buildings;
mod class;
mod dress;
mod invented;
mod kinds;
mod occupancy;
mod outline;
mod planned;
mod plots;
mod projected;
mod scenery;

use self::{
    class::Class,
    occupancy::Occupancy,
    outline::Region,
    planned::PlannedObject,
    plots::Plots,
    projected::{MapShape, ProjectedMap},
};
use super::{Context, Generator, SizeEstimate, buildings::COMPONENTS, is_as_designed, site::Site};
use crate::{
    Files, Result,
    model::{Design, Frame, MapFeature},
    scene::{LatLon, Map, Scene, Structure},
};
use glam::DVec2;
use std::sync::Arc;

/// All that a map builds, in its structure's own axes.
pub(crate) struct MapTown {
    pub map: Map,
    /// The place of x = z = 0.
    pub origin: LatLon,
    /// The corners of its ground.
    pub limits: [DVec2; 2],
    pub warnings: Vec<String>,
    /// The buildings come first, in the order of their files.
    items: Vec<Item>,
}

struct Item {
    work: PlannedObject,
    feature: Option<MapFeature>,
}

impl From<PlannedObject> for Item {
    fn from(work: PlannedObject) -> Self {
        Self { work, feature: None }
    }
}

struct Planner<'a> {
    things: &'a [MapShape],
    limits: [DVec2; 2],
    items: Vec<Item>,
    room: Occupancy,
    /// Those that have yet to be planted.
    woods: Vec<(&'a MapShape, Region)>,
}

impl MapTown {
    /// With no `origin`, that is the middle of its buildings.
    pub fn plan(map: &Map, origin: Option<LatLon>, files: &Files) -> Result<Self> {
        let ProjectedMap { origin, things, limits, mut left_out, mut warnings } =
            ProjectedMap::read(map, origin, files)?;
        let mut planner =
            Planner { things: &things, limits, items: Vec::new(), room: Occupancy::default(), woods: Vec::new() };
        planner.lay_ground();
        let wanted = Vec::from_iter(things.iter().filter(|it| it.class == Class::Building));
        planner.raise(&Plots::new(&wanted, &planner.room, &mut left_out));
        planner.plant();
        planner.string_lines();
        if map.dress {
            planner.dress();
        }
        let blocks = planner.items.iter().filter(|it| matches!(it.work, PlannedObject::Block(..))).count();
        let doubts = [
            left_out.in_words(),
            wanted.is_empty().then(|| "it has no buildings".into()),
            (blocks > 0 && !map.file.is_empty()).then(|| {
                format!("too tall, large or heavy to model, and so fixed and not assessed: {blocks} of its buildings")
            }),
        ];
        warnings.extend(doubts.into_iter().flatten().map(|doubt| format!("{}: {doubt}", projected::name_of(map))));
        Ok(Self { map: map.clone(), origin, limits, warnings, items: planner.items })
    }

    /// The middle of each building.
    pub fn places(&self) -> impl Iterator<Item = DVec2> {
        self.items.iter().map_while(|item| match &item.work {
            PlannedObject::Building(_, axes) | PlannedObject::Block(_, axes) => Some(axes.centre),
            _ => None,
        })
    }
}

impl Planner<'_> {
    fn raise(&mut self, plots: &Plots) {
        let mut in_order = Vec::from_iter(&plots.all);
        in_order.sort_by_key(|plot| self.things.element_offset(plot.thing));
        let items =
            Vec::from_iter(in_order.into_iter().map(|plot| buildings::item(plot, &plots.neighbours(plot), &self.room)));
        self.items.splice(..0, items);
        plots.all.iter().for_each(|plot| self.room.take(vec![plot.region[0].clone()]));
    }
}

/// Each item is a frame.
impl Generator for Arc<MapTown> {
    fn estimate(&self, _: &Files) -> SizeEstimate {
        SizeEstimate::of_components(COMPONENTS * self.items.len() as u64)
    }

    fn frames(&self) -> usize {
        self.items.len().max(1)
    }

    fn frame(&self, index: usize, context: &Context) -> Result<Frame> {
        let frame = self.items.get(index).map_or(Ok(Frame::default()), |item| item.work.frame(context))?;
        Ok(Frame { warnings: if index == 0 { self.warnings.clone() } else { Vec::new() }, ..frame })
    }

    fn designs(&self, index: usize, context: &Context) -> Vec<Design> {
        let (Some(Item { work, feature }), site) = (self.items.get(index), &mut Site::of(context)) else {
            return Vec::new();
        };
        let mut designs = work.designs(site, self.map.roof_joints);
        designs.first_mut().into_iter().zip(feature).for_each(|(design, feature)| site.label(design, feature));
        designs
    }

    fn stands(&self, scene: &Scene, structure: &Structure) -> bool {
        is_as_designed(scene, structure)
    }
}
