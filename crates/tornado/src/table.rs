//! Rows and columns for a terminal.

use std::fmt;

pub struct Table<'a> {
    pub headings: &'a [&'a str],
    /// How many columns hold words. They come first, and are aligned to the left.
    pub word_columns: usize,
    pub rows: Vec<Vec<String>>,
    /// What the headings mean.
    pub key: &'static str,
}

impl fmt::Display for Table<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let headings = self.headings.iter().map(|&heading| heading.to_owned()).collect();
        let lines = || std::iter::once(&headings).chain(&self.rows);
        let width = |column: usize| lines().map(|line| line[column].chars().count()).max().unwrap_or(0);
        let widths = Vec::from_iter((0..self.headings.len()).map(width));
        for line in lines() {
            let aligned = line.iter().enumerate().map(|(column, cell)| {
                let width = widths[column];
                if column < self.word_columns { format!("{cell:width$}") } else { format!("{cell:>width$}") }
            });
            writeln!(out, "{}", aligned.collect::<Vec<_>>().join("  ").trim_end())?;
        }
        write!(out, "\n{}", self.key)
    }
}
