//! Colours, type and spacing.

use egui::{Color32, CornerRadius, FontId, Margin, Stroke, TextStyle, vec2};

pub const PANEL: Color32 = Color32::from_rgb(21, 25, 31);
pub const RAISED: Color32 = Color32::from_rgb(32, 38, 47);
pub const LINE: Color32 = Color32::from_rgb(48, 56, 68);
pub const TEXT: Color32 = Color32::from_rgb(228, 232, 238);
pub const MUTED: Color32 = Color32::from_rgb(150, 161, 176);
pub const ACCENT: Color32 = Color32::from_rgb(242, 176, 74);
pub const DANGER: Color32 = Color32::from_rgb(255, 128, 112);
pub const CORNER: CornerRadius = CornerRadius::same(5);

pub fn apply(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.style_mut_of(egui::Theme::Dark, |style| {
        let sizes =
            [(TextStyle::Heading, 21.0), (TextStyle::Body, 13.5), (TextStyle::Button, 13.5), (TextStyle::Small, 11.5)];
        style.text_styles.extend(sizes.map(|(text_style, size)| (text_style, FontId::proportional(size))));
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 6.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.interact_size.y = 22.0;
        style.spacing.slider_rail_height = 4.0;
        colour(&mut style.visuals);
    });
}

fn colour(visuals: &mut egui::Visuals) {
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, PANEL);
    visuals.window_stroke = Stroke::new(1.0, LINE);
    visuals.weak_text_color = Some(MUTED);
    visuals.selection.bg_fill = Color32::from_rgb(112, 84, 42);
    visuals.selection.stroke = Stroke::new(1.0, Color32::from_rgb(255, 226, 176));
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = egui::style::HandleShape::Circle;
    visuals.indent_has_left_vline = false;
    let widgets = &mut visuals.widgets;
    let lit = Color32::from_rgb(62, 72, 87);
    for (widget, fill) in [
        (&mut widgets.noninteractive, PANEL),
        (&mut widgets.inactive, RAISED),
        (&mut widgets.hovered, LINE),
        (&mut widgets.active, lit),
        (&mut widgets.open, LINE),
    ] {
        (widget.weak_bg_fill, widget.bg_fill) = (fill, LINE);
        (widget.fg_stroke, widget.bg_stroke) = (Stroke::new(1.0, TEXT), Stroke::NONE);
        (widget.corner_radius, widget.expansion) = (CORNER, 0.0);
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, LINE);
}

pub fn panel(margin: Margin) -> egui::Frame {
    egui::Frame::new().fill(PANEL).inner_margin(margin)
}

/// For dialogs.
pub fn sheet() -> egui::Frame {
    card().fill(PANEL).inner_margin(20).stroke((1.0, LINE))
}

/// The largest contents with which a sheet fits the window.
pub fn room_for_sheet(context: &egui::Context) -> egui::Vec2 {
    (context.content_rect().size() - egui::Vec2::splat(58.0)).max(egui::Vec2::splat(100.0))
}

/// The button that is most likely wanted.
pub fn main_button(text: &str) -> egui::Button<'static> {
    egui::Button::new(egui::RichText::new(text).color(PANEL)).fill(ACCENT).min_size(vec2(64.0, 0.0))
}

/// For what floats over the 3D view.
pub fn card() -> egui::Frame {
    egui::Frame::new().fill(PANEL.gamma_multiply(0.9)).corner_radius(CORNER).inner_margin(10)
}
