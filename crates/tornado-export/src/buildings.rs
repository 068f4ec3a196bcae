//! Each building's peak gust and damage, as the summary, the JSON and the tables give them.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use tornado_sim::{BuildingDamage, BuildingKind, DamageState, FeatureKind};

use crate::{geojson, rating, words};

/// The most buildings that the summary and the JSON list.
const MOST_IN_SUMMARY: usize = 8;
const MOST_IN_JSON: usize = 1000;

/// One building: an object in the JSON and a row of CSV.
#[derive(Serialize)]
pub struct Row {
    pub first_bar: u32,
    pub kind: BuildingKind,
    pub x: f64,
    pub z: f64,
    pub peak_gust: Option<f32>,
    pub state: DamageState,
    pub bars_broken: f32,
    pub frame_gone: Option<f32>,
    pub roof_sheets_gone: Option<f32>,
    pub roof_gone: Option<f32>,
    pub outer_walls_gone: Option<f32>,
    pub walls_gone: Option<f32>,
    pub hits: u32,
    pub id: Option<String>,
    pub dod: Option<u8>,
    pub moved: f64,
    pub fell_toward: Option<f64>,
    pub name: Option<String>,
    pub lat: Option<f64>,
    pub lon: Option<f64>,
    /// What a map's feature was taken for.
    #[serde(rename = "use")]
    pub purpose: Option<FeatureKind>,
    pub assessed: bool,
    #[serde(skip)]
    pub credit: Option<Arc<str>>,
}

impl Row {
    pub fn new(building: &BuildingDamage) -> Self {
        let (place, feature) = (building.place.map(geojson::tidy), building.feature.as_deref());
        Self {
            first_bar: building.bars.start,
            kind: building.kind,
            x: building.position[0],
            z: building.position[1],
            peak_gust: building.peak_gust,
            state: building.state,
            bars_broken: building.bars_broken,
            frame_gone: building.frame_gone,
            roof_sheets_gone: building.roof_sheets_gone,
            roof_gone: building.roof_gone,
            outer_walls_gone: building.outer_walls_gone,
            walls_gone: building.walls_gone,
            hits: building.hits,
            id: building.id.clone(),
            dod: building.degree,
            moved: building.moved,
            fell_toward: building.fell_toward,
            name: building.name.clone(),
            lat: place.map(|place| place.lat),
            lon: place.map(|place| place.lon),
            purpose: feature.map(|feature| feature.kind),
            assessed: building.kind != BuildingKind::Fixed,
            credit: feature.and_then(|feature| feature.credit.clone()),
        }
    }
}

/// All of a world's buildings.
pub struct Buildings {
    /// Those that are not here are intact.
    pub listed: Vec<BuildingDamage>,
    pub count: u64,
}

/// Their part of `run --json`.
#[derive(Serialize)]
pub struct Report {
    building_count: u64,
    building_states: BTreeMap<DamageState, u64>,
    buildings: Vec<Row>,
}

impl Buildings {
    /// How many are in each state that any is in.
    pub fn states(&self) -> BTreeMap<DamageState, u64> {
        let mut states = BTreeMap::from([(DamageState::Intact, self.count - self.listed.len() as u64)]);
        self.listed.iter().for_each(|building| *states.entry(building.state).or_default() += 1);
        states.retain(|_, count| *count > 0);
        states
    }

    /// Whether they are things that have states of their own. A table or the town is better described by its bars.
    pub fn are_named(&self) -> bool {
        let has_parts = |building: &BuildingDamage| building.walls_gone.or(building.roof_gone).is_some();
        self.listed.iter().any(|building| building.peak_gust.is_some() || has_parts(building))
    }

    pub fn strongest_gust(&self) -> Option<f64> {
        self.listed.iter().filter_map(|building| building.peak_gust).reduce(f32::max).map(f64::from)
    }

    pub fn report(&self) -> Report {
        let mut worst = self.worst(MOST_IN_JSON);
        worst.sort_by_key(|building| building.bars.start);
        let buildings = worst.into_iter().map(Row::new).collect();
        Report { building_count: self.count, building_states: self.states(), buildings }
    }

