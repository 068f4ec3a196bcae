//! The CSV files that `run` writes, a row at a time. Numbers have all the digits that it takes to read them back.

use std::io::{self, Write};

use tornado_export::buildings::{Buildings, Row};
use tornado_sim::{Break, World, scene::SolverKind};

pub const BREAKS_HEADER: &str = "tick,bar,end,x,y,z";

pub fn write_breaks(out: &mut impl Write, breaks: &[Break]) -> io::Result<()> {
    breaks.iter().try_for_each(|split| {
        let [x, y, z] = split.position;
        writeln!(out, "{},{},{},{x},{y},{z}", split.tick, split.bar, split.end)
    })
}

pub fn write_bars(out: &mut impl Write, world: &World) -> io::Result<()> {
    let has_forces = world.scene().solver.kind == SolverKind::Physical;
    writeln!(out, "bar,ax,ay,az,bx,by,bz,load{}", if has_forces { ",force" } else { "" })?;
    let progress = crate::console::progress("Writing bars", world.counts().bars);
    progress.wrap_iter(world.bars()).try_for_each(|bar| {
        let [[ax, ay, az], [bx, by, bz]] = bar.ends;
        write!(out, "{},{ax},{ay},{az},{bx},{by},{bz},{}", bar.id, bar.load)?;
        match bar.force {
            Some(force) => writeln!(out, ",{force}"),
            None => writeln!(out),
        }
    })
}

pub fn write_buildings(out: &mut impl Write, buildings: &Buildings) -> io::Result<()> {
    writeln!(out, "{}", Row::HEADER)?;
    buildings.listed.iter().try_for_each(|building| writeln!(out, "{}", Row::new(building)))
}

/// A user's text as one cell, which a spreadsheet will not take for a formula.
pub fn cell(text: &str) -> String {
    if text.parse::<f64>().is_ok() || text.starts_with(char::is_alphanumeric) && !text.contains([',', '"', '\n', '\r'])
    {
        return text.to_owned();
    }
    let guard = if text.starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("\"{guard}{}\"", text.replace('"', "\"\""))
}

pub fn write_cubes(out: &mut impl Write, world: &World) -> io::Result<()> {
    writeln!(out, "cube,x,y,z")?;
    world.cubes().enumerate().try_for_each(|(id, cube)| {
        let [x, y, z] = cube.position;
        writeln!(out, "{id},{x},{y},{z}")
    })
}

pub fn write_bodies(out: &mut impl Write, world: &World) -> io::Result<()> {
    writeln!(out, "body,shape,x,y,z,vx,vy,vz,qx,qy,qz,qw")?;
    world.bodies().try_for_each(|body| {
        let ([x, y, z], [vx, vy, vz], [qx, qy, qz, qw]) = (body.position, body.velocity, body.rotation);
        writeln!(out, "{},{},{x},{y},{z},{vx},{vy},{vz},{qx},{qy},{qz},{qw}", body.id, body.shape)
    })
}
