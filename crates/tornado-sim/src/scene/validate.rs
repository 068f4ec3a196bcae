//! Checking a whole scene: against the schema, and then by playing its keys.

use super::{
    Bodies, Scene,
    edit::parse_value,
    schema::check::{self, Checked, Fault},
    script,
};
use crate::Result;
use toml::Table;

impl Scene {
    /// Checks a scene that was built or changed in code. Making a world does this too.
    pub fn validate(&self) -> Result<()> {
        Ok(into_scene(self.to_table()?).map(drop)?)
    }

    /// Sets one key, such as `tornado.0.reach`, to a value written in TOML. A word may go without its quotes, and the
    /// index just past the end of a list adds an entry. On an error the scene is unchanged.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        self.set_all(&[(key, value)])
    }

    /// Sets several keys in turn, and checks only the outcome.
    pub fn set_all(&mut self, changes: &[(&str, &str)]) -> Result<()> {
        *self = into_scene(self.edited(changes.iter().map(|&(key, text)| (key, parse_value(text))))?)?;
        Ok(())
    }

    /// This reads all of each grid's `times`, so it is left out when a running world changes only one of them.
    pub(super) fn check_repeated_drops(&self) -> Checked {
        let fault = |(index, bodies): (usize, &Bodies)| {
            Some(Fault::at(&format!("bodies.{index}.times"), bodies.fault_in_times()?))
        };
        self.bodies.iter().enumerate().find_map(fault).map_or(Ok(()), Err)
    }
}

pub(super) fn into_scene(table: Table) -> Checked<Scene> {
    let scene = check::into_scene(table)?;
    scene.check_repeated_drops()?;
    match script::first_fault(&scene) {
        Some((index, error)) => Err(Fault::at(&format!("key.{index}"), error.to_string())),
        None => Ok(scene),
    }
}
