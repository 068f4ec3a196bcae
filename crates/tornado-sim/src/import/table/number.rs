//! Numbers as spreadsheets around the world write them: `1234.5`, `1.234,5`, `1 234,5`, `−2`, `(2)`, `2-`.

/// The sign between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    Point,
    Comma,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ParsedNumber {
    /// There is one way to read it, which may show what the writer's decimal mark is.
    Sure(f64, Option<Mark>),
    /// As in `1.250`: a fraction if `mark` is the decimal mark, and thousands if it is not.
    Either { mark: Mark, fraction: f64, thousands: f64 },
}

impl Mark {
    fn sign(self) -> char {
        match self {
            Self::Point => '.',
            Self::Comma => ',',
        }
    }

    fn other(self) -> Self {
        match self {
            Self::Point => Self::Comma,
            Self::Comma => Self::Point,
        }
    }
}

/// Reads a finite number.
pub(super) fn read(text: &str) -> Option<ParsedNumber> {
    if let Some(value) = finite(text) {
        return Some(plain_reading(text, value));
    }
    let text: String = text.chars().map(to_ascii).collect();
    let (sign, digits) = split_sign(&text);
    let with = |mark| read_with(digits, mark).map(|value| sign * value);
    match (with(Mark::Point), with(Mark::Comma)) {
        (Some(point), Some(comma)) if point == comma => Some(ParsedNumber::Sure(point, None)),
        (Some(point), Some(comma)) if digits.contains('.') => {
            Some(ParsedNumber::Either { mark: Mark::Point, fraction: point, thousands: comma })
        }
        (Some(point), Some(comma)) => {
            Some(ParsedNumber::Either { mark: Mark::Comma, fraction: comma, thousands: point })
        }
        (Some(value), None) => Some(ParsedNumber::Sure(value, Some(Mark::Point))),
        (None, Some(value)) => Some(ParsedNumber::Sure(value, Some(Mark::Comma))),
        (None, None) => None,
    }
}

/// Splits `12.5 mm` into the number and its unit.
pub(super) fn split_unit(text: &str) -> Option<(&str, &str)> {
    let is_exponent = |at: usize| {
        text[at..].strip_prefix(['e', 'E']).is_some_and(|rest| rest.starts_with(|c| matches!(c, '0'..='9' | '+' | '-')))
    };
    let (at, _) = text.char_indices().find(|&(at, c)| c.is_alphabetic() && !is_exponent(at))?;
    Some((text[..at].trim_end(), &text[at..]))
}

fn finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|value: &f64| value.is_finite())
}

/// The short way for what Rust itself can read, which is nearly every cell of nearly every table.
fn plain_reading(text: &str, value: f64) -> ParsedNumber {
    if !text.bytes().any(|byte| byte == b'.') {
        ParsedNumber::Sure(value, None)
    } else if is_grouped(text.trim_start_matches(['-', '+']), '.') {
        ParsedNumber::Either { mark: Mark::Point, fraction: value, thousands: (value * 1e3).round() }
    } else {
        ParsedNumber::Sure(value, Some(Mark::Point))
    }
}

/// Typographic minus signs, full-width forms, and the spaces and apostrophes that group thousands.
fn to_ascii(c: char) -> char {
    match c {
        '−' | '–' | '‐' | '‑' => '-',
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(c as u32 - 0xfee0).unwrap_or(c),
        '\'' | '’' => ' ',
        _ if c.is_whitespace() => ' ',
        _ => c,
    }
}

fn split_sign(text: &str) -> (f64, &str) {
    let in_brackets = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    match in_brackets.or(text.strip_prefix('-')).or(text.strip_suffix('-')) {
        Some(digits) => (-1.0, digits.trim()),
        None => (1.0, text.strip_prefix('+').unwrap_or(text).trim()),
    }
}

/// Reads a number that has no sign, taking `mark` for the decimal mark.
fn read_with(text: &str, mark: Mark) -> Option<f64> {
    let (mantissa, exponent) = text.split_at(text.find(['e', 'E']).unwrap_or(text.len()));
    let (whole, fraction) = mantissa.split_once(mark.sign()).unwrap_or((mantissa, ""));
    let groupers = [mark.other().sign(), ' '];
    let grouped = exponent.is_empty() && groupers.iter().any(|&grouper| is_grouped(whole, grouper));
    if !(grouped || is_digits(whole)) || !is_digits(fraction) {
        return None;
    }
    finite(&format!("{}.{fraction}{exponent}", whole.replace(groupers, "")))
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether this is digits in groups of three, as `12,345,678` is.
fn is_grouped(text: &str, grouper: char) -> bool {
    text.split_once(grouper).is_some_and(|(first, rest)| {
        (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && is_digits(first)
            && rest.split(grouper).all(|group| group.len() == 3 && is_digits(group))
    })
}
