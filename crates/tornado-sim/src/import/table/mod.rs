//! Structures from two tables, one of points and one of bars, as people and spreadsheets save them.

mod column;
mod doubts;
mod header;
mod ids;
mod number;
mod sheet;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::path::Path;

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use self::{
    header::{Field, is_dashes},
    ids::{Directory, Entry},
    sheet::{Row, Sheet},
};
use crate::{
    Files, Result,
    model::{Frame, Joint, Lump, Member, Spec},
    scene::{MaterialId, Scene, SolverKind},
    support::{bounds::Bounds, text::quoted},
};

/// In metres. A taller structure is probably in other units.
const TALLEST: f64 = 700.0;
const MOST_MISSPELT: usize = 20;

/// Reads a table of points and the table of the bars between them.
///
/// Rows are taken in the order of their ids when those are all numbers, so that sorting a spreadsheet by some
/// other column changes nothing. Otherwise they are taken as they come.
pub(crate) fn read(points: &Path, bars: &Path, scene: &Scene, files: &Files) -> Result<Frame> {
    let mut frame = Frame::default();
    let directory = read_points(points, files, &mut frame)?;
    read_bars(bars, files, &directory, scene, &mut frame)?;
    if scene.solver.kind == SolverKind::Verlet {
        frame.warnings.extend(doubt_about_solver(&frame).map(|doubt| format!("{}: {doubt}", bars.display())));
    }
    Ok(frame)
}

fn doubt_about_solver(frame: &Frame) -> Option<String> {
    let given = [
        ("materials", frame.members.iter().any(|member| member.material.is_some())),
        ("strengths", frame.specs.iter().any(|spec| spec.strength.is_some())),
        ("areas", frame.specs.iter().any(|spec| spec.area.is_some())),
        ("moduli", frame.specs.iter().any(|spec| spec.modulus.is_some())),
        ("masses", frame.lumps.iter().any(|lump| lump.mass > 0.0)),
        ("loads", frame.lumps.iter().any(|lump| lump.load != Vec3::ZERO)),
    ];
    let given = Vec::from_iter(given.into_iter().filter_map(|(name, is_given)| is_given.then_some(name))).join(", ");
    let hint = "set `solver = { kind = \"physical\" }` to use them";
    (!given.is_empty())
        .then(|| format!("under `verlet` all bars are equally strong and heavy, whatever their {given}; {hint}"))
}

fn read_points(path: &Path, files: &Files, frame: &mut Frame) -> Result<Directory> {
    let sheet = Sheet::open(path, column::POINTS, files)?;
    let [id, x, y, z, anchored] = ["id", "x", "y", "z", "anchored"].map(|name| sheet.field(name));
    let [mass, fx, fy, fz] = ["mass", "fx", "fy", "fz"].map(|name| sheet.field(name));
    let entries = sheet.read_rows(&mut frame.warnings, |row| {
        let at = DVec3::new(row.number(x)?, row.number(y)?, row.number(z)?);
        let or_zero = |field| amount(row, field).map(Option::unwrap_or_default);
        let lump = Lump { mass: or_zero(mass)?, load: Vec3::new(or_zero(fx)?, or_zero(fy)?, or_zero(fz)?) };
        Entry::new(row, id, (Joint { at, anchored: row.flag(anchored)?, ..Joint::default() }, lump))
    })?;
    let entries = ids::in_order(entries, &sheet)?;
    (frame.joints, frame.lumps) = entries.iter().map(|entry| entry.item).unzip();
    let height = Bounds::around(frame.joints.iter().map(|joint| joint.at)).size().y;
    if height > TALLEST {
        let hint = "If its units are not metres, say so in the headings, as in `y (mm)`";
        frame.warnings.push(sheet.warning(format_args!("it is {height:.0} m tall. {hint}")));
    }
    Ok(Directory::new(path, entries))
}

fn read_bars(path: &Path, files: &Files, points: &Directory, scene: &Scene, frame: &mut Frame) -> Result<()> {
    let sheet = Sheet::open(path, column::BARS, files)?;
    let [id, a, b, rest, thickness] = ["id", "a", "b", "rest_length", "thickness"].map(|name| sheet.field(name));
    let [material, area, modulus, strength] = ["material", "area", "modulus", "strength"].map(|name| sheet.field(name));
    let materials = Materials { scene, known: RefCell::default(), misspelt: RefCell::default() };
    let entries = sheet.read_rows(&mut frame.warnings, |row| {
        let ends = [points.find(row, a)?, points.find(row, b)?];
        if ends[0] == ends[1] {
            return Err(row.fault(b, "is the bar's end a as well. A bar joins two points: change one end"));
        }
        let (rest, thickness, material) = (amount(row, rest)?, amount(row, thickness)?, materials.find(row, material)?);
        let spec = Spec { area: amount(row, area)?, modulus: amount(row, modulus)?, strength: amount(row, strength)? };
        let name = Box::<str>::from(row.cell(id));
        Entry::new(row, id, (name, (Member { ends, rest, thickness, material, ..Member::default() }, spec)))
    })?;
    frame.warnings.extend(materials.misspelt.take().into_iter().map(|note| sheet.warning(note)));
    let entries = ids::in_order(entries, &sheet)?;
    entries.iter().enumerate().for_each(|(bar, entry)| frame.names.put(bar, &entry.item.0));
    (frame.members, frame.specs) = entries.into_iter().map(|entry| entry.item.1).unzip();
    Ok(())
}

fn amount(row: &Row, field: Field) -> Result<Option<f32>> {
    Ok(row.optional_number(field)?.map(|value| value as f32))
}

/// Looks each spelling of a material up once.
struct Materials<'a> {
    scene: &'a Scene,
    known: RefCell<FxHashMap<String, Option<MaterialId>>>,
    misspelt: RefCell<Vec<String>>,
}

impl Materials<'_> {
    fn find(&self, row: &Row, field: Field) -> Result<Option<MaterialId>> {
        let name = row.cell(field);
        if is_dashes(name) {
            return Ok(None);
        }
        if let Some(&id) = self.known.borrow().get(name) {
            return Ok(id);
        }
        let id = match self.scene.find_material(name) {
            Ok(id) => Some(id),
            Err(_) if self.scene.solver.kind == SolverKind::Verlet && row.is_only_tried() => return Ok(None),
            // It would only have given the bar its colour.
            Err(hint) if self.scene.solver.kind == SolverKind::Verlet => {
                let mut misspelt = self.misspelt.borrow_mut();
                let note =
                    format!("{} is not a material, which the `physical` solver would refuse; {hint}", quoted(name));
                if misspelt.len() < MOST_MISSPELT {
                    misspelt.push(note);
                }
                None
            }
            Err(hint) => return Err(row.fault(field, format!("is not a material; {hint}"))),
        };
        self.known.borrow_mut().insert(name.into(), id);
        Ok(id)
    }
}
