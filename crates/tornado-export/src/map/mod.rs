//! A picture of a run from above: the track, and the damage along it. It needs no graphics driver.

mod bars;
mod bodies;
mod buildings;
mod panel;
mod town;
mod track;
mod view;

use std::io::{self, Write};

use tornado_sim::{Survey, World};
use vello_cpu::kurbo::Rect;

use self::bars::Bars;
use self::panel::Panel;
use self::track::Track;
use self::view::{View, plan};
use crate::buildings::Buildings;
use crate::canvas::Canvas;
use crate::damage::Log;
use crate::paper::scale::multiples;
use crate::paper::style::*;
use crate::swath::Band;
use crate::words;

/// A finished run.
pub struct FinishedRun<'a> {
    pub name: &'a str,
    pub world: &'a World,
    pub survey: &'a Survey,
    pub log: &'a Log,
    pub buildings: &'a Buildings,
    pub figures: &'a [(&'a str, String)],
    pub swath: &'a [Band],
}

/// Writes the map as a PNG.
pub fn draw(run: &FinishedRun, out: impl Write) -> io::Result<()> {
    let (map, mut canvas) = (Map::new(run), Canvas::new(PAGE[0], PAGE[1], PAPER));
    map.draw_plot(&mut canvas);
    map.draw_panel(Panel::new(&mut canvas));
    canvas.write_png(out)
}

/// What is shown of a run, and how.
struct Map<'a> {
    run: &'a FinishedRun<'a>,
    tracks: Vec<Track>,
    /// The ground that was built on.
    built: Option<Rect>,
    has_discs: bool,
    /// Whether it was built from a map.
    is_town: bool,
    view: View,
    bars: Bars,
}

impl<'a> Map<'a> {
    fn new(run: &'a FinishedRun) -> Self {
        let FinishedRun { world, survey, log, buildings, .. } = *run;
        let tracks = log.trails.all().map(Track::new).collect::<Vec<_>>();
        let built = (survey.size != [0.0; 3])
            .then(|| Rect::from_center_size(plan(survey.centre), plan(survey.size).to_vec2().to_size()));
        let has_discs = buildings::have_discs(buildings);
        let mut ground = view::focus(built, tracks.iter().map(|track| (track.bounds(), track.reach())));
        if let Some(built) = built.filter(|_| has_discs) {
            // The empty ground within a vortex's wide reach would leave the houses too small to read.
            ground = ground.intersect(tracks.iter().map(Track::bounds).fold(built, |all, track| all.union(track)));
        }
        let is_town = world.map_features().next().is_some();
        let view = View::fitting(town::extent(buildings).unwrap_or(ground), PLOT);
        Self {
            run,
            tracks,
            built,
            has_discs: has_discs || is_town,
            is_town,
            view,
            bars: Bars::gather(world, log, view, is_town),
        }
    }

    fn draw_plot(&self, canvas: &mut Canvas) {
        let (Self { tracks, view, bars, .. }, FinishedRun { world, buildings, swath, .. }) = (self, self.run);
        canvas.fill(PLOT, GROUND);
        canvas.within(PLOT, |canvas| {
            if self.is_town {
                town::draw_swath(canvas, view, swath);
                town::draw_ground(canvas, view, world);
            } else {
                tracks.iter().for_each(|track| track.draw_swath(canvas, view));
            }
            bodies::draw_void(canvas, view, world);
        });
        draw_grid(canvas, view);
        canvas.within(PLOT, |canvas| {
            bars.draw_built_up(canvas);
            if self.has_discs {
                buildings::draw_discs(canvas, view, buildings);
            } else {
                bars.squares.draw(canvas, view);
            }
            bars.draw(canvas);
            town::draw_buildings(canvas, view, buildings);
            town::draw_names(canvas, view, world);
            bodies::draw(canvas, view, world);
            buildings::draw_gusts(canvas, view, buildings);
            tracks.iter().for_each(|track| track.draw(canvas, view));
        });
        canvas.stroke(PLOT.inflate(0.5, 0.5), 1.0, MUTED);
        draw_scale(canvas, view);
        world.scene().origin.inspect(|_| town::draw_north(canvas));
        world.credit().inspect(|credit| town::draw_credit(canvas, credit));
    }

    fn draw_panel(&self, mut panel: Panel) {
        let FinishedRun { name, world, survey, log, buildings, figures, swath } = *self.run;
        panel
            .title(name, &format!("From above after {}, seed {}", words::seconds(world.seconds()), world.scene().seed));
        panel.figures(figures);
        match (self.has_discs, survey.bars) {
            (true, _) => panel.state_legend(buildings),
            (false, 0) => panel.rule(),
            (false, _) => panel.square_legend(&self.bars),
        }
        if self.is_town {
            panel.town_legend(buildings, swath);
            panel.track_legend();
            panel.timeline(&log.timeline);
            return panel.caution();
        }
        if let Some(gust) = buildings.strongest_gust() {
            panel.gust_legend(gust);
        }
        if survey.bars > 0 {
            panel.bar_legend(&self.bars);
        }
        panel.body_legend(world);
        if !self.tracks.is_empty() {
            panel.track_legend();
            panel.reach_legend();
        }
        panel.timeline(&log.timeline);
        if let Some(built) = self.built.filter(|&built| !self.view.ground.contains_rect(built)) {
            panel.overview(built, self.view.ground, log);
        }
    }
}

/// Lines at round coordinates, numbered along the edges.
fn draw_grid(canvas: &mut Canvas, view: &View) {
    let (step, ground) = (view.round_length(110.0), view.ground);
    let colour = MUTED.with_alpha(0.15);
    for x in multiples(step, ground.x0, ground.x1) {
        let at = view.point((x, 0.0).into()).x.floor();
        canvas.fill(Rect::new(at, PLOT.y0, at + 1.0, PLOT.y1), colour);
        canvas.text(&words::coordinate(x), (at, PLOT.y1 + 16.0), NOTE.aligned(0.5));
    }
    for z in multiples(step, ground.y0, ground.y1) {
        let at = view.point((0.0, z).into()).y.floor();
        canvas.fill(Rect::new(PLOT.x0, at, PLOT.x1, at + 1.0), colour);
        canvas.text(&words::coordinate(z), (PLOT.x0 - 8.0, at), NOTE.aligned(1.0));
    }
    canvas.text("x (m)", (PLOT.center().x, PLOT.y1 + 42.0), NOTE.aligned(0.5));
    canvas.text("z (m)", (PLOT.x0 - 8.0, PLOT.y0 - 14.0), NOTE.aligned(1.0));
}

fn draw_scale(canvas: &mut Canvas, view: &View) {
    let metres = view.round_length(110.0);
    let label = words::metres(metres);
    let bar = Rect::from_origin_size((PLOT.x0 + 28.0, PLOT.y1 - 38.0), (metres * view.scale, 8.0));
    let plate = Rect { x1: bar.x1 + BODY.width(&label) + 10.0, ..bar }.inflate(12.0, 13.0);
    canvas.fill(plate.to_rounded_rect(4.0), PAPER.with_alpha(0.9));
    canvas.fill(Rect { x1: bar.center().x, ..bar }, TEXT);
    canvas.stroke(bar, 1.5, TEXT);
    canvas.text(&label, (bar.x1 + 10.0, bar.center().y), BODY);
}
