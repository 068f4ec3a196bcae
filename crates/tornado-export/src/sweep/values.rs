//! The key that a sweep varies, and the values that it takes.

use std::str::FromStr;

use crate::words;

pub const MOST_VALUES: usize = 10_000;
const EXAMPLES: &str = "as in tornado.0.peak_speed=30..90:5 or tornado.0.ef=1,3,5";

#[derive(Clone, Debug)]
pub struct Variation {
    pub key: String,
    /// Each in TOML.
    pub values: Vec<String>,
}

impl Variation {
    /// The values, if all of them are numbers.
    pub fn numbers(&self) -> Option<Vec<f64>> {
        self.values.iter().map(|value| number(value)).collect()
    }

    /// Whether it sets a wind's speed, so that damage is best shown against the gust that each building had.
    pub fn is_wind_speed(&self) -> bool {
        matches!(
            self.key.split('.').map(str::trim).collect::<Vec<_>>()[..],
            ["tornado", _, "ef" | "peak_speed" | "speed"]
        )
    }
}

impl FromStr for Variation {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let pair = text.split_once('=').map(|(key, values)| (key.trim(), values.trim()));
        let (key, values) = pair
            .filter(|(key, values)| !key.is_empty() && !values.is_empty())
            .ok_or_else(|| format!("write a key, `=` and a range or a list, {EXAMPLES}"))?;
        let values = match values.split_once("..").and_then(|(from, rest)| Some((number(from)?, rest))) {
            Some((from, rest)) => range(from, rest)?,
            None => list(values)?,
        };
        Ok(Self { key: key.to_owned(), values })
    }
}

fn number(text: &str) -> Option<f64> {
    text.trim().replace('_', "").parse().ok().filter(|number: &f64| number.is_finite())
}

/// `rest` is `TO` or `TO:STEP`. Both ends are included.
fn range(from: f64, rest: &str) -> Result<Vec<String>, String> {
    let (to, step) = rest.trim_start_matches('=').split_once(':').unwrap_or((rest.trim_start_matches('='), "1"));
    let (to, step) = number(to).zip(number(step)).ok_or_else(|| format!("a range is FROM..TO:STEP, {EXAMPLES}"))?;
    if step <= 0.0 || to < from {
        return Err("a range must run upward, by a step above zero".to_owned());
    }
    let count = ((to - from) / step + 1e-9).floor() + 1.0;
    if count > MOST_VALUES as f64 {
        return Err(format!("a sweep takes at most {} values; use a larger step", words::count(MOST_VALUES as u64)));
    }
    // Twelve digits keep 0.1 + 0.2 from showing its rounding.
    let decimals = (12.0 - from.abs().max(to.abs()).max(step).log10()).clamp(0.0, 300.0) as usize;
    let value = |index| words::trimmed(from + index as f64 * step, decimals);
    Ok((0..count as usize).map(value).map(|text| if text == "-0" { "0".to_owned() } else { text }).collect())
}

/// Splits at the commas that are outside all brackets and quotes.
fn list(text: &str) -> Result<Vec<String>, String> {
    let (mut depth, mut quote) = (0, None);
    let is_between_values = |letter: char| {
        match (quote, letter) {
            (Some(open), _) => quote = Some(open).filter(|&open| open != letter),
            (None, '"' | '\'') => quote = Some(letter),
            (None, '[' | '{') => depth += 1,
            (None, ']' | '}') => depth -= 1,
            (None, _) => return letter == ',' && depth == 0,
        }
        false
    };
    let values: Vec<_> = text.split(is_between_values).map(|value| value.trim().to_owned()).collect();
    if values.len() > MOST_VALUES || values.iter().any(String::is_empty) {
        return Err(format!("a list is 1 to {MOST_VALUES} values with a comma between each two, {EXAMPLES}"));
    }
    Ok(values)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_include_both_ends_and_lists_keep_their_brackets() {
        for (text, wanted) in [
            ("0..2", &["0", "1", "2"][..]),
            ("-0.3 ..= 0.1 : 0.1", &["-0.3", "-0.2", "-0.1", "0", "0.1"]),
            ("1_000..2500:1e3", &["1000", "2000"]),
            ("7", &["7"]),
            ("[0, 1], {a = ',]'} ,../b.obj", &["[0, 1]", "{a = ',]'}", "../b.obj"]),
        ] {
            assert_eq!(format!("key={text}").parse::<Variation>().unwrap().values, wanted);
        }
        for bad in ["key", "=1", "key=", "key=3..1", "key=0..1:0", "key=0..inf", "key=0..1e300", "key=1..", "key=1,,2"]
        {
            assert!(bad.parse::<Variation>().is_err(), "{bad}");
        }
    }
}
