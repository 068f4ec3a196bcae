//! Round numbers for the map's grid and scale.

/// The least of 1, 2, 5, 10, 20 and so on, or their tenths, that is at least `value`.
pub fn round_up(value: f64) -> f64 {
    let power = 10f64.powf(value.log10().floor());
    [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|&round| round >= value).unwrap_or(10.0 * power)
}

/// The multiples of `step` from `low` to `high`.
pub fn multiples(step: f64, low: f64, high: f64) -> impl Iterator<Item = f64> {
    ((low / step).ceil() as i64..=(high / step).floor() as i64).map(move |index| index as f64 * step)
}
