//! The frame and the panels of a timber building with a ridged roof.
//!
//! It has six cross-frames, and each bar stands for all the studs or rafters of the strip that it carries. A place in
//! the plan is a *station*, 0 to 5 along x, and a *line*: 0 at the back wall, 1 under the ridge, 2 at the front wall.

use super::{
    paint::{Colour, Facade},
    sheeting::{Board, Hold, Sheet},
};
use crate::{
    generate::Context,
    model::{Frame, Member, Part, Place, UNBREAKABLE},
    scene::{MaterialId, RoofJoints},
    support::random::scatter,
};
use glam::{DVec3, Vec3};

pub(super) const MOST_BARS: u64 = 600;
pub(super) const BAYS: usize = 5;
const STATIONS: usize = BAYS + 1;
/// The stations that have inner walls.
const CORE: [usize; 2] = [2, 3];

/// The stiffness of the nails at a bar's two ends, in N/m.
const JOINT_STIFFNESS: f64 = 2e6;
/// How far a roof joint gives before it fails, in metres. Nails draw out slowly, so neighbours share their load.
const SEAT_SLIP: f64 = 0.012;
/// How many joints a cross wall has along its top, for each that a long wall has in the same length.
const CROSS_JOINTS: f64 = 0.9;
/// How many nailed timbers a top plate stands for, and a brace with the boards beside it.
const PLATE: f64 = 8.0;
const BRACE: f64 = 10.0;
/// Sheathing and noggings hold each timber in line, so it buckles in this many pieces.
const PIECES: f64 = 3.0;
/// How thick timbers are drawn, and how far outside their middles the panels are, in metres.
const DRAWN: f32 = 0.12;
const CLEARANCE: f64 = 0.09;
const OVERHANG: f64 = 0.45;
/// The width of the strip along a roof's edges that has the strongest suction, in metres.
const RIM: f64 = 0.9;
/// The share of its drag that a timber keeps in a row of others.
const SHIELDED: f32 = 0.5;
/// The pull that the ends of a wall's timber hold, with the sheathing that laps over them, in newtons.
const WALL_NAILS: f64 = 12_000.0;
const SLAB: Colour = [0.66, 0.65, 0.62];

pub(super) struct Design {
    pub length: f64,
    pub width: f64,
    pub eaves: f64,
    /// How far above the eaves a rafter's middle and the ridge are.
    pub rises: [f64; 2],
    /// How far from the ridge a rafter's middle is, as a share of the half span.
    pub knee: f64,
    /// Between real studs and between real rafters.
    pub spacing: f64,
    /// The side of a square with a real stud's area.
    pub timber: f64,
    /// What hangs on the trusses, in kg/m².
    pub ceiling: f64,
    pub roof_joints: RoofJoints,
    pub roof: Sheet,
    pub wall: Sheet,
    pub partition: Option<Sheet>,
    /// The bay of the front wall that is one big door.
    pub door: (usize, Sheet),
    pub wall_colour: Colour,
    pub roof_colour: Colour,
}

impl Design {
    fn has_cross_wall(&self, station: usize) -> bool {
        is_gable(station) || self.partition.is_some() && CORE.contains(&station)
    }
}

/// A building that wants only its windows.
pub(super) struct Shell {
    pub frame: Frame,
    /// By bay.
    pub front: Vec<Facade>,
    pub back: Vec<Facade>,
    pub ends: Vec<Facade>,
    /// It never moves.
    pub ground: Board,
}

/// One cross-frame of the roof.
#[derive(Clone, Copy)]
struct Truss {
    /// From the back eave, over the ridge, to the front eave.
    top: [u32; 5],
    middle: u32,
}

struct Site<'a> {
    design: &'a Design,
    context: &'a Context<'a>,
    material: MaterialId,
    frame: Frame,
    /// By station and line: the foot and the head of the stud there.
    studs: [[Option<[u32; 2]>; 3]; STATIONS],
}

