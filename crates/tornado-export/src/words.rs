//! Figures as people like to read them.

/// `1,234,567`.
pub fn count(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}

/// `1 bar`, `1,200 bars`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// `30 of 1,200 (2.5%)`.
pub fn share(part: u64, whole: u64) -> String {
    let percent = 100.0 * part as f64 / whole.max(1) as f64;
    let percent = if part > 0 && percent < 0.1 { "under 0.1".to_owned() } else { trimmed(percent, 1) };
    format!("{} of {} ({percent}%)", count(part), count(whole))
}

/// Three digits: `0.0123`, `1.5`, `123`, `12,300`, `1.23e15`.
pub fn rough(value: f64) -> String {
    match value.abs() {
        size if size >= 1e12 => format!("{value:.2e}"),
        size if size >= 100.0 => {
            let unit = 10_u64.pow(size.log10() as u32 - 2);
            signed(value, count((size / unit as f64).round() as u64 * unit))
        }
        size if size >= 1e-6 => trimmed(value, (2.0 - size.log10().floor()) as usize),
        _ => "0".to_owned(),
    }
}

/// Like [`rough`], but a whole number keeps all its digits.
pub fn coordinate(value: f64) -> String {
    if value.abs() < 100.0 { rough(value) } else { signed(value, count(value.abs().round() as u64)) }
}

fn signed(value: f64, size: String) -> String {
    if value < 0.0 { format!("-{size}") } else { size }
}

pub fn metres(length: f64) -> String {
    if length < 1e3 { format!("{} m", rough(length)) } else { format!("{} km", rough(length / 1e3)) }
}

/// `981 N`, `1.96 kN`.
pub fn newtons(force: f64) -> String {
    match force.abs() {
        ..999.5 => format!("{} N", trimmed(force, usize::from(force.abs() < 10.0))),
        ..999.5e3 => format!("{} kN", rough(force / 1e3)),
        _ => format!("{} MN", rough(force / 1e6)),
    }
}

/// `50 m/s (112 mph)`.
pub fn gust(speed: f64) -> String {
    format!("{} m/s ({:.0} mph)", trimmed(speed, usize::from(speed < 10.0)), crate::rating::whole_mph(speed))
}

/// `Roof gone`, for a name such as `roof-gone`.
pub fn phrase(name: impl std::fmt::Display) -> String {
    let words = name.to_string().replace('-', " ");
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A time on the scene's clock, to the tick.
pub fn seconds(time: f64) -> String {
    format!("{} s", trimmed(time, 2))
}

/// A time on the wall clock.
pub fn duration(seconds: f64) -> String {
    if seconds < 1.0 { format!("{} ms", rough(seconds * 1e3)) } else { format!("{} s", rough(seconds)) }
}

pub fn bytes(size: usize) -> String {
    let (unit, name) =
        [(1e9, "GB"), (1e6, "MB")].into_iter().find(|&(unit, _)| size as f64 >= unit).unwrap_or((1e3, "kB"));
    format!("{} {name}", rough(size as f64 / unit))
}

/// As text, because JSON's readers would round so large a number.
pub fn hash(hash: u64) -> String {
    format!("{hash:016x}")
}

/// At most this many decimals.
pub fn trimmed(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    let text = if decimals == 0 { &text } else { text.trim_end_matches('0').trim_end_matches('.') };
    if text == "-0" { "0" } else { text }.to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_grouped_and_rounded() {
        assert_eq!([0, 999, 1000, 12_003_045].map(count), ["0", "999", "1,000", "12,003,045"]);
        assert_eq!(
            [0.0, 0.012345, 1.5, 20.0, 99.99, -1234.5].map(rough),
            ["0", "0.0123", "1.5", "20", "100", "-1,230"]
        );
        assert_eq!([share(0, 0), share(1, 9999)], ["0 of 0 (0%)", "1 of 9,999 (under 0.1%)"]);
        assert_eq!([seconds(30.0), metres(1500.0), bytes(2_340_000)], ["30 s", "1.5 km", "2.34 MB"]);
    }
}
