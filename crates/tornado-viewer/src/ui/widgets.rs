//! Small widgets that the panels are made of.

use egui::{Align, Align2, Color32, Layout, Rect, Response, RichText, Sense, Ui, vec2};
use tornado_render::{Legend, Mark};

use crate::ui::theme::{self, ACCENT, MUTED, RAISED};

/// The width of the names in front of controls.
const NAME_WIDTH: f32 = 104.0;

/// A part of a panel that folds away.
pub fn section(ui: &mut Ui, title: &str, open: bool, contents: impl FnOnce(&mut Ui)) {
    ui.separator();
    let heading = RichText::new(title.to_uppercase()).small().color(ACCENT).extra_letter_spacing(1.0);
    egui::CollapsingHeader::new(heading).id_salt(title).default_open(open).show_unindented(ui, contents);
}

/// A name, and then controls, which are given the name's label.
pub fn row<T>(ui: &mut Ui, name: &str, controls: impl FnOnce(&mut Ui, Response) -> T) -> T {
    let row = ui.horizontal(|ui| {
        let size = vec2(NAME_WIDTH, ui.spacing().interact_size.y);
        let label = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(size);
            ui.add(egui::Label::new(RichText::new(name).color(MUTED)).truncate())
        });
        controls(ui, label.inner)
    });
    row.inner
}

/// A row with a menu of the values that a command-line option takes.
pub fn choice<T: clap::ValueEnum + PartialEq>(ui: &mut Ui, name: &str, chosen: &mut T) {
    row(ui, name, |ui, label| {
        let menu = egui::ComboBox::from_id_salt(name).width(ui.available_width()).selected_text(title(chosen));
        menu.show_ui(ui, |ui| options(ui, chosen)).response.labelled_by(label.id);
    });
}

/// A button for each of those values.
pub fn options<T: clap::ValueEnum + PartialEq>(ui: &mut Ui, chosen: &mut T) {
    for value in T::value_variants() {
        let about = value.to_possible_value().and_then(|value| Some(value.get_help()?.to_string()));
        ui.selectable_value(chosen, value.clone(), title(value)).on_hover_text(about.unwrap_or_default());
    }
}

fn title(value: &impl clap::ValueEnum) -> String {
    value.to_possible_value().map(|value| sentence_case(value.get_name())).unwrap_or_default()
}

/// Figures side by side, each over its caption.
pub fn figures(ui: &mut Ui, figures: &[(&str, String)]) {
    ui.columns(figures.len(), |columns| {
        for (ui, (caption, figure)) in columns.iter_mut().zip(figures) {
            egui::Frame::new().fill(RAISED).corner_radius(theme::CORNER).inner_margin(vec2(9.0, 6.0)).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                ui.add(egui::Label::new(RichText::new(figure).size(17.0)).truncate());
                ui.label(RichText::new(*caption).small().color(MUTED));
            });
        }
    });
}

pub fn legend(ui: &mut Ui, legend: &Legend) {
    let to_egui = |offset: glam::Vec2| vec2(offset.x, offset.y);
    let paint = |[red, green, blue]: [u8; 3]| Color32::from_rgb(red, green, blue);
    let (rect, response) = ui.allocate_exact_size(to_egui(legend.size()), Sense::hover());
    response.widget_info(|| {
        let texts = legend
            .marks
            .iter()
            .filter_map(|mark| if let Mark::Text { text, .. } = mark { Some(&**text) } else { None });
        egui::WidgetInfo::labeled(
            egui::accesskit::Role::Image,
            true,
            format!("Legend: {}", texts.collect::<Vec<_>>().join(", ")),
        )
    });
    for mark in &legend.marks {
        match *mark {
            Mark::Patch { corner, size, colour } => {
                let patch = Rect::from_min_size(rect.min + to_egui(corner), to_egui(size));
                ui.painter().rect_filled(patch, 0.0, paint(colour));
            }
            Mark::Text { at, align, ref text, colour } => {
                let anchor = [Align2::LEFT_CENTER, Align2::CENTER_CENTER, Align2::RIGHT_CENTER][(2.0 * align) as usize];
                let font = egui::FontId::proportional(Legend::TEXT_SIZE);
                ui.painter().text(rect.min + to_egui(at), anchor, text, font, paint(colour));
            }
        }
    }
}

/// A scene key's or option's word as a label: `break_stretch` becomes "Break stretch".
pub fn sentence_case(word: &str) -> String {
    let mut letters = word.chars().map(|letter| if matches!(letter, '_' | '-' | '.') { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A card that floats at a corner, edge or centre of the view.
pub fn overlay(context: &egui::Context, view: Rect, anchor: Align2, contents: impl FnOnce(&mut Ui)) {
    card(context, view, anchor, true, contents);
}

/// An overlay that the pointer passes through.
pub fn read_out(context: &egui::Context, view: Rect, anchor: Align2, contents: impl FnOnce(&mut Ui)) {
    card(context, view, anchor, false, contents);
}

fn card(context: &egui::Context, view: Rect, anchor: Align2, answers: bool, contents: impl FnOnce(&mut Ui)) {
    let area = egui::Area::new(egui::Id::unique(("overlay", anchor))).pivot(anchor).interactable(answers);
    area.fixed_pos(anchor.pos_in_rect(&view.shrink(12.0))).show(context, |ui| {
        ui.set_max_width((view.width() - 48.0).clamp(100.0, 720.0));
        theme::card().show(ui, contents);
    });
}

/// On a button, if that is enabled. The font has no such sign.
pub fn paint_undo_arrow(ui: &Ui, button: &egui::Response) {
    if button.enabled() {
        let stroke = (1.3, ui.style().interact(button).text_color());
        let arc = (0..=12).map(|step| button.rect.center() + 5.0 * egui::Vec2::angled(0.42 * step as f32 - 2.5));
        let tip = button.rect.center() + 5.0 * egui::Vec2::angled(-2.5);
        ui.painter().line(arc.collect(), stroke);
        ui.painter().line(vec![tip - egui::vec2(0.0, 4.0), tip, tip + egui::vec2(4.0, 0.0)], stroke);
    }
}
