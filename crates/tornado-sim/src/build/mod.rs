//! From a scene to its model: each structure's generator is chosen and run, and its frames are separated into islands.

mod copy;

pub(crate) use copy::{Template, build_copy};

use crate::{
    Error, Files, Result, assemble,
    contact::Land,
    generate::{
        Context, Generator, buildings::Framed, city::CityGenerator, footing, map::MapTown, models::ModelGenerator,
    },
    load_path,
    model::{
        self, Assembly, Design, Frame, Island, Lot, MOST_BARS, Measures, Model, NextIds, StructureRecord, Topologies,
        Totals,
    },
    scene::{Form, Scene, SolverKind, Structure},
    support::{
        bounds::Bounds,
        executor::Workers,
        files::Resolver,
        memory,
        random::{Purpose, Random},
    },
};
use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

/// What the `physical` solver needs for each bar, beyond a generator's estimate, with every bar awake.
const PHYSICAL_BYTES: u64 = 200;
/// A design, shared out among the components that it stands for.
const COMPONENT_BYTES: u64 = 10;
/// So many frames are held at once.
const FRAMES_AT_ONCE: usize = 256;

/// What building needs besides the scene.
#[derive(Clone, Copy)]
pub(crate) struct BuildContext<'a> {
    pub land: &'a Land,
    pub resolver: &'a Resolver,
    /// The maps that have been read already.
    pub towns: &'a [Arc<MapTown>],
    pub workers: Workers,
    /// Whether these islands, which make up these buildings, stand in the scene's calm air.
    pub trial: fn(&Scene, &Land, &[Island], &[Lot]) -> bool,
}

/// Builds the structures of `scene`, with ids from `first` on, and tells `progress` the share that is done.
pub(crate) fn build(
    scene: &Scene,
    first: NextIds,
    yard: BuildContext,
    progress: &(dyn Fn(f64) + Sync),
) -> Result<Model> {
    let ids = first.structure..first.structure.saturating_add(scene.structures.len() as u32);
    let source = |(id, structure)| StructureSource::new(scene, structure, id, yard);
    let sources: Vec<StructureSource> = ids.clone().zip(&scene.structures).map(source).collect::<Result<_>>()?;
    ensure_fits(scene, &sources, &yard.resolver.files)?;

    let mut model = Model::starting_at(NextIds { structure: ids.end, ..first });
    model.structures = ids.map(|id| StructureRecord { id, islands: 0, assemblies: 0, totals: Totals::NONE }).collect();
    let jobs_of =
        |(place, source): (usize, &StructureSource)| (0..source.generator.frames()).map(move |index| (place, index));
    let (jobs, done) = (Vec::from_iter(sources.iter().enumerate().flat_map(jobs_of)), AtomicUsize::new(0));
    for some in jobs.chunks(FRAMES_AT_ONCE) {
        let run = |&(place, index): &(usize, usize)| {
            let built = sources[place].build(index, yard, &model.topologies);
            progress(done.fetch_add(1, Ordering::Relaxed) as f64 / jobs.len() as f64);
            built
        };
        for (&(place, _), built) in some.iter().zip(yard.workers.map(some, run)) {
            built?.join(&mut model, place)?;
        }
    }
    Ok(model)
}

pub(crate) fn measure(design: &Design) -> Measures {
    let layout = assemble::lay_out_unturned(design);
    Measures::new(&layout, load_path::safe_pressure(&layout))
}

/// Its ids start at zero.
pub(crate) fn assembly_of(design: Design, measures: Measures) -> Assembly {
    Assembly::new(design, measures, assemble::lay_out)
}

