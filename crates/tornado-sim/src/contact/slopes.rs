//! [`resolve_move`](super::response::resolve_move) for a row of points, to the bit. It takes those that stay within one
//! facet and clear of walls, as nearly all do.

use super::{Land, Relief, relief::Heights, response::ON_FACE};
use crate::lanes::{Doubles, Line, ROW};

/// A place is surely in a facet if it is this share of a cell inside.
const INSIDE: f64 = 1e-4;
/// For each metre from zero, and one more: a gap whose sign no rounding can have changed.
const ROUNDING: f64 = 1e-13;

type Places = [Doubles; 3];

/// Moves the points in `lanes`, which go `from` `to`. Returns those that it has left to the plain formula.
#[inline(always)]
pub(crate) fn resolve_row(
    land: &Land,
    origins: [Doubles; 2],
    lanes: u16,
    [from, to]: [&mut [Line; 3]; 2],
    friction: f32,
) -> u16 {
    let (zero, first, last) = (Doubles::splat(0.0), in_world(from, origins), in_world(to, origins));
    let under = match &land.relief {
        Some(relief) => relief.under_row(&[last[0].0, last[2].0]),
        None => Heights::default(),
    };
    let (buried, travel) = (lanes & last[1].less(Doubles(under.heights)), apart(&first, &last));
    if buried == 0 {
        return lanes & land.blocks.map.near_row(&last, travel);
    }
    let face = SlopeFace::new(land.relief.as_ref(), &under, &last);
    let [start, now, before] = face.bounce(&first, &last, friction.into());
    let reach = travel.at_least(apart(&start, &last)).at_least(apart(&now, &last));
    let (gap, doubt) = (face.gap(&first), (first[0].abs() + first[1].abs() + first[2].abs() + 1.0) * ROUNDING);
    let mut is_sure = (!gap.less(zero) | gap.less(zero - doubt)) & doubt.less(zero + ON_FACE / 10.0);
    if let Some(relief) = &land.relief {
        let depth = inside(relief, &under, &first, &last).at_most(inside(relief, &under, &last, &last));
        let depth = depth.at_most(inside(relief, &under, &start, &last)).at_most(inside(relief, &under, &now, &last));
        is_sure &= (zero + INSIDE).less(depth);
    }
    let pending = lanes & land.blocks.map.near_row(&last, reach) | buried & !is_sure;
    let moved = buried & !pending & face.gap(&last).less(zero - ON_FACE);
    put(&now, origins, moved, to);
    put(&before, origins, moved, from);
    pending
}

#[inline(always)]
fn in_world([x, y, z]: &[Line; 3], origins: [Doubles; 2]) -> Places {
    [origins[0] + Doubles::widen(&x.0), Doubles::widen(&y.0), origins[1] + Doubles::widen(&z.0)]
}

#[inline(always)]
fn put(&[x, y, z]: &Places, origins: [Doubles; 2], lanes: u16, lines: &mut [Line; 3]) {
    for (line, new) in lines.iter_mut().zip([(x - origins[0]).narrow(), y.narrow(), (z - origins[1]).narrow()]) {
        for lane in 0..ROW {
            line.0[lane] = std::hint::select_unpredictable(lanes >> lane & 1 == 1, new.0[lane], line.0[lane]);
        }
    }
}

/// Along the axis where it is furthest.
#[inline(always)]
fn apart(a: &Places, b: &Places) -> Doubles {
    (a[0] - b[0]).abs().at_least((a[1] - b[1]).abs()).at_least((a[2] - b[2]).abs())
}

#[inline(always)]
fn less_scaled(at: &Places, way: &Places, factor: Doubles) -> Places {
    [at[0] - way[0] * factor, at[1] - way[1] * factor, at[2] - way[2] * factor]
}

/// How far `at` is inside the facet that is `under` `other`, as a share of a cell.
#[inline(always)]
fn inside(relief: &Relief, under: &Heights, at: &Places, other: &Places) -> Doubles {
    let ([along, across], scale) = ([Doubles(under.within[0]), Doubles(under.within[1])], relief.spacing().recip());
    let (x, z) = (along + (at[0] - other[0]) * scale.x, across + (at[2] - other[2]) * scale.y);
    let diagonal = (x - z).with(along - across, |own, side| if side > 0.0 { own } else { -own });
    (Doubles::splat(1.0) - x.at_least(z)).at_most(x.at_most(z)).at_most(diagonal)
}

struct SlopeFace {
    normal: Places,
    offset: Doubles,
}

