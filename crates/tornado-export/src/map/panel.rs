//! The column beside the map: title, figures, legend, the breaks over time, and where in the scene the map lies.

use tornado_sim::{BuildingKind, TICK_SECONDS, World};
use vello_cpu::kurbo::{Circle, Line, Point, Rect, Vec2};

use super::bars::{self, Bars};
use super::buildings::{draw_disc, draw_gust, draw_struck};
use super::view::{View, plan_of_box};
use super::{bodies, town, track};
use crate::buildings::{Buildings, is_a_building};
use crate::canvas::{Canvas, Colour};
use crate::damage::{Log, Timeline};
use crate::paper::style::*;
use crate::swath::Band;
use crate::words;

const LINE: f64 = 30.0;
/// The width of a sample in the legend.
const SAMPLE: f64 = 44.0;

/// Lays out its parts from the top down.
pub struct Panel<'a> {
    canvas: &'a mut Canvas,
    top: f64,
}

impl<'a> Panel<'a> {
    pub fn new(canvas: &'a mut Canvas) -> Self {
        Self { canvas, top: PANEL.y0 }
    }

    pub fn title(&mut self, name: &str, subtitle: &str) {
        let mut style = TITLE;
        style.size *= (PANEL.width() / TITLE.width(name)).clamp(0.5, 1.0) as f32;
        let row = self.take(46.0);
        self.canvas.within(row, |canvas| canvas.text(name, left(row), style));
        let row = self.take(LINE);
        self.canvas.text(subtitle, left(row), NOTE);
    }

    pub fn figures(&mut self, figures: &[(&str, String)]) {
        self.rule();
        for (label, figure) in figures {
            let mut row = self.take(LINE);
            self.canvas.text(label, left(row), NOTE);
            if NOTE.width(label) + BODY.width(figure) + 12.0 > PANEL.width() {
                row = self.take(22.0);
            }
            self.canvas.text(figure, (row.x1, row.center().y), BODY.aligned(1.0));
        }
    }

    pub fn state_legend(&mut self, buildings: &Buildings) {
        self.heading("Buildings");
        let listed = Vec::from_iter(buildings.listed.iter().filter(|it| is_a_building(it)).cloned());
        let with_discs = Buildings { count: buildings.count - (buildings.listed.len() - listed.len()) as u64, listed };
        for (state, count) in with_discs.states() {
            let row = self.key(&words::phrase(state), |canvas, at| draw_disc(canvas, Circle::new(at, 11.0), state));
            self.canvas.text(&words::count(count), (row.x1, row.center().y), BODY.aligned(1.0));
        }
        if with_discs.listed.iter().any(|building| building.hits > 0 && building.feature.is_none()) {
            self.key("Struck by debris", |canvas, at| draw_struck(canvas, Circle::new(at, 11.0)));
        }
    }

    pub fn gust_legend(&mut self, strongest: f64) {
        self.key("Peak gust at a building, in m/s", |canvas, at| draw_gust(canvas, at, strongest as f32));
    }

    pub fn square_legend(&mut self, bars: &Bars) {
        self.heading("Bars torn off, where they stood");
        let scale = self.take(22.0);
        let labels = self.take(LINE);
        let x = |class: usize| scale.x0 + scale.width() * class as f64 / DAMAGE.len() as f64;
        for (class, colour) in DAMAGE.into_iter().enumerate() {
            self.canvas.fill(Rect::new(x(class), scale.y0, x(class + 1), scale.y1), colour);
        }
        for class in 0..=DAMAGE.len() {
            let align = if class == 0 {
                0.0
            } else if class == DAMAGE.len() {
                1.0
            } else {
                0.5
            };
            self.canvas.text(
                &format!("{}%", 100 * class / DAMAGE.len()),
                (x(class), labels.center().y),
                NOTE.aligned(align),
            );
        }
        let row = self.take(22.0);
        self.canvas.text(
            &format!("by squares of {}; small ones had few bars", words::metres(bars.squares.edge)),
            left(row),
            NOTE,
        );
        self.take(14.0);
    }

    pub fn bar_legend(&mut self, bars: &Bars) {
        self.key("Bars still in place", |canvas, at| draw_sticks(canvas, at, STANDING, &FRAME));
        self.key("Debris, where it is now", |canvas, at| draw_sticks(canvas, at, DEBRIS, &HEAP));
        if bars.has_built_up() {
            self.key("Built up, and untouched", |canvas, at| canvas.fill(swatch(at), BUILT_UP));
        }
    }

    pub fn body_legend(&mut self, world: &World) {
        if let Some(body) = world.bodies().next() {
            self.key("Bodies, in their own colours", |canvas, at| {
                bodies::draw_body(canvas, Circle::new(at, 5.0), bodies::colour(&body))
            });
        }
        if world.pads().next().is_some() {
            self.key("Pad", |canvas, at| bodies::draw_pad(canvas, Rect::from_center_size(at, (20.0, 20.0))));
        }
        if !world.scene().walls.is_empty() {
            self.key("Wall", |canvas, at| canvas.fill(swatch(at).inflate(0.0, -7.0), STANDING));
        }
    }

    pub fn track_legend(&mut self) {
        self.key("Track", |canvas, at| {
            canvas.stroke(Line::new(at - (20.0, 0.0), at + (20.0, 0.0)), 4.0, TRACK);
            track::draw_arrow(canvas, at, Vec2::new(1.0, 0.0), TRACK);
        });
        self.key("Where it is, or ended", track::draw_end);
    }