/// The generator of each kind of structure. Those in `v1` serve every version that has no other.
fn generator<'a>(form: &'a Form, scene: &Scene, layout: Random, yard: BuildContext) -> Result<Box<dyn Generator + 'a>> {
    let is_assembled = scene.conventions().assembles_buildings;
    Ok(match form {
        Form::Map(map) => match yard.towns.iter().find(|town| town.map == *map) {
            Some(town) => Box::new(town.clone()),
            None => Box::new(Arc::new(MapTown::plan(map, scene.origin, &yard.resolver.files)?)),
        },
        Form::House(house) if is_assembled => Box::new(Framed(house)),
        Form::Barn(barn) if is_assembled => Box::new(Framed(barn)),
        Form::Suburb(suburb) if is_assembled => Box::new(Framed(suburb)),
        Form::MobileHome(home) => Box::new(Framed(home)),
        Form::Tree(tree) => Box::new(tree),
        Form::Pole(pole) => Box::new(pole),
        Form::Fence(fence) => Box::new(fence),
        Form::Car(car) => Box::new(car),
        Form::Street(street) => Box::new(street),
        Form::Town(town) => Box::new(town),
        Form::City(city) => Box::new(CityGenerator::new(city, layout)),
        Form::Lattice(lattice) => Box::new(lattice),
        Form::Table(table) => Box::new(table),
        Form::Tower(tower) => Box::new(tower),
        Form::PowerLine(line) => Box::new(line),
        Form::Mesh(mesh) if mesh.has_role() => Box::new(ModelGenerator(mesh)),
        Form::Mesh(mesh) => Box::new(mesh),
        Form::Geometry(geometry) => Box::new(geometry),
        Form::House(house) => Box::new(house),
        Form::Barn(barn) => Box::new(barn),
        Form::Suburb(suburb) => Box::new(suburb),
    })
}

/// One structure, ready to be built.
struct StructureSource<'a> {
    scene: &'a Scene,
    structure: &'a Structure,
    generator: Box<dyn Generator + 'a>,
    layout: Random,
    scatter: Random,
}

impl<'a> StructureSource<'a> {
    /// The structure's `id` chooses its random numbers.
    fn new(scene: &'a Scene, structure: &'a Structure, id: u32, yard: BuildContext) -> Result<Self> {
        let [layout, scatter] = [Purpose::Structure, Purpose::Scatter].map(|it| it.random(scene.seed, id as usize));
        Ok(Self { scene, structure, generator: generator(&structure.form, scene, layout, yard)?, layout, scatter })
    }

    fn context<'c>(
        &'c self,
        index: usize,
        BuildContext { land, resolver, workers, .. }: BuildContext<'c>,
    ) -> Context<'c> {
        let Self { scene, structure, layout, .. } = *self;
        Context { scene, structure, layout, scatter: self.scatter.stream(index as u64), land, resolver, workers }
    }

    fn build(&self, index: usize, yard: BuildContext, topologies: &Topologies) -> Result<Built> {
        let (BuildContext { land, trial, .. }, scene, context) = (yard, self.scene, self.context(index, yard));
        let built = self.erect(self.generator.frame(index, &context)?, land, topologies);
        let stands = |built: &Built| trial(scene, land, &built.islands, &built.lots);
        let sturdier = self.generator.sturdier_frame(index, &context).filter(|_| !stands(&built));
        let built = sturdier.map(|frame| self.erect(frame, land, topologies)).filter(stands).unwrap_or(built);
        let (imported, warnings) = self.generator.imported_designs(&context)?;
        let built = Built { warnings: [built.warnings, warnings].concat(), ..built };
        let designs = self
            .generator
            .designs(index, &context)
            .into_iter()
            .chain(imported)
            .map(|design| (measure(&design), design));
        let assemblies = designs.map(|(measures, design)| assembly_of(design, measures));
        Ok(Built { assemblies: assemblies.filter(|assembly| !assembly.ids.is_empty()).collect(), ..built })
    }

    fn erect(&self, mut frame: Frame, land: &Land, topologies: &Topologies) -> Built {
        let Self { scene, structure, .. } = *self;
        frame.place(structure.at.into(), structure.yaw);
        footing::stand(&mut frame, land);
        let (totals, starts_asleep) = (totals_of(&frame), scene.sleep && self.generator.stands(scene, structure));
        Built {
            islands: model::separate(&frame, scene.solver.kind, topologies, starts_asleep),
            assemblies: Vec::new(),
            lots: Lot::of_frame(&frame, totals.bounds),
            totals,
            ids: totals.bars as u32,
            warnings: frame.warnings,
        }
    }
}