pub(super) fn build(design: &Design, context: &Context) -> Shell {
    let mut site = Site {
        design,
        context,
        material: context.choose("timber"),
        frame: Frame::default(),
        studs: Default::default(),
    };
    site.raise_studs();
    site.tie_walls();
    let trusses: [Truss; STATIONS] = std::array::from_fn(|station| site.add_truss(station));
    site.tie_trusses(&trusses);
    site.seat(&trusses);
    site.cover_roof(&trusses);
    site.cover_gables(&trusses);
    site.add_partitions();
    let front = (0..BAYS).map(|bay| site.add_wall([bay, 2], [bay + 1, 2])).collect();
    let back = (0..BAYS).map(|bay| site.add_wall([bay + 1, 0], [bay, 0])).collect();
    let end_walls = [([0, 0], [0, 1]), ([0, 1], [0, 2]), ([BAYS, 2], [BAYS, 1]), ([BAYS, 1], [BAYS, 0])];
    let ends = end_walls.into_iter().map(|(left, right)| site.add_wall(left, right)).collect();
    let ground = site.lay_slab();
    Shell { frame: site.frame, front, back, ends, ground }
}

/// The mean pull and the mean sideways force that one joint holds, in newtons, and their scatter.
fn joint_strength(joints: RoofJoints) -> ([f64; 2], f64) {
    match joints {
        RoofJoints::Toenails => ([1830.0, 2700.0], 0.34),
        RoofJoints::LightClips => ([5840.0, 3700.0], 0.15),
        RoofJoints::HeavyClips => ([12_560.0, 5400.0], 0.15),
    }
}

fn is_gable(station: usize) -> bool {
    station == 0 || station == BAYS
}

