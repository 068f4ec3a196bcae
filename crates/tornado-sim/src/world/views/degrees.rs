//! An assembly's damage, and its degree on the Enhanced Fujita scale. This is read from where its components are.

use super::{BuildingDamage, DamageState, assembly_reader::Reader};
use crate::model::{BuildingKind, Component, Design, FailureMode, Part};
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

/// A loose component has gone once it is this many metres from its place, or the cosine of its tilt is under this.
const STRAYED: f64 = 0.5;
const TILTED: f32 = 0.85;
/// In metres: how far a whole building must move to have shifted, and how far a house can go and still be one.
const SHIFTED: f64 = 0.25;
const CARRIED_OFF: f64 = 10.0;
/// How far the parts of a mobile home's floor go when it tumbles, and when it is blown away.
const TUMBLED: f64 = 25.0;
const BLOWN_AWAY: f64 = 45.0;
/// The cosine of the tilt at which a mobile home has rolled.
const ROLLED: f32 = 0.7;
/// In radians.
const LEANING: f32 = 0.08;

/// Where a loose component is, from where it was built.
#[derive(Clone, Copy)]
struct Displacement {
    by: DVec3,
    /// The cosine of its tilt.
    upness: f32,
}

/// What has become of each component.
struct Findings<'a> {
    reader: Reader<'a>,
    is_gone: Vec<bool>,
    /// Of the building as a whole, if it has left its foundation.
    drift: Option<Displacement>,
}

impl<'a> Findings<'a> {
    fn new(reader: Reader<'a>) -> Self {
        let mut findings = Self { reader, is_gone: Vec::new(), drift: reader.drift() };
        let is_a_wreck = |drift: Displacement| drift.upness < ROLLED || drift.by.length() > CARRIED_OFF;
        let body = reader
            .body()
            .filter(|_| reader.assembly.kind() != Some(BuildingKind::House) || !findings.drift.is_some_and(is_a_wreck));
        let is_gone = |index: usize| match reader.find(index) {
            [Some(found), None] if found.piece.is_none() || body.is_some() && reader.cluster_of(index) == body => false,
            [Some(_), None] => {
                reader.displacement(index).is_some_and(|it| it.by.length() > STRAYED || it.upness < TILTED)
            }
            _ => true,
        };
        findings.is_gone = (0..reader.components().len()).map(is_gone).collect();
        findings
    }

    /// By area for sheets, and by number for the rest.
    fn gone(&self, is_counted: impl Fn(&Component) -> bool) -> Option<f32> {
        let counted = self.reader.components().iter().zip(&self.is_gone).filter(|(it, _)| is_counted(it));
        let weighed = counted.map(|(it, &is_gone)| (if it.area > 0.0 { it.area } else { 1.0 }, is_gone));
        let [gone, all] =
            weighed.fold([0.0; 2], |[gone, all], (weight, is_gone)| [gone + weight * f32::from(is_gone), all + weight]);
        (all > 0.0).then(|| gone / all)
    }

    fn of(&self, part: Part) -> f32 {
        self.gone(|it| it.part == part).unwrap_or(0.0)
    }

    fn walls(&self) -> Option<f32> {
        self.gone(|it| matches!(it.part, Part::Wall | Part::Partition))
    }

    fn roof_covering(&self) -> f32 {
        self.gone(|it| it.part == Part::Covering && it.normal().y > 0.1).unwrap_or(0.0)
    }

    fn has_shifted(&self) -> bool {
        self.drift.is_some_and(|drift| drift.by.length() > SHIFTED)
    }

    /// Its floor has gone, and under a tenth of its mass lies where it stood.
    fn is_swept(&self) -> bool {
        let (bounds, all) = (self.reader.assembly.bounds, self.reader.components());
        let is_here = |index: usize| {
            self.reader.find(index)[0].is_some_and(|it| bounds.nearest(it.poses[0].0.xz()) == it.poses[0].0.xz())
        };
        let left: f32 = (0..all.len()).filter(|&index| is_here(index)).map(|index| all[index].mass).sum();
        self.of(Part::Floor) >= 0.5 && left < 0.1 * all.iter().map(|it| it.mass).sum::<f32>()
    }