fn totals_of(frame: &Frame) -> Totals {
    Totals {
        bars: frame.members.len() as u64,
        points: frame.joints.len() as u64,
        anchors: frame.joints.iter().filter(|joint| joint.anchored).count() as u64,
        bounds: Bounds::around(frame.joints.iter().filter(|joint| !joint.peg).map(|joint| joint.at)),
    }
}

/// What one frame builds, numbered from zero.
struct Built {
    islands: Vec<Island>,
    assemblies: Vec<Assembly>,
    lots: Vec<Lot>,
    /// Of the islands.
    totals: Totals,
    /// How many ids their bars span.
    ids: u32,
    warnings: Vec<String>,
}

impl Built {
    /// Takes the model's next ids, as part of the structure at `place`.
    fn join(mut self, model: &mut Model, place: usize) -> Result<()> {
        let (next, record, totals) = (&mut model.next_ids, &mut model.structures[place], self.totals);
        ensure_countable(
            (u64::from(next.bar) + totals.bars.max(self.ids.into())).max((u64::from(next.point) + totals.points) / 2),
        )?;
        for island in &mut self.islands {
            island.point_ids.shift(next.point);
            island.bar_ids.shift(next.bar);
        }
        self.lots.iter_mut().for_each(|lot| lot.shift(next.bar));
        (next.bar, next.point) = (next.bar + self.ids, next.point + totals.points as u32);
        (record.islands, record.totals) = (record.islands + self.islands.len() as u32, record.totals.plus(totals));
        model.totals = model.totals.plus(totals);
        model.islands.append(&mut self.islands);
        model.lots.append(&mut self.lots);
        model.warnings.append(&mut self.warnings);
        self.assemblies.into_iter().try_for_each(|assembly| join_assembly(assembly, model, place))
    }
}

fn join_assembly(assembly: Assembly, model: &mut Model, place: usize) -> Result<()> {
    let (assembly, record) = (assembly.starting_at(model.next_ids.bar), &mut model.structures[place]);
    ensure_countable(assembly.ids.end.into())?;
    let totals = Totals::of_assembly(&assembly);
    (record.assemblies, record.totals) = (record.assemblies + 1, record.totals.plus(totals));
    (model.next_ids.bar, model.totals) = (assembly.ids.end, model.totals.plus(totals));
    model.assemblies.push(assembly);
    Ok(())
}

fn ensure_fits(scene: &Scene, sources: &[StructureSource], files: &Files) -> Result<()> {
    let mechanics = if scene.solver.kind == SolverKind::Physical { PHYSICAL_BYTES } else { 0 };
    let (mut bars, mut bytes) = (0_u64, 0_u64);
    for estimate in sources.iter().map(|source| source.generator.estimate(files)) {
        bars = bars.saturating_add(estimate.bars);
        let each = if estimate.bytes_a_bar > 0 { estimate.bytes_a_bar + mechanics } else { COMPONENT_BYTES };
        bytes = bytes.saturating_add(estimate.bars.saturating_mul(each));
    }
    ensure_countable(bars)?;
    memory::ensure_room(bytes, &format!("the scene's {bars} bars"), "ask for fewer `bars` or `cells`")
}

fn ensure_countable(bars: u64) -> Result<()> {
    if bars <= MOST_BARS {
        return Ok(());
    }
    Err(Error::input(format!(
        "the scene has {bars} bars, and the limit is {MOST_BARS}; ask for fewer `bars` or `cells`"
    )))
}
