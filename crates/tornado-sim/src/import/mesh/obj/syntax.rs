//! The lines, words and numbers of OBJ files and their material files.

use std::borrow::Cow;

use crate::{Error, Result, support::text::quoted};

/// Each statement and the number of its first line. A backslash at the end of a line continues it.
pub(super) fn statements(text: &str) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
    let mut lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.starts_with('#'));
    std::iter::from_fn(move || {
        let (number, first) = lines.next()?;
        let mut statement = Cow::Borrowed(first);
        while statement.ends_with('\\') {
            let joined = statement.to_mut();
            joined.pop();
            joined.extend([" ", lines.next().map_or("", |(_, next)| next)]);
        }
        Some((number, statement))
    })
}

/// The keyword in lower case, and what follows it.
pub(super) fn split_keyword(statement: &str) -> (Cow<'_, str>, &str) {
    let (keyword, rest) = statement.split_once(char::is_whitespace).unwrap_or((statement, ""));
    let is_lower = !keyword.bytes().any(|byte| byte.is_ascii_uppercase());
    (if is_lower { keyword.into() } else { keyword.to_ascii_lowercase().into() }, rest.trim())
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace().take_while(|word| !word.starts_with('#'))
}

/// Exporters that follow the user's language write decimal commas.
pub(super) fn number(word: Option<&str>) -> Result<f64> {
    let word =
        word.ok_or_else(|| Error::input("a vertex needs x, y and z. If the file was cut off, export it again"))?;
    let value = word.parse().or_else(|_| word.replace(',', ".").replace('−', "-").parse());
    let value = value.ok().filter(|value: &f64| value.is_finite());
    value.ok_or_else(|| Error::input(format!("{} is not a finite number. Correct it, or export again", quoted(word))))
}
