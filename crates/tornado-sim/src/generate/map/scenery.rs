//! What a map has besides buildings: streets, water, woods, trees, fences and power lines.

use super::{
    Item, PlannedObject, Planner,
    class::{CLASSES, Class},
    outline::{self, OrientedRect, Region},
    projected::{MapShape, guesses_at, is_around},
};
use crate::{
    generate::street::subdivided,
    import::{
        damage_points::indicator,
        geo::{GeoShape, Tags},
    },
    model::{Cover, FeatureKind, MapFeature},
    scene::{Paving, Species, Tree, length_of},
    support::polygon,
};
use glam::DVec2;

/// In metres: between the trees of a wood and of a row, and the longest span of wires.
const IN_A_WOOD: f64 = 11.0;
const IN_A_ROW: f64 = 9.0;
const LONGEST_SPAN: f64 = 150.0;
/// Larger woods are planted more thinly.
const MOST_IN_WOODS: f64 = 20_000.0;

fn is_highway(tags: &Tags, kinds: &str) -> bool {
    tags.is(&["highway"], kinds) || tags.is(&CLASSES, kinds)
}

/// In metres.
fn width_of(thing: &MapShape) -> f64 {
    let tags = &*thing.feature.tags;
    let usual = match thing.class {
        Class::Water if tags.is(&["waterway", "fclass", "class"], "stream") => 3.0,
        Class::Water => 14.0,
        Class::Path if is_highway(tags, "service track pedestrian driveway parking_aisle alley") => 3.6,
        Class::Path => 1.6,
        Class::Railway => 3.4,
        _ if is_highway(tags, "motorway trunk primary secondary") => 9.0,
        _ => 6.5,
    };
    tags.length(&["width"]).or(tags.amount(&["lanes"]).map(|lanes| 3.3 * lanes + 0.6)).unwrap_or(usual).clamp(1.0, 60.0)
}

fn paving_of(thing: &MapShape) -> Paving {
    let tags = &*thing.feature.tags;
    let is_loose = tags.is(&["surface"], "gravel dirt unpaved ground compacted fine_gravel earth sand grass");
    match thing.class {
        _ if is_loose || thing.class == Class::Railway || is_highway(tags, "track path bridleway") => Paving::Gravel,
        Class::Street if tags.is(&["sidewalk"], "both yes") => Paving::Town,
        Class::Street => Paving::Asphalt,
        _ => Paving::Concrete,
    }
}

pub(super) fn tree(tags: &Tags, at: DVec2, heights: [f64; 2]) -> (DVec2, Tree) {
    let mut guess = guesses_at(at);
    let is_softwood = match indicator(tags) {
        Some(indicator) => indicator == 28,
        None => {
            tags.is(&["leaf_type"], "needleleaved") || !tags.is(&["leaf_type"], "broadleaved") && guess.below(4) == 0
        }
    };
    let height = tags.length(&["height"]).unwrap_or(guess.between(heights[0], heights[1])).clamp(1.0, 60.0);
    (at, Tree { species: if is_softwood { Species::Softwood } else { Species::Hardwood }, height: Some(height) })
}

impl<'a> Planner<'a> {
    fn stretches(&self, thing: &MapShape) -> impl Iterator<Item = Vec<DVec2>> + use<> {
        let is_long = |line: &Vec<DVec2>| length_of(bytemuck::cast_slice(line)) > 0.5;
        outline::line_within(&thing.rings[0], self.limits).into_iter().filter(is_long)
    }

    fn add(&mut self, work: PlannedObject, feature: MapFeature) {
        self.items.push(Item { work, feature: Some(feature) });
    }

    pub fn lay_ground(&mut self) {
        for thing in self.things {
            match (thing.class, thing.feature.shape) {
                (Class::Water, GeoShape::Polygon) => self.cover(thing, Cover::Water, FeatureKind::Water),
                (Class::Parking, _) => self.cover(thing, Cover::Paved, FeatureKind::Parking),
                (Class::Wood, _) => self.cover(thing, Cover::Litter, FeatureKind::Wood),
                (Class::Street | Class::Path | Class::Railway | Class::Water, _) => {
                    self.stretches(thing).for_each(|line| self.lay_line(thing, line))
                }
                _ => {}
            }
        }
    }

    fn cover(&mut self, thing: &'a MapShape, cover: Cover, kind: FeatureKind) {
        for region in outline::within(&thing.rings, self.limits) {
            self.add(PlannedObject::Cover(cover, outline::triangles(&region)), thing.label(kind, &region));
            if cover == Cover::Litter { self.woods.push((thing, region)) } else { self.room.take(region) }
        }
    }