/// The frame.
impl Site<'_> {
    fn bay(&self) -> f64 {
        self.design.length / BAYS as f64
    }

    /// How many real rafters a station stands for.
    fn rafters(&self, station: usize) -> f64 {
        self.bay() / self.design.spacing / if is_gable(station) { 2.0 } else { 1.0 }
    }

    fn x(&self, station: usize) -> f64 {
        station as f64 * self.bay() - self.design.length / 2.0
    }

    fn stud(&self, [station, line]: [usize; 2]) -> [u32; 2] {
        self.studs[station][line].expect("walls meet only at studs")
    }

    /// A bar that stands for `count` timbers side by side.
    fn add_timbers(&mut self, ends: [u32; 2], count: f64, part: Part) -> usize {
        let length = self.frame.at(ends[0]).distance(self.frame.at(ends[1]));
        let mut rod =
            self.context.size_propped_bar(self.material, self.frame.members.len(), self.design.timber, length, PIECES);
        for figure in [&mut rod.stiffness, &mut rod.mass, &mut rod.drag_area, &mut rod.tension, &mut rod.compression] {
            *figure *= count as f32;
        }
        rod.stiffness = (rod.stiffness.recip() + JOINT_STIFFNESS.recip() as f32).recip();
        (rod.drag_area, rod.sheltered) = (rod.drag_area * SHIELDED, true);
        let member = Member { ends, thickness: Some(DRAWN), material: Some(self.material), part, ..Member::default() };
        self.frame.add_member(member, rod) as usize
    }

    /// Timbers of a wall, which are only nailed at their ends.
    fn add_nailed(&mut self, ends: [u32; 2], count: f64) {
        let bar = self.add_timbers(ends, count, Part::Frame);
        let nails = WALL_NAILS * count * scatter(0.15, &mut self.context.random_for(bar).stream(1));
        self.frame.rods[bar].tension = self.frame.rods[bar].tension.min(nails as f32);
    }

    fn raise_studs(&mut self) {
        for (station, line) in (0..STATIONS).flat_map(|station| [0, 1, 2].map(|line| (station, line))) {
            if line != 1 || self.design.has_cross_wall(station) {
                let foot = DVec3::new(self.x(station), 0.0, (line as f64 - 1.0) * self.design.width / 2.0);
                let stud =
                    [self.frame.add_joint(foot, true), self.frame.add_joint(foot.with_y(self.design.eaves), false)];
                self.studs[station][line] = Some(stud);
                self.add_nailed(stud, self.joints_at([station, line]));
            }
        }
    }

    /// A top plate from one stud to the next, and a brace that rises toward the second if the wall has one there.
    fn tie(&mut self, from: [usize; 2], to: [usize; 2], is_braced: bool) {
        let ([foot, head], [_, other_head]) = (self.stud(from), self.stud(to));
        self.add_nailed([head, other_head], PLATE);
        if is_braced {
            self.add_nailed([foot, other_head], BRACE);
        }
    }

    fn tie_walls(&mut self) {
        let design = self.design;
        for line in [0, 2] {
            (0..BAYS - 1).for_each(|bay| self.tie([bay, line], [bay + 1, line], bay == 0));
            self.tie([BAYS, line], [BAYS - 1, line], true);
            for station in (0..STATIONS).filter(|&station| design.has_cross_wall(station)) {
                self.tie([station, line], [station, 1], true);
            }
            // These stand for the stiffness of the corners.
            self.tie([0, 1], [1, line], false);
            self.tie([BAYS, 1], [BAYS - 1, line], false);
        }
        if design.partition.is_some() {
            self.tie([0, 1], [CORE[0], 1], false);
            self.tie([CORE[0], 1], [CORE[1], 1], true);
            self.tie([CORE[1], 1], [BAYS, 1], false);
        }
    }

    fn add_truss(&mut self, station: usize) -> Truss {
        let Design { width, eaves, rises: [knee_rise, rise], knee, ceiling, spacing, .. } = *self.design;
        let (x, count) = (self.x(station), self.rafters(station));
        let mut joint = |(z, y): (f64, f64)| self.frame.add_joint(DVec3::new(x, eaves + y, z * width / 2.0), false);
        let top = [(-1.0, 0.0), (-knee, knee_rise), (0.0, rise), (knee, knee_rise), (1.0, 0.0)].map(&mut joint);
        let middle = joint((0.0, 0.0));
        for pair in top.windows(2) {
            self.add_timbers([pair[0], pair[1]], count, Part::Truss);
        }
        for (index, joint) in top.into_iter().enumerate() {
            let bar = self.add_timbers([middle, joint], count, Part::Truss);
            if index % 4 == 0 {
                self.frame.rods[bar].mass += (ceiling * count * spacing * width / 2.0) as f32;
            }
        }
        Truss { top, middle }
    }

    fn tie_trusses(&mut self, trusses: &[Truss; STATIONS]) {
        for pair in trusses.windows(2) {
            for ends in pair[0].top.into_iter().zip(pair[1].top).chain([(pair[0].middle, pair[1].middle)]) {
                self.add_timbers(ends.into(), 2.0, Part::Truss);
            }
        }
        for (gable, inner) in [(trusses[0], trusses[1]), (trusses[BAYS], trusses[BAYS - 1])] {
            for joint in [0, 2, 4] {
                self.add_timbers([gable.middle, inner.top[joint]], 3.0, Part::Truss);
            }
            for (eave, knee) in [(0, 1), (4, 3)] {
                self.add_timbers([gable.top[eave], inner.top[knee]], 2.0, Part::Truss);
            }
        }
    }

    /// How many real joints hold the roof down at a stud. Rafters are fastened to the long walls, and the ceiling
    /// to every wall across them.
    fn joints_at(&self, [station, line]: [usize; 2]) -> f64 {
        let across = if self.design.has_cross_wall(station) {
            CROSS_JOINTS * self.design.width / self.design.spacing
        } else {
            0.0
        };
        if line == 1 { across / 2.0 } else { self.rafters(station) + across / 4.0 }
    }

    /// The joints between the roof and the walls. Many real joints in a row vary less than one does.
    fn seat(&mut self, trusses: &[Truss; STATIONS]) {
        let ([pull, shear], deviation) = joint_strength(self.design.roof_joints);
        for (station, truss) in trusses.iter().enumerate() {
            for (line, joint) in [truss.top[0], truss.middle, truss.top[4]].into_iter().enumerate() {
                let Some([_, head]) = self.studs[station][line] else { continue };
                let (count, random) =
                    (self.joints_at([station, line]), &mut self.context.random_for(self.frame.members.len()));
                let sound = count * scatter(deviation / count.max(1.0).sqrt(), random);
                let hold = Hold { pull: sound * pull, push: UNBREAKABLE.into(), shear: sound * shear, slip: SEAT_SLIP };
                self.frame.add_pin([joint, head], DVec3::Y, 0.2, hold);
            }
        }
    }
}

