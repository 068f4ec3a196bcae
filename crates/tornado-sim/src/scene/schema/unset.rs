//! The keys that a track or a town fills in, and that have been plain numbers since version 1. Unset, they are zero.

use crate::scene::{PathKind, Scene, Wind};
use toml::{Table, Value};

fn tornadoes(table: &mut Table) -> impl Iterator<Item = &mut Table> {
    table.get_mut("tornado").and_then(Value::as_array_mut).into_iter().flatten().filter_map(Value::as_table_mut)
}

/// For each tornado, whether it lacks `core_radius` and `path.speed`.
pub(super) fn find(table: &mut Table) -> Vec<[bool; 2]> {
    let lacks = |it: &mut Table| {
        [it.get("core_radius"), it.get("path").and_then(|path| path.get("speed"))].map(|it| it.is_none())
    };
    tornadoes(table).map(lacks).collect()
}

pub(super) fn mark(scene: &mut Scene, lacking: Vec<[bool; 2]>) {
    for (tornado, [core, speed]) in scene.tornadoes.iter_mut().zip(lacking) {
        if let (Wind::Vortex(vortex), PathKind::Track, true) = (&mut tornado.wind, tornado.path.kind, core) {
            vortex.core_radius = 0.0;
        }
        if speed && tornado.path.is_pending() {
            tornado.path.speed = 0.0;
        }
    }
}

pub(super) fn leave_out(scene: &Scene, table: &mut Table) {
    let is_unset = |key: &str, wanted: &str, value: &Value| key == wanted && value.as_float() == Some(0.0);
    for (written, tornado) in tornadoes(table).zip(&scene.tornadoes).filter(|(_, it)| it.path.is_pending()) {
        written.retain(|key, value| !is_unset(key, "core_radius", value) || tornado.path.kind != PathKind::Track);
        let path = written.get_mut("path").and_then(Value::as_table_mut);
        path.into_iter().for_each(|path| path.retain(|key, value| !is_unset(key, "speed", value)));
    }
}
