//! Which object stands for which thing in the world. Things come and go, and are hidden while they are not there.

use std::io;

use rustc_hash::FxHashMap;

use super::object::{Geometry, Group, Object, Pose};
use super::recording::Recording;

/// Tells a thing from all others, from frame to frame.
pub type Key = (Group, u64);

/// A name, and a number that tells it from others of that name.
pub type Owner = (String, u32);

pub struct ObjectMap {
    pub recording: Recording,
    objects: FxHashMap<Key, u32>,
    /// By object: its pose as last recorded, and the last frame that showed it.
    states: Vec<(Pose, u64)>,
    /// How many objects each group has.
    counts: [u64; Group::ALL.len()],
    /// What new things are part of, if not just of their group.
    pub owner: Option<Owner>,
    owners: FxHashMap<Owner, u32>,
}

impl ObjectMap {
    pub fn new(recording: Recording) -> Self {
        Self {
            recording,
            objects: FxHashMap::default(),
            states: Vec::new(),
            counts: Default::default(),
            owner: None,
            owners: FxHashMap::default(),
        }
    }

    /// The geometry and the last pose of a thing that has been shown before.
    pub fn find(&self, key: Key) -> Option<(Geometry, Pose)> {
        let object = *self.objects.get(&key)? as usize;
        Some((self.recording.objects[object].geometry, self.states[object].0))
    }

    pub fn is_in_this_frame(&self, key: Key) -> bool {
        self.objects.get(&key).is_some_and(|&object| self.states[object as usize].1 == self.recording.frames)
    }

    /// Puts a thing in this frame, and returns its object. `colour` is in sRGB.
    pub fn show(&mut self, key: Key, geometry: Geometry, colour: [f32; 3], pose: Pose) -> io::Result<u32> {
        let object = self.objects.get(&key).copied().unwrap_or_else(|| self.add(key, geometry, colour, pose));
        self.states[object as usize].1 = self.recording.frames;
        self.follow(object as usize, pose).map(|()| object)
    }

    /// Hides those of these objects that this frame has not shown.
    pub fn hide_missing(&mut self, objects: Vec<u32>) -> io::Result<()> {
        objects.into_iter().try_for_each(|object| match self.states[object as usize] {
            (pose, seen) if seen < self.recording.frames => self.follow(object as usize, pose.hidden()),
            _ => Ok(()),
        })
    }

    fn add(&mut self, key @ (group, own): Key, geometry: Geometry, colour: [f32; 3], pose: Pose) -> u32 {
        let (object, count) = (self.states.len() as u32, &mut self.counts[group as usize]);
        let id = if matches!(group, Group::Bars | Group::Bodies) { own } else { *count };
        *count += 1;
        let first = if self.recording.frames == 0 { pose } else { pose.hidden() };
        let colour = self.recording.palette.index_of(colour);
        let owner = self.owner.clone().unwrap_or_else(|| (group.names().0.into(), u32::MAX));
        let owner = *self.owners.entry(owner).or_insert_with_key(|(name, _)| {
            self.recording.owners.push(name.clone());
            self.recording.owners.len() as u32 - 1
        });
        self.recording.objects.push(Object {
            group,
            id,
            geometry,
            colour,
            owner,
            shard: None,
            rest: pose,
            first,
            moves: None,
        });
        self.states.push((first, 0));
        self.objects.insert(key, object);
        object
    }

    fn follow(&mut self, object: usize, pose: Pose) -> io::Result<()> {
        let last = &mut self.states[object].0;
        let pose = pose.following(last);
        if pose.is_near(last) {
            return Ok(());
        }
        *last = pose;
        self.recording.change(object, pose)
    }
}
