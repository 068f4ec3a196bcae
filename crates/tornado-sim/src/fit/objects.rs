//! Splitting a model into the things that a person would see in it, each with a role.

use super::{
    hints::{self, Hint},
    soup::{MeshTriangle, TriangleSoup, clusters},
};
use crate::{
    Error, Result,
    import::mesh::PolyMesh,
    scene::{Mesh, ModelRole},
    support::{
        bounds::Bounds,
        sets::Sets,
        text::{quoted, suggest},
    },
};
use glam::{DAffine3, DVec3, IVec3, Vec3Swizzles};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use std::{cell::OnceCell, collections::BTreeMap};

const MOST_PARTS: usize = 20_000;
/// In metres. Paving is thinner than this, and what starts higher than this hangs on something else.
const LOW: f64 = 0.3;
/// How far roots and foundations may reach under a file's own ground.
const DEEPEST: f64 = 1.5;
/// An object that is wider than this may be several things, which are at least this far apart.
const SEVERAL: [f64; 2] = [12.0, 0.5];

pub(crate) struct Object {
    pub(super) name: String,
    pub(super) role: ModelRole,
    pub(super) is_guessed: bool,
    pub(super) is_conifer: bool,
    /// With the ground at y = 0.
    pub(super) figure: TriangleSoup,
}

/// One of a file's objects, or several that belong together.
struct ObjectGroup {
    figure: TriangleSoup,
    bounds: Bounds,
    hint: Option<Hint>,
    cells: OnceCell<FxHashSet<IVec3>>,
}

pub(super) fn is_flat(bounds: Bounds) -> bool {
    let short = bounds.size().xz().min_element();
    short > 1.0 && bounds.size().y < LOW.min(0.1 * short)
}

/// Returns them with the height that the ground had. The model's lowest point is at y = 0, and its file's origin at `zero`.
pub(super) fn find(model: &PolyMesh, mesh: &Mesh, zero: f64) -> Result<(Vec<Object>, f64)> {
    let whole = TriangleSoup::of(model);
    if whole.0.is_empty() {
        return Err(Error::input("none of its faces has any area"));
    }
    let level = if (0.0..=DEEPEST.min(0.15 * whole.bounds().size().y)).contains(&zero) { zero } else { 0.0 };
    let parts =
        whole.moved(DAffine3::from_translation(DVec3::NEG_Y * level)).by_object().into_iter().flat_map(peel_ground);
    let is_ground = |figure: &TriangleSoup| is_flat(figure.bounds()) && figure.bounds().high.y < LOW;
    let (mut ground, mut rest): (Vec<_>, Vec<_>) = parts.partition(is_ground);
    let role = mesh.role.unwrap_or(ModelRole::Auto);
    if role == ModelRole::Pieces || rest.is_empty() {
        let standing =
            rest.iter().map(TriangleSoup::bounds).fold(Bounds::EMPTY, Bounds::union).size().xz().element_product();
        rest.extend(
            ground.extract_if(.., |it| standing == 0.0 || it.bounds().size().xz().element_product() < standing),
        );
    }
    let finder = Finder { model };
    let mut objects = match role {
        ModelRole::Auto => finder.tell_apart(rest)?,
        _ => vec![Object { name: mesh.name(), is_guessed: false, ..finder.object(joined(rest), role, None) }],
    };
    objects.extend(ground.into_iter().map(|figure| finder.object(figure, ModelRole::Fixed, None)));
    number_repeats(&mut objects);
    mesh.roles.iter().try_for_each(|(name, &role)| finder.overrule(&mut objects, name, role))?;
    Ok((objects, level))
}

fn joined(figures: impl IntoIterator<Item = TriangleSoup>) -> TriangleSoup {
    TriangleSoup(figures.into_iter().flat_map(|figure| figure.0).collect())
}

/// Parts an object from a ground plane that has been joined to it.
fn peel_ground(figure: TriangleSoup) -> Vec<TriangleSoup> {
    let is_low = |facet: &MeshTriangle| facet.facing().0.y.abs() > 0.9 && facet.places().iter().all(|at| at.y < 0.1);
    let plan = |low: bool| {
        figure
            .0
            .iter()
            .filter(|it| is_low(it) == low)
            .map(MeshTriangle::facing)
            .map(|(way, area)| way.y.abs() * area)
            .sum::<f64>()
    };
    let is_joined = plan(true) > 2.0 * plan(false) + 10.0;
    let keys = Vec::from_iter(figure.0.iter().map(|facet| is_joined && is_low(facet)));
    figure.grouped(keys)
}

