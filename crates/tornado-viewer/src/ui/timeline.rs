//! The timeline: a plot of breaks over time and the take's keys, along which the run is scrubbed.

use std::sync::Arc;

use egui::accesskit::{Action, ActionData};
use egui::{Align2, CursorIcon, Rect, Sense, Ui, pos2, vec2};
use tornado_export::words::{bytes, count, seconds};
use tornado_sim::{TICK_SECONDS, World};

use crate::run::history::{self, History};
use crate::ui::theme::{self, ACCENT, LINE, MUTED, RAISED, TEXT};

pub const HEIGHT: f32 = 34.0;
const COLUMNS: u64 = 150;
/// A column starts at this many ticks, and doubles whenever the run reaches the right edge.
const NARROWEST_COLUMN: u64 = 10;

/// In ticks. Keys of one subject that follow one another more closely are shown as one.
const CLOSE: u64 = 10;
/// In points, as is the distance from which the pointer names a mark.
const MARK_RADIUS: f32 = 4.0;
const MOST_NAMED: usize = 6;

/// A timed key, or a run of them, such as a drag leaves.
pub struct Mark {
    ticks: [u64; 2],
    subject: String,
}

impl Mark {
    pub fn all(world: &World) -> Arc<[Self]> {
        let (mut marks, mut latest) = (Vec::<Self>::new(), std::collections::HashMap::new());
        for key in world.timed_keys() {
            let ticks = [key.at, key.at + key.over].map(|seconds| (seconds / TICK_SECONDS).round() as u64);
            let earlier = latest.get(&key.subject).and_then(|&place| marks.get_mut::<usize>(place));
            match earlier.filter(|mark| ticks[1] < mark.ticks[1] + CLOSE) {
                Some(mark) => mark.ticks[1] = mark.ticks[1].max(ticks[1]),
                None => {
                    latest.insert(key.subject.clone(), marks.len());
                    marks.push(Self { ticks, subject: key.subject });
                }
            }
        }
        marks.into()
    }
}

pub struct Timeline {
    marks: Arc<[Mark]>,
    start: u64,
    now: u64,
    end: u64,
    column_ticks: u64,
    /// The breaks in each column.
    columns: Vec<u64>,
    /// The size of the checkpoints; nothing if there is no going back.
    bytes: Option<usize>,
}

impl Timeline {
    pub fn new(history: &History, now: u64, marks: Arc<[Mark]>) -> Self {
        let (start, end) = (history.start, history.end());
        let column_ticks = NARROWEST_COLUMN * (end - start).div_ceil(COLUMNS * NARROWEST_COLUMN).next_power_of_two();
        let breaks = |column| history.breaks([column, column + 1].map(|edge| start + edge * column_ticks));
        let bytes = history.can_go_back().then(|| history.bytes());
        Self { marks, start, now, end, column_ticks, columns: (0..COLUMNS).map(breaks).collect(), bytes }
    }

