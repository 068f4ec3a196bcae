//! The timeline: a plot of breaks over time, along which the run is scrubbed.

use eframe::egui::accesskit::{Action, ActionData};
use eframe::egui::{self, Align2, CursorIcon, Rect, Sense, Ui, pos2, vec2};
use tornado_export::words::{bytes, count, seconds};
use tornado_sim::TICK_SECONDS;

use crate::run::history::{self, History};
use crate::ui::theme::{self, ACCENT, LINE, MUTED, RAISED, TEXT};

pub const HEIGHT: f32 = 34.0;
const COLUMNS: u64 = 150;
/// A column starts at this many ticks, and doubles whenever the run reaches the right edge.
const NARROWEST_COLUMN: u64 = 10;

pub struct Timeline {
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
    pub fn new(history: &History, now: u64) -> Self {
        let (start, end) = (history.start, history.end());
        let column_ticks = NARROWEST_COLUMN * (end - start).div_ceil(COLUMNS * NARROWEST_COLUMN).next_power_of_two();
        let breaks = |column| history.breaks([column, column + 1].map(|edge| start + edge * column_ticks));
        let bytes = history.can_go_back().then(|| history.bytes());
        Self { start, now, end, column_ticks, columns: (0..COLUMNS).map(breaks).collect(), bytes }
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
        ui.painter().vline(x_of(goal.unwrap_or(self.now)), rect.y_range().expand(2.0), (2.0, TEXT));
        let asked = response.interact_pointer_pos().map(|pointer| tick_at(pointer.x));
        if let Some(pointer) = response.hover_pos() {
            response
                .on_hover_cursor(CursorIcon::ResizeHorizontal)
                .on_hover_text_at_pointer(self.hint(tick_at(pointer.x)));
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

    fn hint(&self, tick: u64) -> String {
        let (time, budget) = (seconds(tick as f64 * TICK_SECONDS), bytes(history::BUDGET));
        match self.bytes {
            Some(used) => format!("Go to {time}\nThe timeline holds {} of its {budget}", bytes(used)),
            None => format!("This scene does not fit in the timeline's {budget}, so it only goes forward"),
        }
    }
}
