//! The bars on the map: squares for the damage where they stood, and lines for where they are now.
//!
//! Bars are gathered into grids of fixed size, so memory does not grow with their number.

use tornado_sim::{Bar, Role, World};
use vello_cpu::kurbo::{Point, Rect};

use super::view::{View, plan, plan_of_box};
use crate::canvas::{Canvas, Colour};
use crate::damage::{self, Log};
use crate::paper::style::{BUILT_UP, DAMAGE, DEBRIS, STANDING};

/// With more bars than this in view, those that never moved are drawn as built-up areas.
const MAX_DRAWN: usize = 5_000_000;
/// A bar that has gone further than this from where it stood is debris, in metres.
const DEBRIS_DISTANCE: f64 = 2.0;

pub struct Bars {
    view: View,
    pub squares: Squares,
    standing: Ink,
    debris: Ink,
    built_up: Vec<Rect>,
}

impl Bars {
    /// A town has outlines, so only its debris is gathered.
    pub fn gather(world: &World, log: &Log, view: View, is_town: bool) -> Self {
        let is_seen = |bounds| plan_of_box(bounds).overlaps(view.ground);
        let seen: Vec<_> = (world.chunks().enumerate())
            .filter(|&(index, chunk)| is_seen(chunk.bounds()) || log.places.get(index).is_none_or(|&at| is_seen(at)))
            .collect();
        let is_crowded = seen.iter().map(|(_, chunk)| chunk.len()).sum::<usize>() > MAX_DRAWN;
        let (standing, debris) = (Ink::new(view), Ink::new(view));
        let mut bars = Self { view, squares: Squares::new(view), standing, debris, built_up: Vec::new() };
        for (index, chunk) in seen {
            if is_town {
                log.has_changed(index, chunk)
                    .then(|| chunk.bars())
                    .into_iter()
                    .flatten()
                    .filter(damage::is_torn)
                    .for_each(|bar| bars.add(&bar));
            } else if is_crowded && !log.has_changed(index, chunk) {
                bars.built_up.push(plan_of_box(chunk.bounds()));
            } else {
                chunk
                    .bars()
                    .filter(|bar| !matches!(bar.role, Role::Brace | Role::Fitting))
                    .for_each(|bar| bars.add(&bar));
            }
        }
        bars
    }

    pub fn has_built_up(&self) -> bool {
        !self.built_up.is_empty()
    }

    pub fn draw_built_up(&self, canvas: &mut Canvas) {
        draw_built_up(canvas, &self.view, self.built_up.iter().copied());
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        self.debris.draw(canvas, DEBRIS, 0.6);
        self.standing.draw(canvas, STANDING, 0.9);
    }

    fn add(&mut self, bar: &Bar) {
        let is_torn = damage::is_torn(bar);
        self.squares.add(plan(bar.start[0]).midpoint(plan(bar.start[1])), is_torn);
        let ink = if is_torn || damage::carried(bar) > DEBRIS_DISTANCE { &mut self.debris } else { &mut self.standing };
        ink.add_line(bar.ends.map(plan));
    }
}

pub fn draw_built_up(canvas: &mut Canvas, view: &View, areas: impl Iterator<Item = Rect>) {
    areas.for_each(|area| canvas.fill(view.rect(area).inflate(0.5, 0.5).expand(), BUILT_UP));
}

/// For each square of ground, how many bars stood there and how many of them were torn off.
pub struct Squares {
    /// In metres.
    pub edge: f64,
    origin: Point,
    across: usize,
    counts: Vec<[u32; 2]>,
}

impl Squares {
    fn new(view: View) -> Self {
        let edge = view.round_length(16.0);
        let origin = ((view.ground.origin().to_vec2() / edge).floor() * edge).to_point();
        let across = (view.ground.size().max_side() / edge) as usize + 2;
        Self { edge, origin, across, counts: vec![[0; 2]; across * across] }
    }

    fn add(&mut self, at: Point, is_torn: bool) {
        let (place, range) = ((at - self.origin) / self.edge, 0.0..self.across as f64);
        if range.contains(&place.x) && range.contains(&place.y) {
            let [all, torn] = &mut self.counts[place.y as usize * self.across + place.x as usize];
            *all += 1;
            *torn += u32::from(is_torn);
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, view: &View) {
        let filled = || self.counts.iter().map(|&[all, _]| f64::from(all)).filter(|&all| all > 0.0);
        let usual = filled().sum::<f64>() / filled().count() as f64;
        for (index, &[all, torn]) in self.counts.iter().enumerate().filter(|(_, [_, torn])| *torn > 0) {
            let corner =
                self.origin + ((index % self.across) as f64 * self.edge, (index / self.across) as f64 * self.edge);
            let square = view.rect(Rect::from_origin_size(corner, (self.edge, self.edge)));
            // One torn stick should not weigh as much as a tower.
            let size = (f64::from(all) / usual).sqrt().clamp(0.3, 1.0);
            let square = Rect::from_center_size(square.center(), square.size() * size).round();
            let class = (torn as usize * DAMAGE.len()).div_ceil(all as usize) - 1;
            canvas.fill(square, DAMAGE[class]);
        }
    }
}

/// How much length of line lies on each pixel.
struct Ink {
    view: View,
    amounts: Vec<f32>,
}

impl Ink {
    fn new(view: View) -> Self {
        Self { view, amounts: vec![0.0; view.page.area() as usize] }
    }

    fn add_line(&mut self, ends: [Point; 2]) {
        /// Bounds the work on a bar that is far longer than the view.
        const MAX_DABS: f64 = 4000.0;
        let [a, b] = ends.map(|end| self.view.point(end) - self.view.page.origin().to_vec2());
        // A bar seen end on, or from far away, is still a dot.
        let length = a.distance(b).max(0.5);
        let dabs = length.ceil().min(MAX_DABS);
        for dab in 0..dabs as u32 {
            self.dab(a.lerp(b, (f64::from(dab) + 0.5) / dabs), (length / dabs).min(1.0));
        }
    }

    /// Shares ink between the four pixels nearest to a place.
    fn dab(&mut self, at: Point, amount: f64) {
        let (x, y, size) = (at.x - 0.5, at.y - 0.5, self.view.page.size());
        if !((0.0..size.width - 1.0).contains(&x) && (0.0..size.height - 1.0).contains(&y)) {
            return;
        }
        let (column, row, width) = (x as usize, y as usize, size.width as usize);
        let (right, down) = (x - column as f64, y - row as f64);
        for (row, amount) in [(row, amount * (1.0 - down)), (row + 1, amount * down)] {
            self.amounts[row * width + column] += (amount * (1.0 - right)) as f32;
            self.amounts[row * width + column + 1] += (amount * right) as f32;
        }
    }

    /// Many lines on one pixel darken it up to `most`, so that what is beneath still shows.
    fn draw(&self, canvas: &mut Canvas, colour: Colour, most: f32) {
        canvas.blend_mask(self.view.page, colour, self.amounts.iter().map(|amount| most * amount / (amount + 1.0)));
    }
}
