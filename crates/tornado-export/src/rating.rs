//! The Enhanced Fujita scale, which is defined in whole miles an hour.

/// In m/s.
const MILE_AN_HOUR: f64 = 0.447_04;
/// The lowest gust of each rating, from EF0. EF5 is over 200.
const LEAST_MPH: [f64; 6] = [65.0, 86.0, 111.0, 136.0, 166.0, 201.0];

/// A speed in m/s, as it is shown and rated.
pub fn whole_mph(speed: f64) -> f64 {
    (speed / MILE_AN_HOUR).round()
}

/// The gust, in m/s, at which each rating begins.
pub fn thresholds() -> [f64; 6] {
    LEAST_MPH.map(|least| (least - 0.5) * MILE_AN_HOUR)
}

/// `EF3`, for a gust in m/s.
pub fn label(gust: f64) -> String {
    let rating = LEAST_MPH.iter().rposition(|&least| whole_mph(gust) >= least);
    rating.map_or("below EF0".to_owned(), |rating| format!("EF{rating}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::words;

    #[test]
    fn a_gust_is_rated_as_the_miles_an_hour_beside_it() {
        for (rating, range) in [[65, 85], [86, 110], [111, 135], [136, 165], [166, 200], [201, 300]].iter().enumerate()
        {
            for (mph, off) in range.iter().flat_map(|&mph| [-0.49, 0.0, 0.49].map(|off| (mph, off))) {
                let gust = (f64::from(mph) + off) * MILE_AN_HOUR;
                assert!(words::gust(gust).ends_with(&format!("({mph} mph)")));
                assert_eq!(label(gust), format!("EF{rating}"), "{mph} mph");
                assert_eq!(thresholds().iter().rposition(|&least| gust >= least), Some(rating));
            }
        }
        assert_eq!(label(64.0 * MILE_AN_HOUR), "below EF0");
    }
}
