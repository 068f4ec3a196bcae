//! A structure from a user's two tables.

use super::{Context, Generator, SizeEstimate};
use crate::{
    Files, Result,
    import::table,
    model::{Footing, Frame},
    scene::Table,
};

impl Generator for &Table {
    fn estimate(&self, files: &Files) -> SizeEstimate {
        SizeEstimate::of_file(&self.bars, files)
    }

    fn frame(&self, _: usize, context: &Context) -> Result<Frame> {
        let mut frame = table::read(&self.points, &self.bars, context.scene, &context.resolver.files)?;
        context.assign_materials(&mut frame, "steel");
        Ok(Frame { footing: Footing::LevelByIsland, ..frame })
    }
}