    /// The lines of the summary: how many are in each state, and the worst of them one by one.
    pub fn figures(&self) -> Vec<(&'static str, String)> {
        if !self.are_named() {
            return Vec::new();
        }
        let in_state = |(state, count)| format!("{} {}", words::count(count), words::phrase(state).to_lowercase());
        let mut lines = Vec::new();
        if self.listed.iter().any(|building| !is_a_building(building) || building.kind == BuildingKind::MobileHome) {
            lines.extend(self.by_kind());
        } else if self.count > 1 {
            lines.push(self.states().into_iter().map(in_state).collect::<Vec<_>>().join(", "));
        }
        let struck = self.listed.iter().filter(|building| building.hits > 0).count() as u64;
        if struck > 0 {
            let hits = words::counted(self.listed.iter().map(|building| u64::from(building.hits)).sum(), "hit");
            lines.push(format!("{} struck by debris or bodies, with {hits} in all", words::count(struck)));
        }
        lines.extend(self.worst(MOST_IN_SUMMARY).into_iter().map(in_words));
        if self.listed.len() > MOST_IN_SUMMARY {
            lines.push(format!(
                "and {} more; --buildings FILE lists them all",
                words::count(self.count - MOST_IN_SUMMARY as u64)
            ));
        }
        let labels = std::iter::once("Buildings").chain(std::iter::repeat(""));
        let gust = self
            .strongest_gust()
            .map(|gust| ("Strongest gust", format!("{}, {}", words::gust(gust), rating::label(gust))));
        gust.into_iter().chain(labels.zip(lines)).collect()
    }

    /// A line for each kind, with how many reached each degree of damage.
    fn by_kind(&self) -> impl Iterator<Item = String> {
        let mut kinds = BTreeMap::<_, BTreeMap<_, u64>>::new();
        for it in &self.listed {
            *kinds.entry((it.kind, purpose(it))).or_default().entry((it.degree, outcome(it))).or_default() += 1;
        }
        kinds.into_iter().map(|((kind, purpose), outcomes)| {
            let kind = purpose.map_or_else(|| kind.to_string(), |it| it.to_string()).replace('-', " ");
            let each = Vec::from_iter(
                outcomes.iter().map(|((_, outcome), &count)| format!("{} {outcome}", words::count(count))),
            );
            format!("{}: {}", words::counted(outcomes.values().sum(), &kind), each.join(", "))
        })
    }

    fn worst(&self, most: usize) -> Vec<&BuildingDamage> {
        let rank = |building: &BuildingDamage| {
            let is_outbuilding = matches!(purpose(building), Some(FeatureKind::Shed | FeatureKind::Garage));
            let is_lived_in = !is_outbuilding && building.state != DamageState::Intact;
            (is_a_building(building), is_lived_in, building.state, building.bars_broken, building.peak_gust)
        };
        let mut all: Vec<_> = self.listed.iter().collect();
        all.sort_by(|a, b| rank(b).partial_cmp(&rank(a)).unwrap_or(Ordering::Equal));
        all.truncate(most);
        all
    }
}

/// As against a tree, a pole, a fence or a car.
pub fn is_a_building(building: &BuildingDamage) -> bool {
    !matches!(
        building.kind,
        BuildingKind::Tree
            | BuildingKind::Pole
            | BuildingKind::Fence
            | BuildingKind::Car
            | BuildingKind::Prop
            | BuildingKind::Fixed
    )
}

/// What a map's building was taken for.
fn purpose(building: &BuildingDamage) -> Option<FeatureKind> {
    let is_walled = building.walls_gone.is_some() || building.kind == BuildingKind::Fixed;
    building.feature.as_ref().filter(|_| is_walled).map(|it| it.kind)
}

fn outcome(building: &BuildingDamage) -> String {
    match (building.degree, building.state) {
        _ if building.kind == BuildingKind::Fixed => "not assessed".into(),
        (_, DamageState::Intact) => "untouched".into(),
        (None, DamageState::Collapsed) => "overturned".into(),
        (None, _) => "moved".into(),
        _ if matches!(building.kind, BuildingKind::Fence | BuildingKind::Structure | BuildingKind::Pieces) => {
            "damaged".into()
        }
        (Some(degree), _) => format!("at degree {degree}"),
    }
}

fn in_words(building: &BuildingDamage) -> String {
    let [x, z] = building.position.map(|metres| metres.round() + 0.0);
    let gust = building.peak_gust.map(|gust| format!(", gust {}", words::gust(gust.into()))).unwrap_or_default();
    let state = words::phrase(building.state).to_lowercase();
    let broken = format!("{state}, {:.0}% of bars broken", 100.0 * building.bars_broken);
    let damage = match building.degree {
        _ if !is_a_building(building) => outcome(building),
        Some(degree @ 1..) if building.walls_gone.is_some() => format!("{broken}, degree {degree}"),
        _ => broken,
    };
    let kind = purpose(building).map_or_else(|| building.kind.to_string(), |it| it.to_string());
    format!("{kind} at ({x}, {z}){gust}: {damage}")
}
