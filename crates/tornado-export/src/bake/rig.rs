//! Gathers a recording's objects into one mesh for each owner, with a joint for each set of them that moves as one.

use std::collections::BTreeMap;
use std::io;

use glam::Vec3;

use super::object::{Group, Object, Pose};
use super::recording::Recording;
use super::surface::{self, Surface};

/// Motions are compared in so many frames, and each object with so many of the latest joints.
const SAMPLES: u64 = 24;
const CANDIDATES: usize = 400;
/// In metres: how far an object may be from where its joint puts it, and how far it goes before it has left.
const TOLERANCE: f32 = 0.015;
const DEPARTURE: f32 = 0.7;

pub struct Rig {
    pub actors: Vec<Actor>,
    /// How many joints it would have with no budget, and how many of those it lacks.
    pub wanted: usize,
    pub omitted: usize,
}

/// One owner.
pub struct Actor {
    pub name: String,
    /// The objects that never move.
    pub still: Vec<usize>,
    pub joints: Vec<Joint>,
}

pub struct Joint {
    pub objects: Vec<usize>,
    /// Where it is while its objects are at rest. Its scale is 1.
    pub bind: Pose,
    /// By frame.
    pub poses: Vec<Pose>,
}

/// What is known of a moving object's run.
struct MotionSummary {
    object: usize,
    samples: Vec<Pose>,
    /// The frames in which it comes or goes.
    blinks: Vec<u64>,
    area: f32,
    /// Corners of the box around it, at rest.
    probes: [Vec3; 3],
}

/// Objects that move as the first does.
struct RigidGroup<'a> {
    members: Vec<&'a MotionSummary>,
    area: f32,
}

fn sample_frame(sample: u64, recording: &Recording) -> u64 {
    (recording.frames - 1) * sample / SAMPLES
}

impl Rig {
    /// Past `budget` joints, the smallest stay where they are until they would leave, and then vanish.
    pub fn new(recording: &Recording, budget: usize) -> io::Result<Self> {
        let actor = |name: &String| Actor { name: name.clone(), still: Vec::new(), joints: Vec::new() };
        let mut actors = Vec::from_iter(recording.owners.iter().map(actor));
        let still =
            recording.objects.iter().enumerate().filter(|(_, it)| it.moves.is_none() && it.group != Group::Cameras);
        still.for_each(|(index, object)| actors[object.owner as usize].still.push(index));
        let sketches = MotionSummary::all(recording)?;
        let troupes = RigidGroup::all(&sketches, recording);
        let mut kept = troupes.len().min(budget);
        while kept > 0
            && let excess @ 1.. = (kept + vanishing(&troupes[kept..], recording).len()).saturating_sub(budget)
        {
            kept = kept.saturating_sub(excess);
        }
        for (joint, troupe) in follow(&troupes[..kept], recording)?.into_iter().zip(&troupes) {
            actors[troupe.leader(recording).owner as usize].joints.push(joint);
        }
        for ((owner, last), objects) in vanishing(&troupes[kept..], recording) {
            let pose = |frame| if frame <= last { Pose::ORIGIN } else { Pose::ORIGIN.hidden() };
            actors[owner as usize].joints.push(Joint {
                objects,
                bind: Pose::ORIGIN,
                poses: (0..recording.frames).map(pose).collect(),
            });
        }
        actors.retain(|actor| !(actor.still.is_empty() && actor.joints.is_empty()));
        Ok(Self { actors, wanted: troupes.len(), omitted: troupes.len() - kept })
    }

    pub fn joints(&self) -> impl Iterator<Item = &Joint> {
        self.actors.iter().flat_map(|actor| &actor.joints)
    }
}

impl Actor {
    /// At rest. What never moves is piece 0, and its joints are numbered from `first`.
    pub fn surface(&self, first: u32, recording: &Recording) -> Surface {
        let (mut surface, moving) = (Surface::default(), self.joints.iter().map(|joint| &joint.objects).zip(first..));
        for (objects, piece) in [(&self.still, 0)].into_iter().chain(moving) {
            objects.iter().map(|&it| &recording.objects[it]).for_each(|it| surface.add(it, &it.rest, piece, recording));
        }
        surface
    }
}

impl MotionSummary {
    fn all(recording: &Recording) -> io::Result<Vec<Self>> {
        let objects = Vec::from_iter(recording.moving().filter(|&it| recording.objects[it].group != Group::Cameras));
        let mut all = Vec::from_iter(objects.iter().map(|&object| Self::at_rest(object, recording)));
        let mut record = |frame: u64, poses: &[Pose]| {
            for (sketch, pose) in all.iter_mut().zip(poses) {
                let was_shown = recording.objects[sketch.object].first.is_shown() ^ (sketch.blinks.len() % 2 == 1);
                sketch.blinks.extend((pose.is_shown() != was_shown).then_some(frame));
                while (sketch.samples.len() as u64) <= SAMPLES
                    && sample_frame(sketch.samples.len() as u64, recording) <= frame
                {
                    sketch.samples.push(*pose);
                }
            }
        };
        // A replay starts before anything has moved, and ends when all is at rest.
        let last = recording.replay(&objects, |frame| {
            record(frame.number, frame.poses);
            Ok(())
        })?;
        record(recording.frames, &last);
        Ok(all)
    }