/// Parts an object that is several things, with open ground between them.
fn spread_out(figure: TriangleSoup) -> Vec<TriangleSoup> {
    if figure.bounds().size().xz().max_element() < SEVERAL[0] {
        return vec![figure];
    }
    let samples = figure.samples(SEVERAL[1] / 3.0, 300_000);
    let places = figure.0.iter().map(MeshTriangle::centre).chain(samples.all.iter().map(|it| it.at));
    let labels = clusters(places.map(|at| at.xz()), SEVERAL[1].max(3.0 * samples.spacing));
    figure.grouped(labels)
}

fn number_repeats(objects: &mut [Object]) {
    let (mut taken, mut counts) = (FxHashSet::default(), BTreeMap::new());
    for object in objects {
        let (name, count) = (object.name.clone(), counts.entry(object.name.clone()).or_insert(1));
        while !taken.insert(object.name.clone()) {
            *count += 1;
            object.name = format!("{name}_{count}");
        }
    }
}

/// Without the number that an editor gives a copy, as in `oak.001`.
fn stem(name: &str) -> &str {
    name.rsplit_once('.').filter(|(_, end)| end.bytes().all(|byte| byte.is_ascii_digit())).map_or(name, |it| it.0)
}

impl ObjectGroup {
    fn new(figure: TriangleSoup, hint: Option<Hint>) -> Self {
        Self { bounds: figure.bounds(), figure, hint, cells: OnceCell::new() }
    }

    fn hangs(&self) -> bool {
        self.bounds.low.y > LOW
    }

    /// Whether, from above, most of the smaller lies within the other.
    fn is_nested(&self, other: &Self) -> bool {
        let [a, b] = [self, other].map(|it| it.bounds.widened(0.05));
        let shared = (a.high.min(b.high) - a.low.max(b.low)).xz().max(glam::DVec2::ZERO).element_product();
        shared > 0.5 * a.size().xz().element_product().min(b.size().xz().element_product())
    }

    /// Whether their surfaces come within about a `cell` of each other.
    fn touches(&self, other: &Self, cell: f64) -> bool {
        let mut cells = [self, other].map(|it| {
            it.cells.get_or_init(|| {
                let samples = it.figure.samples(cell / 2.0, usize::MAX).all;
                let places = samples.iter().map(|it| it.at).chain(it.figure.0.iter().flat_map(MeshTriangle::places));
                places.map(|at| (at / cell).floor().as_ivec3()).collect()
            })
        });
        cells.sort_by_key(|cells| cells.len());
        let around = || itertools::iproduct!(-1..=1, -1..=1, -1..=1).map(IVec3::from);
        cells[0].iter().any(|own| around().any(|step| cells[1].contains(&own.wrapping_add(step))))
    }

    /// For two whose boxes meet.
    fn belongs_with(&self, other: &Self, cell: f64) -> bool {
        let (is_nested, touches) = (self.is_nested(other), || self.touches(other, cell));
        match (&self.hint, &other.hint) {
            (None, None) => touches(),
            (None, Some(_)) => other.belongs_with(self, cell),
            (Some(hint), None) if hint.role == ModelRole::Fixed => false,
            (Some(hint), None) => (is_nested || other.hangs() && hint.role != ModelRole::Tree) && touches(),
            (Some(own), Some(its)) if own.role != its.role => false,
            (Some(Hint { whole: Some(own), .. }), Some(Hint { whole: Some(its), .. })) if stem(own) != stem(its) => {
                false
            }
            (Some(hint), Some(_)) => is_nested || hint.role != ModelRole::Tree && touches(),
        }
    }
}

/// Joins the pairs whose boxes are within `gap` of each other, and that pass a test.
fn merged(parts: Vec<ObjectGroup>, gap: f64, belong: impl Fn(&ObjectGroup, &ObjectGroup) -> bool) -> Vec<ObjectGroup> {
    let (mut sets, order) = (
        Sets::default(),
        Vec::from_iter((0..).zip(&parts).sorted_by(|a, b| a.1.bounds.low.x.total_cmp(&b.1.bounds.low.x))),
    );
    sets.reset(parts.len());
    for (place, &(first, own)) in order.iter().enumerate() {
        for &(second, other) in order[place + 1..].iter().take_while(|it| it.1.bounds.low.x <= own.bounds.high.x + gap)
        {
            if own.bounds.gap(other.bounds) <= gap && sets.root(first) != sets.root(second) && belong(own, other) {
                sets.join(first, second);
            }
        }
    }
    let mut groups = BTreeMap::<u32, Vec<ObjectGroup>>::new();
    (0..).zip(parts).for_each(|(index, part)| groups.entry(sets.root(index)).or_default().push(part));
    let join = |group: Vec<ObjectGroup>| {
        let hint = group.iter().filter_map(|part| part.hint.clone()).min_by_key(|hint| hint.whole.is_none());
        ObjectGroup::new(joined(group.into_iter().map(|part| part.figure)), hint)
    };
    groups.into_values().map(join).collect()
}

struct Finder<'a> {
    model: &'a PolyMesh,
}

