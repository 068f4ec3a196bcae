//! The files that `tornado run` writes.

use std::io::Write;
use std::path::PathBuf;

use tornado_export::files::{self, Output, fill};
use tornado_export::series::{self, Trace};
use tornado_export::{Failure, geojson, map, tables};
use tornado_sim::World;

use crate::cli::setup;
use crate::console;

#[derive(clap::Args)]
#[command(next_help_heading = "Files to write")]
pub struct Paths {
    /// A PNG from above: the track, and the damage along it
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// A CSV of the bars' last state: bar,ax,ay,az,bx,by,bz,load, then force and name
    #[arg(long, value_name = "FILE")]
    bars: Option<PathBuf>,
    /// A CSV of every break, by tick and then bar: tick,bar,end,x,y,z,name,force,cause
    #[arg(long, value_name = "FILE")]
    breaks: Option<PathBuf>,
    /// A CSV of every blow of 50 J or more: tick,x,y,z,speed,energy, then what hit what
    #[arg(long, value_name = "FILE")]
    impacts: Option<PathBuf>,
    /// Each building's peak gust and damage, as a CSV or, with its outline, a .geojson
    #[arg(long, value_name = "FILE")]
    buildings: Option<PathBuf>,
    /// A .geojson of the ground whose peak gust had each rating
    #[arg(long, value_name = "FILE")]
    swath: Option<PathBuf>,
    /// A CSV of the rigid bodies' last state: body,shape,x,y,z,vx,vy,vz,qx,qy,qz,qw
    #[arg(long, value_name = "FILE")]
    bodies: Option<PathBuf>,
    /// A CSV of the funnel's cubes in the last state: cube,x,y,z
    #[arg(long, value_name = "FILE")]
    cubes: Option<PathBuf>,
    /// The forces that --watch names, against time: a CSV with a row a tick, or a .png with the strengths drawn in
    #[arg(long, value_name = "FILE", requires = "watch")]
    series: Option<PathBuf>,
    /// A .snapshot of the last state, to resume later; Ctrl-C then keeps what was done
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
}

/// The files that were asked for, checked and ready to write.
pub struct Outputs {
    pub map: Option<Output>,
    bars: Option<Output>,
    /// This and the next are written as the run goes.
    pub breaks: Option<Output>,
    pub impacts: Option<Output>,
    buildings: Option<Output>,
    are_buildings_features: bool,
    pub swath: Option<Output>,
    bodies: Option<Output>,
    cubes: Option<Output>,
    /// The first is written as the run goes.
    pub series: Option<Output>,
    plot: Option<Output>,
    pub snapshot: Option<Output>,
}

impl Paths {
    pub fn create(&self, inputs: &[PathBuf]) -> Result<Outputs, Failure> {
        let create = |path: &Option<PathBuf>| path.as_ref().map(Output::create).transpose();
        let is_plot = |path: &PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("png"));
        let outputs = Outputs {
            series: create(&self.series.clone().filter(|path| !is_plot(path)))?,
            plot: create(&self.series.clone().filter(is_plot))?,
            map: create(&self.map)?,
            bars: create(&self.bars)?,
            breaks: create(&self.breaks)?,
            impacts: create(&self.impacts)?,
            buildings: create(&self.buildings)?,
            are_buildings_features: self.buildings.as_deref().is_some_and(geojson::is_wanted),
            swath: create(&self.swath)?,
            bodies: create(&self.bodies)?,
            cubes: create(&self.cubes)?,
            snapshot: create(&self.save)?,
        };
        outputs.check_distinct(inputs)?;
        if let Some(path) = self.save.as_ref().filter(|path| !setup::is_snapshot(path)) {
            return Err(Failure::input(format!("{}: end a snapshot's name in .snapshot", path.display())));
        }
        self.map.iter().try_for_each(|map| setup::expect_extension(map, "png"))?;
        self.series.iter().filter(|path| !is_plot(path)).try_for_each(|table| setup::expect_extension(table, "csv"))?;
        self.swath.iter().try_for_each(|swath| setup::expect_extension(swath, "geojson"))?;
        Ok(outputs)
    }

    /// The summary's lines about the files.
    pub fn figures(&self) -> Vec<(&'static str, String)> {
        let Self { map, bars, breaks, impacts, buildings, swath, bodies, cubes, series, save } = self;
        let paths = [map, bars, breaks, impacts, buildings, swath, bodies, cubes, series, save].into_iter().flatten();
        paths.map(|path| ("Wrote", path.display().to_string())).collect()
    }
}

impl Outputs {
    /// All but the snapshot.
    fn reports(&self) -> impl Iterator<Item = &Output> {
        let Self { map, bars, breaks, impacts, buildings, swath, bodies, cubes, series, plot, .. } = self;
        [map, bars, breaks, impacts, buildings, swath, bodies, cubes, series, plot].into_iter().flatten()
    }

    /// Only a snapshot may replace the one that the run resumes from.
    fn check_distinct(&self, inputs: &[PathBuf]) -> Result<(), Failure> {
        files::check_distinct(self.reports(), inputs)?;
        let sources: Vec<PathBuf> = inputs.iter().filter(|input| !setup::is_snapshot(input)).cloned().collect();
        files::check_distinct(self.reports().chain(&self.snapshot), &sources)
    }

    pub fn check_against(&self, world: &World) -> Result<(), Failure> {
        (self.are_buildings_features || self.swath.is_some()).then(|| geojson::origin_of(world)).transpose()?;
        files::check_spares(self.reports().chain(&self.snapshot), world)
    }

    /// Writes the last state. No file takes its place until all of them are written.
    pub fn finish(self, run: &map::FinishedRun, traces: &[Trace]) -> Result<(), Failure> {
        let Self {
            mut map,
            mut bars,
            breaks,
            impacts,
            mut buildings,
            are_buildings_features,
            mut swath,
            mut bodies,
            mut cubes,
            series,
            mut plot,
            mut snapshot,
        } = self;
        fill(&mut snapshot, |out| out.write_all(&run.world.snapshot()))?;
        fill(&mut bars, |out| {
            let progress = console::progress("Writing bars", run.world.counts().bars);
            tables::write_bars(out, run.world, progress.wrap_iter(run.world.bars()))
        })?;
        fill(&mut buildings, |out| match are_buildings_features {
            true => geojson::write_buildings(out, run.buildings, run.world.credit().as_deref()),
            false => tables::write_buildings(out, run.buildings),
        })?;
        fill(&mut swath, |out| geojson::write_swath(out, run.swath, run.world.scene().origin.unwrap_or_default()))?;
        fill(&mut bodies, |out| tables::write_bodies(out, run.world))?;
        fill(&mut cubes, |out| tables::write_cubes(out, run.world))?;
        fill(&mut map, |out| map::draw(run, out))?;
        fill(&mut plot, |out| series::draw(run.name, traces, out))?;
        files::commit_all(
            [map, bars, breaks, impacts, buildings, swath, bodies, cubes, series, plot, snapshot].into_iter().flatten(),
        )
    }
}
