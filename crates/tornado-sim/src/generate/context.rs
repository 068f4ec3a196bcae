//! From a material and a size to a bar's mass, stiffness and strength.

use crate::{
    contact::Land,
    model::{Frame, Member, Rod, Spec},
    scene::{Material, MaterialId, Scene, Section, SolverKind, Structure},
    support::{
        executor::Workers,
        files::Resolver,
        random::{Random, scatter},
        sets::Sets,
    },
};
use glam::DVec2;
use std::f64::consts::PI;

/// A bar of no given size is this many times as long as it is wide, or stouter.
pub(crate) const SLENDERNESS: f64 = 30.0;
/// In metres. A bar counts as at least this long, which keeps its stiffness finite.
const SHORTEST: f64 = 1e-4;

/// What one frame of a structure is built from.
pub(crate) struct Context<'a> {
    pub scene: &'a Scene,
    pub structure: &'a Structure,
    /// Lays the structure out. It is the same for all its frames.
    pub layout: Random,
    /// The frame's own source of scatter in strengths.
    pub scatter: Random,
    pub land: &'a Land,
    pub resolver: &'a Resolver,
    pub workers: Workers,
}

impl<'a> Context<'a> {
    pub fn is_physical(&self) -> bool {
        self.scene.solver.kind == SolverKind::Physical
    }

    /// How far the ground raises what the structure has at `[x, z]`, by its own axes.
    pub fn lift(&self, own: DVec2) -> f64 {
        let ((sin, cos), [x, _, z]) = (libm::sincos(self.structure.yaw.to_radians()), self.structure.at);
        let place = DVec2::new(x + own.x * cos + own.y * sin, z + own.y * cos - own.x * sin);
        if self.land.lifts { self.land.height(place) } else { 0.0 }
    }

    /// The material that the structure names, or else the one called `usual`.
    pub fn choose(&self, usual: &str) -> MaterialId {
        self.named(self.structure.material.as_deref().unwrap_or(usual))
    }

    pub fn named(&self, name: &str) -> MaterialId {
        self.scene.find_material(name).expect("the scene's materials have been checked")
    }

    pub fn material(&self, id: MaterialId) -> &'a Material {
        self.scene.material(id).expect("an id from this scene")
    }

    /// The source of scatter for the bar with this number in the frame.
    pub fn random_for(&self, bar: usize) -> Random {
        self.scatter.stream(bar as u64)
    }

    /// The bar with this number, for a generator that does not model what props it: it buckles in so many `pieces`.
    pub fn size_propped_bar(&self, id: MaterialId, bar: usize, width: f64, length: f64, pieces: f64) -> Rod {
        let material = self.material(id);
        let [whole, piece] =
            [length, length / pieces].map(|it| size_bar(material, material.modulus, width, it, self.random_for(bar)));
        Rod { compression: piece.compression, ..whole }
    }

    /// Gives each bar its material and, for the `physical` solver, its size and its mechanics.
    pub fn assign_materials(&self, frame: &mut Frame, usual: &str) {
        if !self.is_physical() && self.structure.material.is_none() {
            return;
        }
        let material = self.choose(usual);
        frame.members.iter_mut().for_each(|member| _ = member.material.get_or_insert(material));
        if !self.is_physical() {
            return;
        }
        let (specs, typical) = (std::mem::take(&mut frame.specs), typical_lengths(frame));
        frame.rods.reserve_exact(typical.len());
        for (bar, typical) in typical.into_iter().enumerate() {
            let (member, spec) = (frame.members[bar], specs.get(bar).copied().unwrap_or_default());
            let length = frame.length(&member).max(SHORTEST);
            let material = self.material(member.material.unwrap_or(material));
            let width = width(&member, spec, material.section, typical.max(length));
            let mut rod = size_bar(
                material,
                spec.modulus.map_or(material.modulus, f64::from),
                width,
                length,
                self.random_for(bar),
            );
            if let Some(strength) = spec.strength {
                (rod.tension, rod.compression) = (strength, strength);
            }
            frame.rods.push(rod);
            frame.members[bar].thickness.get_or_insert(width as f32);
        }
    }
}

fn width(member: &Member, spec: Spec, section: Section, length: f64) -> f64 {
    let of_area = spec.area.map(|area| (f64::from(area) / SectionProperties::of(section).area).sqrt());
    of_area.or(member.thickness.map(f64::from)).unwrap_or(length / SLENDERNESS)
}

/// For each bar, the mean length of the bars of its island: a short bar carries what its long neighbours do.
fn typical_lengths(frame: &Frame) -> Vec<f64> {
    let mut islands = Sets::default();
    islands.reset(frame.joints.len());
    for member in &frame.members {
        islands.join(member.ends[0], member.ends[1]);
    }
    let mut totals = vec![(0.0, 0.0); frame.joints.len()];
    for member in &frame.members {
        let (length, count) = &mut totals[islands.root(member.ends[0]) as usize];
        (*length, *count) = (*length + frame.length(member), *count + 1.0);
    }
    let total = |member: &Member| totals[islands.root(member.ends[0]) as usize];
    frame.members.iter().map(total).map(|(length, count)| length / count).collect()
}

/// A cross-section that is one metre wide.
struct SectionProperties {
    area: f64,
    /// The second moment of area about the weakest axis.
    inertia: f64,
    drag: f64,
}

impl SectionProperties {
    fn of(section: Section) -> Self {
        match section {
            Section::Solid => Self { area: 1.0, inertia: 1.0 / 12.0, drag: 2.0 },
            Section::Tube => Self { area: PI / 4.0 * (1.0 - 0.81), inertia: PI / 64.0 * (1.0 - 0.6561), drag: 1.2 },
            Section::Angle => Self { area: 0.19, inertia: 0.00734, drag: 2.0 },
        }
    }
}

/// Whether a push makes a bar bow out sooner than crush. One that was given a strength does neither.
pub(crate) fn buckles(material: &Material, rod: &Rod, length: f64) -> bool {
    let (unit, area) = (SectionProperties::of(material.section), f64::from(rod.mass) / (material.density * length));
    let inertia = unit.inertia * (area / unit.area) * (area / unit.area);
    let crushing = material.compressive_strength.unwrap_or(material.tensile_strength) * area;
    rod.compression != rod.tension
        && euler_load(material.modulus, inertia, length).max(rod.compression.into()) < crushing
}

fn euler_load(modulus: f64, inertia: f64, length: f64) -> f64 {
    PI * PI * modulus * inertia / (length * length)
}

/// A bar with pinned ends. It fails in a pull at the weaker of itself and its joints, and in a push by crushing or
/// by Euler's buckling.
fn size_bar(material: &Material, modulus: f64, width: f64, length: f64, mut random: Random) -> Rod {
    let unit = SectionProperties::of(material.section);
    let (area, inertia) = (unit.area * width * width, unit.inertia * (width * width) * (width * width));
    let [own, joint] = [(); 2].map(|()| scatter(material.scatter, &mut random));
    let tearing = material.tensile_strength * area;
    let parting = material.joint_strength.unwrap_or(material.joint_efficiency * tearing);
    let crushing = material.compressive_strength.unwrap_or(material.tensile_strength) * area;
    let buckling = euler_load(modulus, inertia, length);
    let figure = |value: f64| value.clamp(1e-12, 1e30) as f32;
    Rod {
        stiffness: figure(modulus * area / length),
        mass: figure(material.density * area * length),
        drag_area: figure(unit.drag * width * length),
        tension: figure((tearing * own).min(parting * joint)),
        compression: figure(crushing.min(buckling) * own),
        sheltered: false,
    }
}