impl SlopeFace {
    #[inline(always)]
    fn new(relief: Option<&Relief>, under: &Heights, at: &Places) -> Self {
        let (zero, one) = (Doubles::splat(0.0), Doubles::splat(1.0));
        let Some(spacing) = relief.map(Relief::spacing) else {
            return Self { normal: [zero, one, zero], offset: zero };
        };
        let (x, z) = (Doubles(under.rises[0]) / -spacing.x, Doubles(under.rises[1]) / -spacing.y);
        let y = one / (x * x + one + z * z).sqrt();
        let normal = [x * y, y, z * y];
        Self { normal, offset: normal[0] * at[0] + y * Doubles(under.heights) + normal[2] * at[2] }
    }

    #[inline(always)]
    fn gap(&self, at: &Places) -> Doubles {
        self.normal[0] * at[0] + self.normal[1] * at[1] + self.normal[2] * at[2] - self.offset
    }

    #[inline(always)]
    fn way_out(&self, friction: f64) -> Places {
        let ([x, cosine, z], zero) = (self.normal, Doubles::splat(0.0));
        let sine = (x * x + z * z).sqrt();
        if zero.less(sine) == 0 {
            return self.normal;
        }
        // On the level it leans by nothing, whatever this is.
        let divisor = sine.with(sine, |sine, _| if sine == 0.0 { 1.0 } else { sine });
        let lean = (sine / cosine).at_most(Doubles::splat(friction)).at_most(cosine / divisor);
        let [along, up, across] = less_scaled(&[zero, zero + 1.0, zero], &self.normal, cosine);
        [x + along / divisor * lean, cosine + up / divisor * lean, z + across / divisor * lean]
    }

    /// Where each starts, is and seems to have been, once it is out.
    #[inline(always)]
    fn bounce(&self, from: &Places, to: &Places, friction: f64) -> [Places; 3] {
        let (push, height) = (self.way_out(friction), self.gap(from));
        let (now, mut slid) = (less_scaled(to, &push, self.gap(to)), less_scaled(from, &push, height));
        for axis in 0..3 {
            slid[axis] = slid[axis] * (1.0 - friction) + now[axis] * friction;
        }
        [less_scaled(from, &push, height.at_most(Doubles::splat(0.0))), now, less_scaled(&slid, &push, height)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Files, Scene, contact::response::resolve_move, lanes::V3, support::random::Random};
    use glam::{DVec2, Vec3, Vec3Swizzles};

    #[test]
    fn a_row_has_the_bits_of_the_plain_formula_and_leaves_few_to_it() {
        let hills = "ground = { size = [60, 40], heights = [[0, 4, 0, 0], [3, 30, 0, 0], [0, 1, 0, 9]] }";
        let wall = "wall = [{ at = [9, 0, 3], size = [8, 2, 1], yaw = 20 }]";
        let (mut random, origin) = (Random::new(5), DVec2::new(3.0, -2.0));
        for tables in [hills, wall, &format!("{hills}\n{wall}")] {
            let land =
                Land::new(&Scene::from_toml(&format!("version = 1\n{tables}")).unwrap(), &Files::default()).unwrap();
            let mut left = 0;
            for case in 0..2000 {
                let mut within = |most: f64| Vec3::from([(); 3].map(|()| random.between(-most, most) as f32));
                let paths: [[Vec3; 2]; ROW] = std::array::from_fn(|_| {
                    let (at, lift) = (within(22.0), within(if case % 2 == 0 { 0.0 } else { 0.2 }).y);
                    let from = at.with_y(land.height(origin + at.xz().as_dvec2()) as f32 + lift);
                    [from, from + within([1e-6, 0.01, 0.3, 2.0][case / 2 % 4])]
                });
                let [mut from, mut to] = <[[Line; 3]; 2]>::default();
                for (lane, path) in paths.iter().enumerate() {
                    V3::from(path[0]).store(&mut from, lane);
                    V3::from(path[1]).store(&mut to, lane);
                }
                let pending = resolve_row(&land, origin.to_array().map(Doubles::splat), !0, [&mut from, &mut to], 0.4);
                left += pending.count_ones();
                for (lane, &[start, end]) in paths.iter().enumerate() {
                    let wanted = if pending >> lane & 1 == 1 {
                        (end, start)
                    } else {
                        resolve_move(&land, origin, start, end, 0.4)
                    };
                    assert_eq!(
                        (V3::load((), &to, lane).into(), V3::load((), &from, lane).into()),
                        wanted,
                        "{start} to {end}"
                    );
                }
            }
            assert!(left < 2000 * 16 / 3, "{left}");
        }
    }
}
