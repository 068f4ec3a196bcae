//! Rows that are left out of a table, though they might be data.

use std::collections::BTreeMap;

/// So many lines are listed for each cause, and the rest are counted.
const LISTED: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Doubt {
    AboveHeader,
    Comment,
    Header,
    Totals,
    Quote,
}

/// For each cause, the bytes at which its rows start.
#[derive(Default)]
pub(super) struct Doubts(BTreeMap<Doubt, Vec<usize>>);

impl Doubts {
    pub fn add(&mut self, doubt: Doubt, start: usize) {
        self.0.entry(doubt).or_default().push(start);
    }

    pub fn warnings(self, line_at: impl Fn(usize) -> usize) -> impl Iterator<Item = String> {
        self.0.into_iter().map(move |(doubt, starts)| {
            let lines = Vec::from_iter(starts.iter().take(LISTED).map(|&start| line_at(start).to_string())).join(", ");
            let rows = match starts.len() {
                1 => format!("line {lines} is"),
                ..=LISTED => format!("lines {lines} are"),
                count => format!("lines {lines} and {} more are", count - LISTED),
            };
            let fate = match doubt {
                Doubt::AboveHeader => "ignored, being above the header. Move the header to the top",
                Doubt::Comment => "ignored as a comment. If it is data, take the # or // off its first cell",
                Doubt::Header => "ignored as the header again. If it is data, give it another id",
                Doubt::Totals => "ignored as a row of totals",
                Doubt::Quote => "joined to the next by a quote (\"), so any rows within the quotes are ignored",
            };
            format!("{rows} {fate}")
        })
    }
}