impl Finder<'_> {
    fn names(&self, facet: &MeshTriangle) -> &[String] {
        self.model.objects.get(facet.object as usize).map_or(&[], |names| names)
    }

    fn tell_apart(&self, figures: Vec<TriangleSoup>) -> Result<Vec<Object>> {
        let cell = (figures.iter().map(TriangleSoup::area).sum::<f64>() / 500_000.0).sqrt().max(0.12);
        let mut parts = Vec::new();
        for pieces in figures.into_iter().map(spread_out) {
            // The name of an object that is a whole street may be that of any one thing in it.
            let is_one = pieces.iter().filter(|piece| piece.bounds().low.y <= LOW).count() < 2;
            parts.extend(pieces.into_iter().map(|piece| self.part(piece, is_one)));
        }
        if parts.len() > MOST_PARTS {
            return Err(Error::input(format!(
                "it has {} objects, and `auto` takes {MOST_PARTS}; join or remove some",
                parts.len()
            )));
        }
        let parts = merged(parts, 0.05, |a, b| a.hint.is_none() && b.hint.is_none() && a.touches(b, cell));
        let parts = merged(parts, 0.05, |a, b| a.belongs_with(b, cell));
        Ok(self.adopt_strays(parts).into_iter().map(|part| self.judge(part)).collect())
    }

    fn part(&self, figure: TriangleSoup, heeds_names: bool) -> ObjectGroup {
        let materials = figure.0.iter().map(|facet| facet.material).unique();
        let materials = Vec::from_iter(materials.map(|material| &*self.model.materials[material as usize].name));
        let hint = hints::by_name(if heeds_names { self.names(&figure.0[0]) } else { &[] }, &materials);
        ObjectGroup::new(figure, hint)
    }

    /// What hangs in the air goes with the nearest thing that stands.
    fn adopt_strays(&self, parts: Vec<ObjectGroup>) -> Vec<ObjectGroup> {
        let (strays, mut kept): (Vec<_>, Vec<_>) = parts.into_iter().partition(|part| part.bounds.low.y > 2.0 * LOW);
        for stray in strays {
            let is_kin =
                |it: &&mut ObjectGroup| it.hint.as_ref().zip(stray.hint.as_ref()).is_none_or(|(a, b)| a.role == b.role);
            let hosts = kept.iter_mut().filter(is_kin).map(|host| (host.bounds.gap(stray.bounds), host));
            match hosts.filter(|it| it.0 < DEEPEST).min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((_, host)) => host.figure.0.extend(stray.figure.0),
                None => kept.push(ObjectGroup { hint: None, ..stray }),
            }
        }
        kept
    }

    fn judge(&self, ObjectGroup { figure, hint, .. }: ObjectGroup) -> Object {
        let is_cut_out = |facet: &&MeshTriangle| self.model.materials[facet.material as usize].cutoff().is_some();
        let by_shape = || {
            hints::by_shape(
                &figure,
                figure.0.iter().filter(is_cut_out).map(|it| it.facing().1).sum::<f64>() / figure.area(),
            )
        };
        let role = hint.as_ref().map_or_else(by_shape, |hint| hint.role);
        self.object(figure, role, hint.and_then(|hint| hint.whole))
    }

    /// With no `name`, it has that of its one object, or else of its role.
    fn object(&self, figure: TriangleSoup, role: ModelRole, name: Option<String>) -> Object {
        let objects = Vec::from_iter(figure.0.iter().unique_by(|facet| facet.object).map(|facet| self.names(facet)));
        let own = || objects.iter().exactly_one().ok()?.first().cloned();
        let name = name.or_else(own).unwrap_or_else(|| format!("{role:?}").to_lowercase());
        Object {
            name,
            role,
            is_guessed: true,
            is_conifer: objects.iter().any(|names| hints::is_conifer(names)),
            figure,
        }
    }

    /// `name` is that of a thing, or else of some of the file's objects, which then become a thing of their own.
    fn overrule(&self, objects: &mut Vec<Object>, name: &str, role: ModelRole) -> Result<()> {
        if let Some(object) = objects.iter_mut().find(|object| object.name == name) {
            (object.role, object.is_guessed) = (role, false);
            return Ok(());
        }
        let is_named = |facet: &mut MeshTriangle| self.names(facet).iter().any(|own| own == name);
        let figure =
            joined(objects.iter_mut().map(|object| TriangleSoup(object.figure.0.extract_if(.., is_named).collect())));
        if figure.0.is_empty() {
            let known = Vec::from_iter(objects.iter().map(|object| &*object.name).take(50));
            return Err(Error::input(format!(
                "`roles` names {}, which is not in it; {}",
                quoted(name),
                suggest(name, &known)
            )));
        }
        objects.retain(|object| !object.figure.0.is_empty());
        objects.push(Object { is_guessed: false, ..self.object(figure, role, Some(name.into())) });
        Ok(())
    }
}