    fn lay_line(&mut self, thing: &MapShape, line: Vec<DVec2>) {
        let (width, tags) = (width_of(thing), &thing.feature.tags);
        let is_street = thing.class == Class::Street && !is_highway(tags, "motorway motorway_link trunk_link");
        self.room.take_line(&line, width, is_street, matches!(thing.class, Class::Street | Class::Path));
        let kind = match thing.class {
            Class::Street => FeatureKind::Street,
            Class::Water => FeatureKind::Water,
            _ => FeatureKind::Path,
        };
        let feature = MapFeature { width: Some(width), ..thing.label(kind, std::slice::from_ref(&line)) };
        if thing.class != Class::Water {
            return self.add(PlannedObject::Street(line, width, paving_of(thing)), feature);
        }
        // Each leg runs on a little, to fill the bend.
        let band = |leg: &[DVec2]| {
            let (along, size) =
                ((leg[1] - leg[0]).normalize_or(DVec2::X), DVec2::new(leg[0].distance(leg[1]) + width / 3.0, width));
            outline::triangles(&vec![OrientedRect { centre: leg[0].midpoint(leg[1]), along, size }.ring()])
        };
        self.add(PlannedObject::Cover(Cover::Water, line.windows(2).flat_map(band).collect()), feature);
    }

    /// Call this once the buildings have their room.
    pub fn plant(&mut self) {
        for thing in self.things.iter().filter(|it| matches!(it.class, Class::Tree | Class::Fence)) {
            let (tags, at) = (&*thing.feature.tags, thing.rings[0][0]);
            if thing.feature.shape == GeoShape::Point {
                self.add(
                    PlannedObject::Trees(vec![tree(tags, at, [8.0, 16.0])]),
                    thing.label(FeatureKind::Tree, &thing.rings),
                );
            }
            for line in self.stretches(thing) {
                if thing.class == Class::Fence {
                    let feature = thing.label(FeatureKind::Fence, &[]);
                    self.add(
                        PlannedObject::Fence(line, tags.length(&["height"]).unwrap_or(1.5).clamp(0.5, 3.0)),
                        feature,
                    );
                } else {
                    let trees = subdivided(&line, IN_A_ROW).into_iter().map(|at| tree(tags, at, [9.0, 14.0]));
                    self.items.push(PlannedObject::Trees(trees.collect()).into());
                }
            }
        }
        let woods = std::mem::take(&mut self.woods);
        let pitch = (woods.iter().map(|(_, it)| outline::area(it)).sum::<f64>() / MOST_IN_WOODS).sqrt().max(IN_A_WOOD);
        woods.iter().for_each(|(thing, region)| self.plant_wood(&thing.feature.tags, region, pitch));
    }

    fn plant_wood(&mut self, tags: &Tags, region: &Region, pitch: f64) {
        let [low, high] = polygon::extremes(&region[0]).map(|corner| (corner / pitch).floor().as_i64vec2());
        for x in (low.x..=high.x).map(|column| (column as f64 + 0.5) * pitch) {
            let mut crossings = Vec::from_iter(region.iter().flat_map(|ring| polygon::crossings_at(ring, x)));
            crossings.sort_by(f64::total_cmp);
            let rows = crossings
                .chunks_exact(2)
                .flat_map(|inside| (inside[0] / pitch).ceil() as i64..=(inside[1] / pitch).floor() as i64);
            let scattered = rows.map(|row| DVec2::new(x, row as f64 * pitch)).map(|at| {
                let mut guess = guesses_at(-at);
                at + DVec2::new(guess.between(-0.35, 0.35), guess.between(-0.35, 0.35)) * IN_A_WOOD
            });
            let trees = Vec::from_iter(
                scattered.filter(|&at| self.room.is_free(at, 3.0)).map(|at| tree(tags, at, [12.0, 22.0])),
            );
            self.items.extend((!trees.is_empty()).then(|| PlannedObject::Trees(trees).into()));
        }
    }
}

/// Power lines.
impl Planner<'_> {
    /// A pole carries one line on, so a branch starts a span away from it.
    pub fn string_lines(&mut self) {
        let key = |at: DVec2| at.round().as_i64vec2().to_array();
        let of_class = |class| self.things.iter().filter(move |it| it.class == class);
        let mapped = std::collections::BTreeMap::from_iter(of_class(Class::Pole).map(|it| (key(it.middle()), it)));
        let mut taken = std::collections::BTreeSet::new();
        let lone = of_class(Class::Pole).chain(of_class(Class::Tower));
        for thing in of_class(Class::MajorLine).chain(of_class(Class::MinorLine)).chain(lone) {
            let (line, mut runs) = (&thing.rings[0], vec![Vec::new()]);
            for (index, &at) in line.iter().enumerate() {
                let (pole, is_new) = (mapped.get(&key(at)), is_around(self.limits, at) && taken.insert(key(at)));
                let is_tower = matches!(thing.class, Class::MajorLine | Class::Tower) && pole.is_none();
                let span = index.checked_sub(1).map_or(0.0, |before| line[before].distance(at));
                if !is_new || is_tower || !(2.0..=LONGEST_SPAN).contains(&span) {
                    runs.push(Vec::new());
                }
                if is_new && is_tower {
                    let way = line[(index + 1).min(line.len() - 1)] - line[index.saturating_sub(1)];
                    self.items.push(PlannedObject::Tower(at, way.normalize_or(DVec2::X)).into());
                } else if let Some(run) = runs.last_mut().filter(|_| is_new) {
                    run.push((at, pole.map(|it| it.label(FeatureKind::Pole, &it.rings))));
                }
            }
            self.items
                .extend(runs.into_iter().filter(|run| !run.is_empty()).map(|run| PlannedObject::Poles(run).into()));
        }
    }
}
