//! The things that a map's town is made of, and their designs on the ground.

use super::{outline::OrientedRect, projected::guesses_at};
use crate::{
    Result,
    generate::{
        Context, Generator,
        buildings::{choose_joints, choose_sheathing},
        site::{Site, yaw_of},
    },
    model::{Building, Cover, Design, DesignKind, Frame, MapFeature, Monolith, Style},
    scene::{Car, CarBody, Fence, Paving, Pole, RoofJoints, Tower, Tree},
    support::polygon::{self, Polygon},
};
use glam::{DVec2, DVec3};

/// In metres: about the side of the squares in which a cover follows uneven ground, and how far above that it lies.
const SQUARE: f64 = 4.0;
const CLEARANCE: f64 = 0.06;
const MOST_SQUARES: f64 = 20_000.0;

pub(super) enum PlannedObject {
    /// These three are in the axes that they come with.
    Building(Building, OrientedRect),
    Block(Monolith, OrientedRect),
    Car(CarBody, OrientedRect),
    /// With its width.
    Street(Vec<DVec2>, f64, Paving),
    Cover(Cover, Vec<[DVec2; 3]>),
    Trees(Vec<(DVec2, Tree)>),
    /// With its height.
    Fence(Vec<DVec2>, f64),
    /// One line of them.
    Poles(Vec<(DVec2, Option<MapFeature>)>),
    /// With the way that its line goes.
    Tower(DVec2, DVec2),
}

impl PlannedObject {
    pub fn frame(&self, context: &Context) -> Result<Frame> {
        let &Self::Tower(at, way) = self else { return Ok(Frame::default()) };
        let mut frame = (&Tower::default()).frame(0, context)?;
        frame.place(DVec3::new(at.x, 0.0, at.y), yaw_of(way));
        Ok(frame)
    }

    pub fn designs(&self, site: &mut Site, roof_joints: Option<RoofJoints>) -> Vec<Design> {
        let mut within = |axes: &OrientedRect| site.at(axes.centre, yaw_of(axes.along));
        match self {
            Self::Building(building, axes) => vec![fastened(building, roof_joints, &mut within(axes))],
            Self::Block(block, axes) => vec![stand(block.clone(), &mut within(axes))],
            &Self::Car(body, ref axes) => vec![within(axes).car(&Car { body, colour: None })],
            // Where two overlap, one must lie on top.
            Self::Street(line, width, paving) => {
                site.street(line, *width, *paving, guesses_at(line[0] + line[1]).between(0.0, 0.0025))
            }
            Self::Cover(cover, triangles) => Vec::from_iter(drape(*cover, triangles, site)),
            Self::Trees(trees) => trees.iter().map(|(at, tree)| site.at(*at, 0.0).tree(tree)).collect(),
            Self::Fence(line, height) => Vec::from_iter(site.fence(line, *height, Fence::default().colour)),
            Self::Poles(poles) => {
                let mut designs = site.poles(&Vec::from_iter(poles.iter().map(|it| it.0)), Pole::default().height);
                designs
                    .iter_mut()
                    .zip(poles)
                    .for_each(|(design, (_, own))| own.iter().for_each(|it| site.label(design, it)));
                designs
            }
            Self::Tower(..) => Vec::new(),
        }
    }
}

/// No map tells how well a house was built.
fn fastened(building: &Building, roof_joints: Option<RoofJoints>, site: &mut Site) -> Design {
    let mut building = building.clone();
    if building.style == Style::House {
        building.roof_joints = roof_joints.unwrap_or(choose_joints(&mut site.random));
        building.sheathing = choose_sheathing(building.roof_joints, &mut site.random);
    }
    building.stand(site)
}

/// Its ground floor is level with the highest ground at its corners.
fn stand(block: Monolith, site: &mut Site) -> Design {
    let corners = || block.rings.iter().flatten().map(|&at| DVec2::from(at));
    let floor = corners().map(|at| site.level(at)).fold(f64::MIN, f64::max);
    let drop = corners().map(|at| floor - site.ground(at)).fold(0.0, f64::max).min(900.0) + 0.5;
    site.design_at(floor, DesignKind::Block(Monolith { drop, ..block }))
}

fn drape(cover: Cover, triangles: &[[DVec2; 3]], site: &mut Site) -> Option<Design> {
    let origin = triangles.first()?[0];
    let site = &mut site.at(origin, 0.0);
    let own = |triangle: &[DVec2; 3]| polygon::counter_clockwise(Polygon::from_iter(triangle.map(|at| at - origin)));
    let mut parts = Vec::from_iter(triangles.iter().map(own));
    if site.is_uneven() {
        parts = polygon::in_squares(&parts, SQUARE, MOST_SQUARES).concat();
    }
    let lift = DVec3::Y * (0.001 * f64::from(cover as u8 + 1) + if site.is_uneven() { CLEARANCE } else { 0.0 });
    let facet = |corners: [DVec2; 3]| corners.map(|at| (site.foot(at) + lift).into());
    let facets = parts.iter().flat_map(|part| part[1..].windows(2).map(|next| facet([part[0], next[1], next[0]])));
    let facets = facets.collect();
    Some(site.design(DesignKind::Cover { cover, facets }))
}
