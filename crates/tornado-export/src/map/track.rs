//! The way that each tornado went, and the ground within its reach.

use std::collections::VecDeque;

use vello_cpu::kurbo::{BezPath, Circle, Point, Rect, Shape, Vec2};

use super::view::{View, plan};
use crate::canvas::{Canvas, Colour, TextStyle};
use crate::paper::scale::{multiples, round_up};
use crate::paper::style::{PAPER, SWATH, TRACK};
use crate::trail::Mark;
use crate::words;

/// The least distance between two marks along a track, in pixels.
const MARK_SPACING: f64 = 70.0;
const LABEL: TextStyle = TextStyle::new(18.0, TRACK).on(PAPER.with_alpha(0.9)).aligned(0.5);

pub struct Track {
    /// Never empty.
    marks: Vec<Mark>,
}

impl Track {
    pub fn new(trail: &VecDeque<Mark>) -> Self {
        Self { marks: trail.iter().copied().collect() }
    }

    pub fn bounds(&self) -> Rect {
        let start = Rect::from_origin_size(plan(self.marks[0].at), (0.0, 0.0));
        self.marks.iter().fold(start, |bounds, mark| bounds.union_pt(plan(mark.at)))
    }

    pub fn reach(&self) -> f64 {
        self.marks.iter().map(|mark| mark.reach).fold(0.0, f64::max)
    }

    pub fn draw_swath(&self, canvas: &mut Canvas, view: &View) {
        for stretch in self.marks.chunk_by(|a, b| a.reach == b.reach) {
            let radius = (stretch[0].reach * view.scale).min(2.0 * view.page.size().max_side());
            canvas.fill(Circle::new(view.point(plan(stretch[0].at)), radius), SWATH);
            canvas.stroke(line(stretch, view, radius / 20.0), 2.0 * radius, SWATH);
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, view: &View) {
        let (line, last) = (line(&self.marks, view, 2.0), self.marks.len() - 1);
        // A track that goes round and round would hide what is under it.
        let width = (12.0 * view.page.width() / line.perimeter(1.0)).clamp(1.0, 4.0);
        canvas.stroke(&line, 1.9 * width, PAPER.with_alpha(0.85));
        canvas.stroke(&line, width, TRACK);

        let [start, end] = [0, last].map(|mark| view.point(plan(self.marks[mark].at)));
        self.draw_times(canvas, view, vec![start, end]);
        if start.distance(end) > 12.0 {
            draw_start(canvas, start);
            canvas.text(&words::seconds(self.marks[0].seconds), start + self.beyond(0, 1), LABEL);
        }
        draw_end(canvas, end);
        canvas.text(&words::seconds(self.marks[last].seconds), end + self.beyond(last, last.saturating_sub(1)), LABEL);
    }

    /// Arrows at round times, wherever there is room for one.
    fn draw_times(&self, canvas: &mut Canvas, view: &View, mut taken: Vec<Point>) {
        let [start, end] = [0, self.marks.len() - 1].map(|mark| self.marks[mark].seconds);
        for time in multiples(round_up(((end - start) / 12.0).max(1.0)), start, end) {
            let reached = self.marks.partition_point(|mark| mark.seconds < time - 1e-6);
            let Some([here, next]) = self.marks.get(reached..reached + 2) else { continue };
            let (at, heading) = (view.point(plan(here.at)), (plan(next.at) - plan(here.at)).normalize());
            if heading.is_finite() && taken.iter().all(|other| other.distance(at) > MARK_SPACING) {
                draw_arrow(canvas, at, heading, TRACK);
                canvas.text(&words::seconds(here.seconds), at + heading.turn_90() * 30.0, LABEL);
                taken.push(at);
            }
        }
    }

    /// From an end of the track to its label, which lies where the track does not.
    fn beyond(&self, end: usize, inner: usize) -> Vec2 {
        let outward = (plan(self.marks[end].at) - plan(self.marks[inner].at)).normalize();
        if outward.is_finite() { Vec2::new(44.0 * outward.x, 28.0 * outward.y) } else { Vec2::new(0.0, 28.0) }
    }
}

/// Marks on the page, without those that are closer than `spacing` pixels to the one before.
fn line(marks: &[Mark], view: &View, spacing: f64) -> BezPath {
    let mut last = view.point(plan(marks[0].at));
    let mut line = BezPath::new();
    line.move_to(last);
    for (index, mark) in marks.iter().enumerate() {
        let at = view.point(plan(mark.at));
        if at.distance(last) > spacing || index + 1 == marks.len() {
            line.line_to(at);
            last = at;
        }
    }
    line
}

pub fn draw_arrow(canvas: &mut Canvas, at: Point, heading: Vec2, colour: Colour) {
    let mut head = BezPath::new();
    head.move_to(at + heading * 11.0);
    head.line_to(at - heading * 8.0 + heading.turn_90() * 8.0);
    head.line_to(at - heading * 8.0 - heading.turn_90() * 8.0);
    head.close_path();
    canvas.stroke(&head, 3.0, PAPER);
    canvas.fill(&head, colour);
}

fn draw_start(canvas: &mut Canvas, at: Point) {
    for (radius, colour) in [(10.0, PAPER), (8.0, TRACK), (4.5, PAPER)] {
        canvas.fill(Circle::new(at, radius), colour);
    }
}

pub fn draw_end(canvas: &mut Canvas, at: Point) {
    for (radius, colour) in [(15.0, PAPER), (13.0, TRACK), (9.5, PAPER), (6.5, TRACK)] {
        canvas.fill(Circle::new(at, radius), colour);
    }
}
