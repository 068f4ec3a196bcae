//! Staging a shot: a storm for a model, and the timed keys that move the camera.

use crate::{
    Error, Files, Result, fit,
    import::{
        mesh::{self, Shot, place},
        table,
    },
    scene::{Camera, Ease, Form, Key, Mesh, ModelRole, Scene, SolverKind, Structure, Table},
    support::{
        bounds::Bounds,
        files::{Resolver, normalised},
    },
};
use glam::{DAffine3, DMat4, DVec3};
use std::path::Path;

/// In seconds: between two keys, and the longest shot.
const STEP: f64 = 0.04;
const LONGEST: f64 = 300.0;
/// In degrees. A camera that rolls further gets a warning.
const ROLL: f64 = 1.0;

impl Scene {
    /// A scene in which a vortex comes at a model that has this role. It reads the file, to fit the storm's path and the
    /// camera to the model's size.
    #[doc(hidden)]
    pub fn around_model(file: impl AsRef<Path>, role: ModelRole, files: &Files) -> Result<Self> {
        let may_be_small = matches!(role, ModelRole::Prop | ModelRole::Pieces | ModelRole::Fence);
        let mesh = Mesh { role: Some(role), fit: !may_be_small, ..Mesh::new(file.as_ref()) };
        let mut model = mesh::read(&mesh.file, &Resolver::new(files.clone()))?;
        place::set_on_ground(&mut model, &mesh).map_err(|error| error.in_file(&mesh.file))?;
        let size = Bounds::around(model.vertices).size();
        Self::storm_around(Form::Mesh(mesh), size, DVec3::ZERO)
    }

    /// A scene in which a vortex comes at the structure of these two [tables](crate::scene::Table), in real units. It reads
    /// them, to fit the storm's path and the camera to the structure, and takes them in either order.
    #[doc(hidden)]
    pub fn around_tables(points: impl AsRef<Path>, bars: impl AsRef<Path>, files: &Files) -> Result<Self> {
        let mut physical = Self::latest();
        physical.solver.kind = SolverKind::Physical;
        let read =
            |points: &Path, bars: &Path| Ok((Table::new(points, bars), table::read(points, bars, &physical, files)?));
        let (points, bars) = (points.as_ref(), bars.as_ref());
        let (table, frame) = read(points, bars).or_else(|error: Error| read(bars, points).map_err(|_: Error| error))?;
        let bounds = Bounds::around(frame.joints.iter().map(|joint| joint.at));
        Self::storm_around(Form::Table(table), bounds.size(), bounds.centre().round())
    }

    fn storm_around(form: Form, size: DVec3, DVec3 { x, z, .. }: DVec3) -> Result<Self> {
        let size = size.min(DVec3::splat(400.0));
        let (start, aside) = (x - (size.x / 2.0 + 110.0).round(), z - (size.z / 4.0 + 18.0).round());
        let (height, distance) = ((0.4 * size.y + 2.0).round(), (0.55 * size.x + 0.5 * size.z + size.y + 8.0).round());
        let text = format!(
            "version = 2\nsolver.kind = 'physical'\n\
             camera = {{ target = [{x}, {height}, {z}], distance = {distance}, yaw = 8, pitch = 8 }}\n\
             [[tornado]]\nmodel = 'vortex'\nef = 3\ncore_radius = 20\n\
             path = {{ kind = 'waypoints', points = [[{start}, {aside}], [{}, {aside}]], speed = 15 }}",
            x + 2000.0
        );
        Ok(Self { structures: vec![Structure::new(form)], ..Self::from_toml(&text)? })
    }

    /// Replaces the camera and its timed keys with the first camera of a glTF file, as its animation moves it. If the
    /// file is one of the scene's models, the camera is moved and scaled along with that. Returns warnings.
    #[doc(hidden)]
    pub fn use_camera_of(&mut self, file: impl AsRef<Path>, files: &Files) -> Result<Vec<String>> {
        let (file, resolver) = (file.as_ref(), Resolver::new(files.clone()));
        let (shot, placement) = (mesh::read_camera(file, &resolver)?, self.placement_of(file, &resolver)?);
        if shot.seconds() > LONGEST {
            return Err(Error::input(format!("its camera moves for over {LONGEST} s; cut it shorter")).in_file(file));
        }
        let (cameras, roll) = cameras(&shot, placement);
        let mut scene = Self { camera: cameras[0].clone(), ..self.clone() };
        scene.keys.retain(|key| !key.set.as_ref().is_some_and(|setting| setting.starts_with("camera")));
        scene.keys.extend(
            cameras.windows(2).zip(0..).flat_map(|(pair, step)| keys(pair, f64::from(step) * STEP, STEP, None)),
        );
        scene.validate().map_err(|error| error.at("its camera").in_file(file))?;
        *self = scene;
        let warning = format!("{}: its camera rolls by up to {roll:.0}°, and ours stays level", file.display());
        Ok(Vec::from_iter((roll > ROLL).then_some(warning)))
    }