    /// Shows the play head at `goal` while the world is on its way there. Returns the tick that the pointer asks for.
    pub fn show(&self, ui: &mut Ui, goal: Option<u64>) -> Option<u64> {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::CLICK | Sense::DRAG);
        let stepped = self.as_slider(ui, &response, goal.unwrap_or(self.now));
        let span = (COLUMNS * self.column_ticks) as f32;
        let x_of = |tick: u64| rect.left() + rect.width() * tick.saturating_sub(self.start) as f32 / span;
        let tick_at = |x: f32| self.start + (((x - rect.left()) / rect.width()).clamp(0.0, 1.0) * span).round() as u64;
        ui.painter().rect_filled(rect, theme::CORNER, RAISED);
        ui.painter().rect_filled(rect.with_max_x(x_of(self.end)), theme::CORNER, LINE);
        self.plot(ui, rect, x_of);
        self.show_marks(ui, rect, x_of);
        ui.painter().vline(x_of(goal.unwrap_or(self.now)), rect.y_range().expand(2.0), (2.0, TEXT));
        let asked = response.interact_pointer_pos().map(|pointer| tick_at(pointer.x));
        if let Some(pointer) = response.hover_pos() {
            response.on_hover_cursor(CursorIcon::ResizeHorizontal).on_hover_text_at_pointer(
                self.hint(tick_at(pointer.x), [-1.0, 1.0].map(|side| tick_at(pointer.x + side * MARK_RADIUS))),
            );
        }
        asked.or(stepped)
    }

    /// To a screen reader it is a slider, in seconds. Returns the tick that one asks for.
    fn as_slider(&self, ui: &Ui, response: &egui::Response, tick: u64) -> Option<u64> {
        let [now, first, last] =
            [tick, self.start, self.start + COLUMNS * self.column_ticks].map(|tick| tick as f64 * TICK_SECONDS);
        response.widget_info(|| egui::WidgetInfo::slider(true, now, "Timeline"));
        ui.ctx().accesskit_node_builder(response.id, |node| {
            node.set_min_numeric_value(first);
            node.set_max_numeric_value(last);
            node.set_numeric_value_step(1.0);
            [Action::Increment, Action::Decrement, Action::SetValue].into_iter().for_each(|it| node.add_action(it));
        });
        let wanted = ui.input(|input| {
            let requests = |action| input.accesskit_action_requests(response.id, action);
            let set = requests(Action::SetValue).find_map(|request| match request.data {
                Some(ActionData::NumericValue(seconds)) => Some(seconds),
                _ => None,
            });
            let steps = requests(Action::Increment).count() as f64 - requests(Action::Decrement).count() as f64;
            set.or((steps != 0.0).then_some(now + steps))
        });
        Some((wanted?.clamp(first, last) / TICK_SECONDS).round() as u64)
    }

    fn plot(&self, ui: &Ui, rect: Rect, x_of: impl Fn(u64) -> f32) {
        let peak = self.columns.iter().copied().max().unwrap_or(0);
        for (column, &breaks) in (0..).zip(&self.columns).filter(|(_, breaks)| **breaks > 0) {
            let [from, to] = [column, column + 1].map(|edge| self.start + edge * self.column_ticks);
            let height = ((HEIGHT - 3.0) * breaks as f32 / peak as f32).max(1.0);
            let bar = Rect::from_min_max(pos2(x_of(from), rect.bottom() - height), pos2(x_of(to) - 1.0, rect.bottom()));
            ui.painter().rect_filled(bar, 0.0, if from < self.now { ACCENT } else { MUTED });
        }
        if peak > 0 {
            let rate = peak as f64 / (self.column_ticks as f64 * TICK_SECONDS);
            let (caption, font) =
                (format!("up to {} breaks a second", count(rate.ceil() as u64)), egui::TextStyle::Small);
            ui.painter().text(
                rect.right_top() + vec2(-6.0, 2.0),
                Align2::RIGHT_TOP,
                caption,
                font.resolve(ui.style()),
                MUTED,
            );
        }
    }

    fn show_marks(&self, ui: &Ui, rect: Rect, x_of: impl Fn(u64) -> f32) {
        let y = rect.top() + MARK_RADIUS + 1.0;
        for [from, to] in self.marks.iter().map(|mark| mark.ticks.map(&x_of)).filter(|ends| ends[0] <= rect.right()) {
            ui.painter().hline(from..=to.min(rect.right()), y, (1.5, TEXT));
            for x in [from, to].into_iter().filter(|&x| x <= rect.right()) {
                let corners = [(-1.0, 0.0), (0.0, -1.0), (1.0, 0.0), (0.0, 1.0)]
                    .map(|way| pos2(x, y) + egui::Vec2::from(way) * MARK_RADIUS);
                ui.painter().add(egui::Shape::convex_polygon(corners.into(), TEXT, (1.0, RAISED)));
            }
        }
    }

    /// The subjects of the keys that act between two ticks.
    pub fn keys_within(&self, [first, last]: [u64; 2]) -> Vec<&str> {
        let near = self.marks.iter().filter(|mark| mark.ticks[0] <= last && mark.ticks[1] >= first);
        near.take(MOST_NAMED).map(|mark| &*mark.subject).collect()
    }

    fn hint(&self, tick: u64, around: [u64; 2]) -> String {
        let keys: String = self.keys_within(around).iter().map(|subject| format!("\nKey: {subject}")).collect();
        let (time, budget) = (seconds(tick as f64 * TICK_SECONDS), bytes(history::BUDGET));
        match self.bytes {
            Some(used) => format!("Go to {time}{keys}\nThe timeline holds {} of its {budget}", bytes(used)),
            None => format!("This scene does not fit in the timeline's {budget}, so it only goes forward{keys}"),
        }
    }
}