    pub fn reach_legend(&mut self) {
        self.key("Within the wind's reach", |canvas, at| canvas.fill(swatch(at), SWATH));
    }

    pub fn town_legend(&mut self, buildings: &Buildings, bands: &[Band]) {
        let fixed = buildings.listed.iter().filter(|it| it.kind == BuildingKind::Fixed).count() as u64;
        if fixed > 0 {
            let row = self.key("Not assessed", |canvas, at| canvas.fill(Circle::new(at, 11.0), town::NOT_ASSESSED));
            self.canvas.text(&words::count(fixed), (row.x1, row.center().y), BODY.aligned(1.0));
        }
        self.key("Debris, where it is now", |canvas, at| draw_sticks(canvas, at, DEBRIS, &HEAP));
        if !bands.is_empty() {
            self.heading("Peak gust");
            let row = self.take(LINE);
            for (rating, colour) in town::RATINGS.into_iter().enumerate() {
                let [left, right] = [rating, rating + 1].map(|it| row.x0 + row.width() * it as f64 / 6.0);
                self.canvas.fill(Rect::new(left, row.y0, right, row.y1), colour);
                self.canvas.text(&format!("EF{rating}"), (left.midpoint(right), row.center().y), BODY.aligned(0.5));
            }
            self.take(8.0);
        }
    }

    pub fn caution(&mut self) {
        self.rule();
        for line in ["A simulation. It predicts nothing", "about any real building."] {
            let row = self.take(22.0);
            self.canvas.text(line, left(row), NOTE);
        }
    }

    pub fn timeline(&mut self, timeline: &Timeline) {
        let peak = timeline.peak_rate();
        if peak == 0.0 {
            return;
        }
        let heading = self.heading("Breaks a second");
        self.canvas.text(&format!("up to {}", words::rough(peak)), (heading.x1, heading.center().y), NOTE.aligned(1.0));
        let chart = self.take(80.0);
        let width = chart.width() / timeline.bins.len() as f64;
        for (bin, rate) in timeline.rates().enumerate() {
            let x = chart.x0 + bin as f64 * width;
            self.canvas
                .fill(Rect::new(x, chart.y1 - chart.height() * rate / peak, x + width - 1.0, chart.y1), DAMAGE[3]);
        }
        self.canvas.fill(Rect::new(chart.x0, chart.y1, chart.x1, chart.y1 + 1.0), MUTED);
        let y = self.take(LINE).center().y;
        for (tick, x, align) in [(timeline.ticks.start, chart.x0, 0.0), (timeline.ticks.end, chart.x1, 1.0)] {
            self.canvas.text(&words::seconds(tick as f64 * TICK_SECONDS), (x, y), NOTE.aligned(align));
        }
    }

    /// The whole scene in the room that is left, with a frame around the part that the map shows.
    pub fn overview(&mut self, built: Rect, shown: Rect, log: &Log) {
        if PANEL.y1 - self.top < 5.0 * LINE {
            return;
        }
        let heading = self.heading("The whole scene");
        let across = format!("{} across", words::metres(built.size().max_side()));
        self.canvas.text(&across, (heading.x1, heading.center().y), NOTE.aligned(1.0));
        let page = self.take(PANEL.y1 - self.top);
        let view = View::fitting(built.union(shown), page);
        self.canvas.fill(page, GROUND);
        bars::draw_built_up(self.canvas, &view, log.places.iter().copied().map(plan_of_box));
        self.canvas.stroke(view.rect(shown).inflate(2.0, 2.0), 2.0, TRACK);
    }

    fn key(&mut self, meaning: &str, sample: impl FnOnce(&mut Canvas, Point)) -> Rect {
        let row = self.take(LINE + 2.0);
        let at = left(row);
        sample(self.canvas, at + (SAMPLE / 2.0, 0.0));
        self.canvas.text(meaning, at + (SAMPLE + 14.0, 0.0), BODY);
        row
    }

    fn heading(&mut self, text: &str) -> Rect {
        self.rule();
        let row = self.take(LINE);
        self.canvas.text(text, left(row), HEADING);
        self.take(8.0);
        row
    }

    pub fn rule(&mut self) {
        let y = self.take(24.0).center().y;
        self.canvas.fill(Rect::new(PANEL.x0, y, PANEL.x1, y + 1.0), RULE);
    }

    fn take(&mut self, height: f64) -> Rect {
        self.top += height;
        Rect::new(PANEL.x0, self.top - height, PANEL.x1, self.top)
    }
}

type Sticks = [[(f64, f64); 2]; 3];
const FRAME: Sticks = [[(-11.0, -9.0), (11.0, -9.0)], [(11.0, -9.0), (0.0, 10.0)], [(0.0, 10.0), (-11.0, -9.0)]];
const HEAP: Sticks = [[(-18.0, 6.0), (2.0, -8.0)], [(-8.0, -7.0), (10.0, 8.0)], [(4.0, -1.0), (19.0, -6.0)]];

fn draw_sticks(canvas: &mut Canvas, at: Point, colour: Colour, sticks: &Sticks) {
    sticks.iter().for_each(|&[a, b]| canvas.stroke(Line::new(at + a, at + b), 1.5, colour));
}

fn swatch(at: Point) -> Rect {
    Rect::from_center_size(at, (SAMPLE, 22.0))
}

fn left(row: Rect) -> Point {
    Point::new(row.x0, row.center().y)
}