    fn at_rest(object: usize, recording: &Recording) -> Self {
        let own = &recording.objects[object];
        let places = Vec::from_iter(
            surface::triangles(own, &Pose::ORIGIN, recording)
                .into_iter()
                .map(|it| it.1.map(|it| Vec3::from(it.position))),
        );
        let area = places
            .iter()
            .map(|it| it.map(|at| own.rest.apply(at)))
            .map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0)
            .sum();
        let [low, high] =
            [Vec3::min, Vec3::max].map(|pick| places.as_flattened().iter().copied().reduce(pick).unwrap_or_default());
        Self { object, samples: Vec::new(), blinks: Vec::new(), area, probes: [low, high, low.with_y(high.y)] }
    }

    fn goes_with(&self, leader: &Self, recording: &Recording) -> bool {
        let [own, rest] = [self, leader].map(|it| recording.objects[it.object].rest);
        self.samples.iter().zip(&leader.samples).rev().filter(|(pose, _)| pose.is_shown()).all(|(pose, lead)| {
            let follows = |&at: &Vec3| {
                lead.relative_to(&rest).apply(rest.offset_of(own.apply(at))).distance(pose.apply(at)) < TOLERANCE
            };
            self.probes.iter().all(follows)
        })
    }
}

impl<'a> RigidGroup<'a> {
    /// The largest first.
    fn all(sketches: &'a [MotionSummary], recording: &Recording) -> Vec<Self> {
        let (mut sketches, mut alike) = (Vec::from_iter(sketches), BTreeMap::<_, Vec<Self>>::new());
        sketches.sort_by(|a, b| b.area.total_cmp(&a.area));
        for sketch in sketches {
            let object = &recording.objects[sketch.object];
            let known = alike.entry((object.owner, object.first.is_shown(), &sketch.blinks)).or_default();
            match known.iter_mut().rev().take(CANDIDATES).find(|it| sketch.goes_with(it.members[0], recording)) {
                Some(troupe) => troupe.area += (troupe.members.push(sketch), sketch.area).1,
                None => known.push(Self { members: vec![sketch], area: sketch.area }),
            }
        }
        let mut all = Vec::from_iter(alike.into_values().flatten());
        all.sort_by(|a, b| b.area.total_cmp(&a.area));
        all
    }

    fn leader<'r>(&self, recording: &'r Recording) -> &'r Object {
        &recording.objects[self.members[0].object]
    }
}

/// By their owner, and the last frame in which they are seen. Those that are hidden at first are left out altogether.
fn vanishing(troupes: &[RigidGroup], recording: &Recording) -> BTreeMap<(u32, u64), Vec<usize>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for troupe in troupes.iter().filter(|troupe| troupe.leader(recording).first.is_shown()) {
        let (Object { owner, rest, .. }, sketch) = (troupe.leader(recording), troupe.members[0]);
        let stays = |pose: &&Pose| {
            pose.is_shown() && sketch.probes.iter().all(|&at| pose.apply(at).distance(rest.apply(at)) < DEPARTURE)
        };
        let last = sample_frame(sketch.samples.iter().take_while(stays).count().saturating_sub(1) as u64, recording);
        groups.entry((*owner, last)).or_default().extend(troupe.members.iter().map(|member| member.object));
    }
    groups
}

/// A joint for each.
fn follow(troupes: &[RigidGroup], recording: &Recording) -> io::Result<Vec<Joint>> {
    let mut leaders = Vec::from_iter(troupes.iter().map(|troupe| troupe.members[0].object));
    leaders.sort_unstable();
    let mut tracks = Vec::from_iter(
        leaders.iter().map(|&it| vec![recording.objects[it].first; recording.span(&leaders).start as usize]),
    );
    let last = recording.replay(&leaders, |frame| {
        tracks.iter_mut().zip(frame.poses).for_each(|(track, &pose)| track.push(pose));
        Ok(())
    })?;
    let joint = |troupe: &RigidGroup| {
        let (place, rest) =
            (leaders.partition_point(|&it| it < troupe.members[0].object), troupe.leader(recording).rest);
        let poses = tracks[place].iter().chain(std::iter::repeat(&last[place])).take(recording.frames as usize);
        let objects = troupe.members.iter().map(|member| member.object).collect();
        Joint { objects, bind: rest.relative_to(&rest), poses: poses.map(|pose| pose.relative_to(&rest)).collect() }
    };
    Ok(troupes.iter().map(joint).collect())
}
