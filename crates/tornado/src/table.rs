//! Rows and columns for a terminal.

use std::fmt;

pub struct Table {
    pub headings: &'static [&'static str],
    /// How many columns hold words. They come first, and are aligned to the left.
    pub word_columns: usize,
    pub rows: Vec<Vec<String>>,
    /// What the headings mean.
    pub key: &'static str,
}

impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let headings = self.headings.iter().map(|&heading| heading.to_owned()).collect();
        let lines = || std::iter::once(&headings).chain(&self.rows);
        for line in lines() {
            let aligned = line.iter().enumerate().map(|(column, cell)| {
                let width = lines().map(|line| line[column].chars().count()).max().unwrap_or(0);
                if column < self.word_columns { format!("{cell:width$}") } else { format!("{cell:>width$}") }
            });
            writeln!(out, "{}", aligned.collect::<Vec<_>>().join("  ").trim_end())?;
        }
        write!(out, "\n{}", self.key)
    }
}
