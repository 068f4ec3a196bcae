//! Guessing what an object is: by its names, and else by its shape.

use super::{objects::is_flat, soup::TriangleSoup};
use crate::scene::ModelRole::{self, Fence, Fixed, House, Prop, Tree};
use glam::{DAffine3, Vec3Swizzles};

const CONIFERS: &str = "pine fir spruce conifer cedar cypress larch";
/// For each role: words for a whole thing, and for a part of one.
const WORDS: [(ModelRole, &[&str], &str); 5] = [
    (
        House,
        &[
            "house home building cottage cabin bungalow villa hut shed barn garage shop store church school farmhouse haus maison casa",
        ],
        "roof wall walls window windows door doors chimney porch siding gutter shingles dormer floor",
    ),
    (
        Tree,
        &["tree oak birch maple elm beech willow palm poplar bush shrub baum arbre", CONIFERS],
        "trunk bark leaf leaves branch branches foliage crown needles",
    ),
    (Fence, &["fence railing hedge palisade zaun"], "picket pickets"),
    (
        Prop,
        &[
            "car truck pickup van bus sedan suv vehicle trailer tractor boat bike bicycle bin barrel crate bench chair table mailbox prop",
        ],
        "wheel wheels tyre tire chassis bumper",
    ),
    (Fixed, &["terrain landscape road sidewalk pavement kerb curb rock boulder bridge lamppost"], ""),
];

#[derive(Clone)]
pub(super) struct Hint {
    pub role: ModelRole,
    /// The name that says so, if that is of a whole thing.
    pub whole: Option<String>,
}

/// In small letters: `OakTree_02` has `oak` and `tree`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, letter) in [' '].into_iter().chain(name.chars()).zip(name.chars()) {
        spaced.extend((before.is_lowercase() && letter.is_uppercase()).then_some(' '));
        spaced.extend(letter.to_lowercase());
    }
    spaced.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|own| own == word)
}

/// The last word counts: a `tree_house` is a house.
fn role_in(name: &str, is_whole: bool) -> Option<ModelRole> {
    words(name).iter().rev().find_map(|word| {
        let mut known = WORDS.iter();
        known
            .find(
                |(_, wholes, parts)| {
                    if is_whole { wholes.iter().any(|list| has(list, word)) } else { has(parts, word) }
                },
            )
            .map(|it| it.0)
    })
}

/// Words for whole things come first, and those of the object before those of its materials.
pub(super) fn by_name(names: &[String], materials: &[&str]) -> Option<Hint> {
    let whole = names.iter().find_map(|name| Some((name, role_in(name, true)?)));
    let whole = whole.map(|(name, role)| Hint { role, whole: role_in(name, false).is_none().then(|| name.clone()) });
    whole.or_else(|| {
        let own = names.iter().find_map(|name| role_in(name, false));
        // A tower's material may well be called `wall`, and a car's `window`.
        let of_material = || {
            materials.iter().find_map(|name| role_in(name, true).or(role_in(name, false).filter(|&role| role != House)))
        };
        Some(Hint { role: own.or_else(of_material)?, whole: None })
    })
}

pub(super) fn is_conifer(names: &[String]) -> bool {
    names.iter().flat_map(|name| words(name)).any(|word| has(CONIFERS, &word))
}

/// `cut_out` is the share of its surface that is cut out by a texture, as leaves are.
pub(super) fn by_shape(figure: &TriangleSoup, cut_out: f64) -> ModelRole {
    let figure = figure.moved(DAffine3::from_rotation_y(-figure.yaw().to_radians()));
    let (bounds, samples) = (figure.bounds(), figure.samples(0.0, 10_000));
    let (short, long, height) = (bounds.size().xz().min_element(), bounds.size().xz().max_element(), bounds.size().y);
    let band = |low: f64, high: f64| {
        samples.all.iter().filter(move |it| (low..high).contains(&((it.at.y - bounds.low.y) / height)))
    };
    let waist = crate::support::bounds::Bounds::around(band(0.03, 0.1).map(|it| it.at)).size().xz().max_element();
    let is_roofed = band(0.3, 1.01).filter(|it| it.normal.y.abs() > 0.35).count() as f64 * samples.spacing.powi(2)
        > 0.3 * short * long;
    let is_upright = band(0.0, 1.01).filter(|it| it.normal.y.abs() < 0.2).count() > samples.all.len() / 5;
    match () {
        _ if is_flat(bounds) || bounds.low.y > 0.5 => Fixed,
        _ if (0.4..3.0).contains(&height)
            && long > 2.0 * height
            && (short < 0.6 || short > 4.0 && !is_roofed && is_upright) =>
        {
            Fence
        }
        _ if height > 1.5 && short > 0.2 * height && (cut_out > 0.3 || waist < 0.3 * short) => Tree,
        _ if (2.2..16.0).contains(&height) && short > 2.7 && short * long < 5000.0 && is_roofed && is_upright => House,
        _ if long < 14.0 && height < 4.5 && height < 5.0 * long => Prop,
        _ => Fixed,
    }
}