/// The panels, and how they are drawn.
impl Site<'_> {
    /// Where a joint of the outer walls is drawn: just outside the timbers.
    fn on_wall(&self, joint: u32) -> DVec3 {
        let at = self.frame.at(joint);
        let out = |own: f64, size: f64| if own.abs() > size / 2.0 - 1e-6 { CLEARANCE.copysign(own) } else { 0.0 };
        at + DVec3::new(
            out(at.x, self.design.length),
            if at.y > 0.0 { CLEARANCE } else { 0.0 },
            out(at.z, self.design.width),
        )
    }

    /// Where a joint of the roof is drawn: above the rafters, and out over the walls.
    fn on_roof(&self, truss: &Truss, station: usize, index: usize) -> DVec3 {
        let at = self.frame.at(truss.top[index]);
        let verge = if is_gable(station) { OVERHANG.copysign(at.x) } else { 0.0 };
        let eave = match index {
            0 | 4 => (at - self.frame.at(truss.top[index.clamp(1, 3)])).normalize() * OVERHANG,
            _ => DVec3::ZERO,
        };
        at + eave + DVec3::new(verge, 1.8 * CLEARANCE, CLEARANCE * (index as f64 - 2.0).clamp(-1.0, 1.0))
    }

    fn cover_roof(&mut self, trusses: &[Truss; STATIONS]) {
        for (bay, row) in (0..BAYS).flat_map(|bay| (0..4).map(move |row| (bay, row))) {
            let corners = [(bay, row), (bay, row + 1), (bay + 1, row + 1), (bay + 1, row)];
            let joints = corners.map(|(station, index)| trusses[station].top[index]);
            let slope = self.frame.at(joints[0]).distance(self.frame.at(joints[1]));
            let rim = |place: usize, last: usize, size: f64| {
                (RIM / size).min(1.0) as f32 * (f32::from(place == last) - f32::from(place == 0))
            };
            let rim = Vec3::new(rim(bay, BAYS - 1, self.bay()), 0.0, rim(row, 3, slope));
            let board = self.frame.add_panel(&joints, self.design.roof, Place::Roof { rim }, self.context);
            let outline = corners.map(|(station, index)| self.on_roof(&trusses[station], station, index));
            self.frame.paint(board, 0, &outline, self.design.roof_colour);
        }
    }

    fn cover_gables(&mut self, trusses: &[Truss; STATIONS]) {
        for (truss, outward) in [(trusses[0], -1.0), (trusses[BAYS], 1.0)] {
            let [back, back_knee, ridge, front_knee, front] = truss.top;
            for mut joints in [[truss.middle, back, back_knee, ridge], [truss.middle, ridge, front_knee, front]] {
                if self.frame.area_vector(&joints).x * outward < 0.0 {
                    joints[1..].reverse();
                }
                let sheet = Sheet { part: Part::Other, ..self.design.wall };
                let board = self.frame.add_panel(&joints, sheet, Place::Wall, self.context);
                self.frame.paint(board, 0, &joints.map(|joint| self.on_wall(joint)), self.design.wall_colour);
            }
        }
    }

    /// From the left foot, as seen from outside.
    fn wall_joints(&self, left: [usize; 2], right: [usize; 2]) -> [u32; 4] {
        let ([left_foot, left_head], [right_foot, right_head]) = (self.stud(left), self.stud(right));
        [left_foot, right_foot, right_head, left_head]
    }

    fn add_wall(&mut self, left: [usize; 2], right: [usize; 2]) -> Facade {
        let (joints, (door_bay, door)) = (self.wall_joints(left, right), self.design.door);
        let sheet = if (left, right) == ([door_bay, 2], [door_bay + 1, 2]) { door } else { self.design.wall };
        let board = self.frame.add_panel(&joints, sheet, Place::Wall, self.context);
        let outline = joints.map(|joint| self.on_wall(joint));
        self.frame.paint(board, 0, &outline, self.design.wall_colour);
        Facade { board, outline }
    }

    fn add_partitions(&mut self) {
        const PLASTER: Colour = [0.9, 0.89, 0.85];
        let Some(sheet) = self.design.partition else { return };
        let across = CORE.into_iter().flat_map(|station| [([station, 0], [station, 1]), ([station, 1], [station, 2])]);
        for (left, right) in across.chain([([CORE[0], 1], [CORE[1], 1])]) {
            let joints = self.wall_joints(left, right);
            let board = self.frame.add_panel(&joints, sheet, Place::Partition, self.context);
            self.frame.paint(board, 0, &joints.map(|joint| self.frame.at(joint)), PLASTER);
        }
    }

    /// Three sills between anchors, for the slab and the street to be drawn on.
    fn lay_slab(&mut self) -> Board {
        let feet = [[0, 0], [0, 2], [BAYS, 2], [BAYS, 0]].map(|place| self.stud(place)[0]);
        let sill = |index: usize| {
            self.frame.add_fitting([feet[index], feet[index + 1]], Part::Other, JOINT_STIFFNESS, 1.0, UNBREAKABLE)
        };
        let board = Board { joints: [feet[0], feet[1], feet[2]], members: [0, 1, 2].map(sill) };
        self.frame.paint(board, 0, &feet.map(|foot| self.on_wall(foot)), SLAB);
        board
    }
}
