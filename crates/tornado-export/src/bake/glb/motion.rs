//! The curves that move nodes.

use std::io;

use serde_json::json;

use super::check_length;
use super::document::Document;
use crate::bake::curve::KeyframeCurve;
use crate::bake::object::Pose;
use crate::bake::recording::Recording;

/// How far a curve may stray: in metres, in parts of a quaternion, and in scale.
const TOLERANCES: [f32; 3] = [0.002, 0.0005, 0.004];

/// The extension that animates what is not a node.
pub const POINTER: &str = "KHR_animation_pointer";

pub struct Motion {
    position: KeyframeCurve<3>,
    rotation: KeyframeCurve<4>,
    scale: KeyframeCurve<3>,
}

impl Motion {
    pub fn new(first: Pose) -> Self {
        let [at, rotation, scale] = TOLERANCES;
        Self {
            position: KeyframeCurve::new(first.position, at),
            rotation: KeyframeCurve::new(first.rotation, rotation),
            scale: KeyframeCurve::new(first.scale, scale),
        }
    }

    pub fn add(&mut self, frame: u64, pose: Pose) {
        self.position.add(frame as u32, pose.position);
        self.rotation.add(frame as u32, pose.rotation);
        self.scale.add(frame as u32, pose.scale);
    }

    pub fn add_to(&self, document: &mut Document, node: usize, fps: f64) {
        let target = |path| json!({ "node": node, "path": path });
        document.add_curve(target("translation"), &self.position, fps);
        document.add_curve(target("rotation"), &self.rotation, fps);
        document.add_curve(target("scale"), &self.scale, fps);
    }

    fn bytes(&self) -> usize {
        12 * self.position.values.len() + 16 * self.rotation.values.len()
    }
}

/// Those of some objects that move, which are in rising order.
pub fn of_objects(objects: &[usize], recording: &Recording) -> io::Result<Vec<Motion>> {
    let mut bytes = 0;
    let mut motions = Vec::from_iter(objects.iter().map(|&object| Motion::new(recording.objects[object].first)));
    let last_poses = recording.replay(objects, |frame| {
        for place in frame.keyed() {
            let before = motions[place].bytes();
            motions[place].add(frame.number, frame.poses[place]);
            bytes += motions[place].bytes() - before;
        }
        check_length(bytes)
    })?;
    // The last frame keys everything, so that the animation lasts as long as the run.
    motions.iter_mut().zip(last_poses).for_each(|(motion, pose)| motion.add(recording.frames - 1, pose));
    Ok(motions)
}

pub fn add_zoom(document: &mut Document, recording: &Recording) {
    if recording.zooms() {
        let mut curve = KeyframeCurve::new([recording.fields_of_view[0] as f32], 1e-4);
        recording.fields_of_view.iter().zip(0..).for_each(|(&angle, frame)| curve.add(frame, [angle as f32]));
        let pointer = json!({ POINTER: { "pointer": "/cameras/0/perspective/yfov" } });
        document.add_curve(json!({ "path": "pointer", "extensions": pointer }), &curve, recording.fps);
    }
}
