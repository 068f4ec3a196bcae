//! Panels, dialogs and keys.

pub mod dialog;
pub mod force;
pub mod help;
pub mod keys;
pub mod message;
pub mod panel;
pub mod paste;
pub mod pins;
pub mod sliders;
pub mod theme;
pub mod timeline;
pub mod transport;
pub mod widgets;