    /// Whether each degree of its indicator holds, from the second on.
    fn ladder(&self, kind: BuildingKind) -> Vec<bool> {
        let (outer, walls, roof, deck) =
            (self.of(Part::Wall), self.walls().unwrap_or(0.0), self.of(Part::Truss), self.of(Part::RoofSheet));
        let (covering, door, shifted) =
            (self.of(Part::Covering) >= 0.04, self.of(Part::Door) > 0.0, self.has_shifted());
        let (is_uprooted, trunk) = (self.reader.condition.is_adrift, self.of(Part::Trunk) > 0.0);
        match kind {
            BuildingKind::House => vec![
                covering,
                self.of(Part::Window) > 0.0,
                deck > 0.0 || self.roof_covering() > 0.2 || door,
                shifted,
                roof >= 0.25,
                outer >= 0.5,
                outer >= 0.85 && walls >= 0.7,
                walls >= 0.95,
                walls >= 0.95 && self.is_swept(),
            ],
            BuildingKind::Barn => {
                vec![deck > 0.0, door, deck >= 0.25, roof >= 0.25, outer >= 0.5, shifted, outer >= 0.95]
            }
            BuildingKind::MobileHome => {
                let (rolled, floor) = (self.drift.is_some_and(|drift| drift.upness < ROLLED), self.floor_parted());
                let apart = shifted && outer >= 0.5 && roof >= 0.5;
                let tumbled =
                    |metres: f64| apart && floor >= 0.3 && self.drift.is_some_and(|it| it.by.length() > metres);
                vec![
                    covering || deck > 0.0,
                    shifted,
                    roof >= 0.5,
                    rolled,
                    outer >= 0.7,
                    apart,
                    tumbled(TUMBLED),
                    tumbled(BLOWN_AWAY) && walls >= 0.95,
                ]
            }
            BuildingKind::Tree => vec![
                self.of(Part::Limb) > 0.0,
                is_uprooted,
                trunk && !is_uprooted,
                !is_uprooted && self.of(Part::Covering) > 0.0,
            ],
            BuildingKind::Pole => {
                vec![self.of(Part::Crossarm) > 0.0, self.reader.condition.lean.length() > LEANING, trunk]
            }
            _ => Vec::new(),
        }
    }

    /// The share of its floor that is no longer in one piece.
    fn floor_parted(&self) -> f32 {
        let floor = Vec::from_iter(self.reader.indices_of(Part::Floor).map(|index| self.reader.cluster_of(index)));
        let largest = floor.iter().map(|own| floor.iter().filter(|&other| other == own).count()).max().unwrap_or(0);
        1.0 - largest as f32 / floor.len().max(1) as f32
    }
}

