//! Separating a frame into islands.

use super::{
    Cladding, Dynamics, Frame, Ids, Island, Mechanics, Panel, Part, Pin, Role, Topologies, Topology, Triangle,
};
use crate::{
    scene::SolverKind,
    support::{bounds::Bounds, sets::Sets},
};
use glam::{DVec3, Vec3, Vec3Swizzles};

/// Origins lie on a grid, so that neighbours share one and single precision is never asked to reach far.
pub(super) const ORIGIN_PITCH: f64 = 128.0;

/// A frame's islands, in the order of their first bars. Points that no bar uses belong to none.
pub(crate) fn separate(frame: &Frame, solver: SolverKind, topologies: &Topologies, starts_asleep: bool) -> Vec<Island> {
    let mut sets = Sets::default();
    sets.reset(frame.joints.len());
    for member in &frame.members {
        sets.join(member.ends[0], member.ends[1]);
    }
    let mut island_of_root = vec![usize::MAX; frame.joints.len()];
    let mut islands: Vec<Members> = Vec::new();
    for (bar, member) in frame.members.iter().enumerate() {
        let island = &mut island_of_root[sets.root(member.ends[0]) as usize];
        if *island == usize::MAX {
            *island = islands.len();
            islands.push(Members::default());
        }
        islands[*island].bars.push(bar as u32);
    }
    let mut renumbered = vec![0; frame.joints.len()];
    for point in 0..frame.joints.len() as u32 {
        if let Some(island) = islands.get_mut(island_of_root[sets.root(point) as usize]) {
            renumbered[point as usize] = island.points.len() as u32;
            island.points.push(point);
        }
    }
    for (index, panel) in frame.panels.iter().enumerate() {
        islands[island_of_root[sets.root(panel.corners[0]) as usize]].panels.push(index);
    }
    for pin in &frame.pins {
        islands[island_of_root[sets.root(frame.members[pin.bar as usize].ends[0]) as usize]].pins.push(*pin);
    }
    let mut claddings = claddings(frame, islands.iter().map(|island| &*island.bars)).into_iter().map(Box::new);
    let build = |island: Members| Island {
        cladding: claddings.next(),
        ..island.build(frame, solver, &renumbered, topologies, starts_asleep)
    };
    islands.into_iter().map(build).collect()
}

/// What one island takes from its frame, by the frame's numbers.
#[derive(Default)]
struct Members {
    points: Vec<u32>,
    bars: Vec<u32>,
    panels: Vec<usize>,
    pins: Vec<Pin>,
}

impl Members {
    fn mechanics(&self, frame: &Frame, renumbered: &[u32]) -> Mechanics {
        let own_bar = |bar: &u32| self.bars.partition_point(|own| own < bar) as u32;
        let own_panel = |&index: &usize| {
            let panel = &frame.panels[index];
            Panel {
                corners: panel.corners.iter().map(|&point| renumbered[point as usize]).collect(),
                fasteners: panel.fasteners.iter().map(own_bar).collect(),
                ..*panel
            }
        };
        let lump = |&point: &u32| frame.lumps.get(point as usize).copied().unwrap_or_default();
        Mechanics {
            rods: self.bars.iter().map(|&bar| frame.rods[bar as usize]).collect(),
            lumps: self.points.iter().map(lump).collect(),
            panels: self.panels.iter().map(own_panel).collect(),
            pins: self.pins.iter().map(|&pin| Pin { bar: own_bar(&pin.bar), ..pin }).collect(),
        }
    }

    fn build(
        self,
        frame: &Frame,
        solver: SolverKind,
        renumbered: &[u32],
        topologies: &Topologies,
        starts_asleep: bool,
    ) -> Island {
        let joints = || self.points.iter().map(|&point| &frame.joints[point as usize]);
        let members = || self.bars.iter().map(|&bar| &frame.members[bar as usize]);
        let middle = Bounds::around(joints().map(|joint| joint.at)).centre().xz();
        let origin = (middle / ORIGIN_PITCH).round() * ORIGIN_PITCH;
        // Adding zero turns −0 into 0. No position is ever −0 after that, so adding a zero step changes no bit.
        let offset = |at: DVec3| (at - DVec3::new(origin.x, 0.0, origin.y)).as_vec3() + Vec3::ZERO;
        let start: Box<[Vec3]> = joints().map(|joint| offset(joint.at)).collect();
        let ends: Box<[[u32; 2]]> = members().map(|bar| bar.ends.map(|end| renumbered[end as usize])).collect();
        let span = |[a, b]: [u32; 2]| start[a as usize].distance(start[b as usize]);
        let rest = members().zip(&ends).map(|(bar, &ends)| bar.rest.unwrap_or_else(|| span(ends))).collect();
        let thick = members().any(|bar| bar.thickness.is_some());
        let made = members().any(|bar| bar.material.is_some());
        Island {
            origin,
            topology: topologies.share(Topology { ends, anchored: joints().map(|joint| joint.anchored).collect() }),
            start,
            rest,
            point_ids: Ids::new(&self.points),
            bar_ids: Ids::new(&self.bars),
            thickness: if thick { members().map(|bar| bar.thickness.unwrap_or(0.0)).collect() } else { Box::default() },
            materials: if made { members().map(|bar| bar.material).collect() } else { Box::default() },
            cladding: None,
            dynamics: match solver {
                SolverKind::Verlet => Dynamics::Verlet,
                SolverKind::Physical => Dynamics::Physical(Box::new(self.mechanics(frame, renumbered))),
            },
            starts_asleep,
            least_substeps: 0,
            patches: Default::default(),
        }
    }
}

/// One for each of a frame's islands, given as the lists of their bars; none if the frame has only bare bars.
fn claddings<'a>(frame: &Frame, islands: impl Iterator<Item = &'a [u32]>) -> Vec<Cladding> {
    if frame.members.iter().all(|member| member.role == Role::Bare && member.part == Part::Frame) {
        return Vec::new();
    }
    let mut places = vec![(0, 0); frame.members.len()];
    let mut claddings = Vec::new();
    for (island, bars) in islands.enumerate() {
        bars.iter().zip(0..).for_each(|(&bar, index)| places[bar as usize] = (island, index));
        let roles = bars.iter().map(|&bar| frame.members[bar as usize].role).collect();
        let parts = bars.iter().map(|&bar| frame.members[bar as usize].part).collect();
        claddings.push(Cladding { roles, parts, triangles: Vec::new(), skin: frame.skin.clone() });
    }
    for face in &frame.faces {
        let hold = |corner: usize| {
            let member = face.members[corner] as usize;
            (places[member].1, u8::from(frame.members[member].ends[1] == face.joints[corner]))
        };
        let (island, _) = places[face.members[0] as usize];
        claddings[island].triangles.push(Triangle {
            holds: [0, 1, 2].map(hold),
            colour: face.colour,
            picture: face.picture.clone(),
            source: face.source,
        });
    }
    claddings.iter_mut().for_each(|cladding| cladding.triangles.sort_by_key(Triangle::carrier));
    claddings
}