    /// Makes the camera be like this at a time, in seconds. It eases there from its last key, or from the start, and any
    /// later keys of the camera are dropped. On an error the scene is unchanged.
    #[doc(hidden)]
    pub fn key_camera(&mut self, seconds: f64, mut camera: Camera) -> Result<()> {
        let (mut scene, is_camera) =
            (self.clone(), |key: &Key| key.set.as_ref().is_some_and(|it| it.starts_with("camera")));
        let end = |key: &Key| key.at + key.over.unwrap_or(0.0);
        scene.keys.retain(|key| !is_camera(key) || end(key) < seconds - 1e-6);
        let mut earlier = Self { camera: scene.camera.clone(), ..Self::latest() };
        for key in
            itertools::Itertools::sorted_by(scene.keys.iter().filter(|it| is_camera(it)), |a, b| a.at.total_cmp(&b.at))
        {
            key.set.iter().zip(&key.to).try_for_each(|(setting, to)| earlier.set(setting, &to.to_string()))?;
        }
        let since = scene.keys.iter().filter(|it| is_camera(it)).map(end).fold(0.0, f64::max);
        if seconds > 0.0
            && earlier.camera.target.is_some()
            && earlier.camera.distance.is_some()
            && earlier.camera.position.is_none()
        {
            camera.yaw = nearest_turn(camera.yaw, earlier.camera.yaw);
            let ease = (scene.version > 1).then_some(Ease::InOut);
            scene.keys.extend(keys(&[earlier.camera, camera], since, seconds - since, ease));
        } else {
            scene.keys.retain(|key| !is_camera(key));
            scene.camera = camera;
        }
        scene.validate().map(|()| *self = scene)
    }

    /// From a file's axes to the world's.
    fn placement_of(&self, file: &Path, resolver: &Resolver) -> Result<DAffine3> {
        let whole = |path: &Path| normalised(&std::path::absolute(path).unwrap_or_else(|_| path.into()));
        let found = self.structures.iter().find_map(|it| match &it.form {
            Form::Mesh(mesh) if whole(&mesh.file) == whole(file) => Some((it, mesh)),
            _ => None,
        });
        let Some((structure, mesh)) = found else { return Ok(DAffine3::IDENTITY) };
        let mut model = mesh::read(&mesh.file, resolver)?;
        let own =
            if mesh.has_role() { fit::split(model, mesh)?.placement } else { place::set_on_ground(&mut model, mesh)? };
        Ok(DAffine3::from_translation(structure.at.into())
            * DAffine3::from_rotation_y(structure.yaw.to_radians())
            * own)
    }
}

/// The same angle in degrees, within half a turn of another.
fn nearest_turn(angle: f64, near: f64) -> f64 {
    angle - 360.0 * ((angle - near) / 360.0).round()
}

/// One for each step, and the most that it rolls.
fn cameras(shot: &Shot, placement: DAffine3) -> (Vec<Camera>, f64) {
    let view = |seconds: f64| (DMat4::from(placement) * shot.at(seconds).0, shot.at(seconds).1);
    // Shadows are sharpest around what a camera looks at.
    let distance = view(0.0).0.w_axis.truncate().distance(placement.translation).clamp(5.0, 100.0);
    let (mut yaw, mut roll) = (0.0, 0.0_f64);
    let cameras = (0..=(shot.seconds() / STEP).ceil() as u32).map(|step| {
        let (axes, angle) = view(f64::from(step) * STEP);
        let [right, back] = [axes.x_axis, axes.z_axis].map(|axis| axis.truncate().normalize_or_zero());
        yaw = nearest_turn(
            if back.y.abs() < 0.999 { libm::atan2(back.x, back.z) } else { libm::atan2(-right.z, right.x) }
                .to_degrees(),
            yaw,
        );
        roll = roll.max(libm::asin(right.y.abs().min(1.0)).to_degrees());
        let (target, pitch) =
            (Some((axes.w_axis.truncate() - back * distance).into()), libm::asin(back.y.clamp(-1.0, 1.0)).to_degrees());
        Camera { target, distance: Some(distance), yaw, pitch, field_of_view: angle.to_degrees(), ..Camera::default() }
    });
    (cameras.collect(), roll)
}

/// Those that glide from the first camera to the second.
fn keys(pair: &[Camera], at: f64, over: f64, ease: Option<Ease>) -> Vec<Key> {
    let [from, to] = [&pair[0], &pair[1]].map(|camera| toml::Table::try_from(camera).unwrap_or_default());
    let changed = to.into_iter().filter(|(name, value)| name != "follow" && from.get(name) != Some(value));
    changed
        .map(|(name, to)| Key {
            at,
            set: Some(format!("camera.{name}")),
            to: Some(to),
            over: Some(over),
            ease,
            ..Key::default()
        })
        .collect()
}