impl Reader<'_> {
    fn indices_of(&self, part: Part) -> impl DoubleEndedIterator<Item = usize> {
        self.components()
            .iter()
            .enumerate()
            .filter(move |(_, it)| it.part == part && it.failure_mode == FailureMode::Flies)
            .map(|(index, _)| index)
    }

    fn cluster_of(&self, index: usize) -> Option<u32> {
        Some(self.world.debris.wreckage.pieces[self.find(index)[0]?.piece? as usize].cluster)
    }

    fn displacement(&self, index: usize) -> Option<Displacement> {
        let (own, found) = (&self.components()[index], self.find(index)[0]?);
        let ((centre, rotation), built) = (found.poses[0], own.centre + own.rotation * Vec3::Y * found.shift);
        Some(Displacement {
            by: centre - self.assembly.origin() - built.as_dvec3(),
            upness: (rotation * own.rotation.inverse() * Vec3::Y).y,
        })
    }

    /// The cluster that is a building which has left its foundation, for as long as that holds together.
    fn body(&self) -> Option<u32> {
        let pieces = self.indices_of(Part::Wall).filter_map(|index| self.find(index)[0]?.piece);
        pieces
            .map(|piece| &self.world.debris.wreckage.pieces[piece as usize])
            .find(|it| it.block.ties > 0)
            .map(|it| it.cluster)
    }

    /// That of the middling one among the components that were nearest to the ground.
    fn drift(&self) -> Option<Displacement> {
        let lowest = self
            .components()
            .iter()
            .enumerate()
            .filter(|(_, it)| it.section == 1 && it.failure_mode == FailureMode::Flies);
        let own = Vec::from_iter(lowest.map(|(index, _)| index).filter(|_| self.condition.is_adrift));
        // A shed and a barn have no floor.
        let walls = self.indices_of(Part::Wall).filter(|_| own.is_empty() && self.condition.is_adrift);
        let mut all = Vec::from_iter(walls.chain(own.iter().copied()).filter_map(|index| self.displacement(index)));
        all.sort_by(|a, b| a.by.length().total_cmp(&b.by.length()));
        all.get(all.len().max(1).div_ceil(2) - 1).copied()
    }

    /// The way from its foot to where its trunk now lies, or leans.
    fn fall(&self, kind: BuildingKind) -> Option<DVec2> {
        let mut trunk = self.indices_of(Part::Trunk).filter(|&index| self.components()[index].is_member);
        let fallen =
            trunk.next_back().filter(|&index| self.condition.has_lost(index)).and_then(|it| self.displacement(it));
        let leaning = Some(self.condition.lean).filter(|lean| lean.length() > LEANING && kind == BuildingKind::Pole);
        fallen.map(|it| it.by.xz()).or(leaning.map(|lean| lean.as_dvec2()))
    }

    /// `None` for paving.
    pub fn damage(self) -> Option<BuildingDamage> {
        let (Self { world, assembly, condition, .. }, kind) = (self, self.assembly.kind()?);
        let Design { skin, feature, .. } = &assembly.design;
        let whole = BuildingDamage {
            id: feature.as_ref().map(|it| it.id.clone()),
            name: skin.as_ref().map(|skin| skin.name().into()).or_else(|| feature.as_ref()?.name.clone()),
            feature: feature.clone(),
            peak_gust: world.gauges.peak(assembly.id(), 0),
            hits: world.debris.hits.range(assembly.ids.clone()).map(|(_, &hits)| hits).sum(),
            ..BuildingDamage::intact(assembly.ids.clone(), kind, assembly.place().xz(), assembly.bounds)
        };
        if condition.is_whole() {
            return Some(whole);
        }
        let findings = Findings::new(self);
        let moved = findings.drift.map_or(0.0, |drift| drift.by.xz().length());
        if kind.is_prop() {
            let state = match findings.drift {
                Some(drift) if drift.upness < ROLLED => DamageState::Collapsed,
                _ if findings.has_shifted() => DamageState::Damaged,
                _ => DamageState::Intact,
            };
            return Some(BuildingDamage { state, moved, ..whole });
        }
        let reached = findings.ladder(kind).iter().rposition(|&holds| holds).map_or(1, |step| step as u8 + 2);
        let members = self.components().iter().enumerate().filter(|(_, it)| it.failure_mode == FailureMode::Flies);
        let damage = BuildingDamage {
            degree: Some(reached),
            moved,
            fell_toward: self.fall(kind).map(super::damage::bearing),
            bars_broken: members.clone().filter(|&(index, _)| condition.has_lost(index)).count() as f32
                / members.count().max(1) as f32,
            frame_gone: whole.frame_gone.and(findings.gone(|it| matches!(it.part, Part::Frame | Part::Trunk))),
            roof_sheets_gone: whole.roof_sheets_gone.map(|_| findings.of(Part::RoofSheet)),
            roof_gone: whole
                .roof_gone
                .map(|_| findings.gone(|it| it.part == Part::Truss).unwrap_or(findings.of(Part::RoofSheet))),
            outer_walls_gone: whole.outer_walls_gone.map(|_| findings.of(Part::Wall)),
            walls_gone: whole.walls_gone.and(findings.walls()),
            ..whole
        };
        Some(BuildingDamage { state: damage.worst_state(true), ..damage })
    }
}
