//! Which entries of a scene's long lists a setting lies in, so that an edit costs no more than what it touches.

/// The part of one list that a setting touches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Focus {
    None,
    /// It may be the one just past the end.
    Entry(usize),
    All,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Target {
    pub tornadoes: Focus,
    /// Of the paths of those tornadoes.
    pub points: Focus,
    pub grids: Focus,
    /// Of those grids.
    pub times: Focus,
    pub clear_times: Focus,
}

impl Focus {
    /// `list` is the name of a list, with `*` for any entry of one that holds it.
    fn on(list: &[&str], setting: &str) -> Self {
        let mut parts = setting.split('.').map(str::trim);
        if !list.iter().all(|&name| parts.next().is_none_or(|part| name == "*" || part == name)) {
            return Self::None;
        }
        parts.next().and_then(|part| part.parse().ok()).map_or(Self::All, Self::Entry)
    }

    /// The places that it takes in, in a list of this length.
    pub fn within(self, length: usize) -> std::ops::Range<usize> {
        match self {
            Self::None => 0..0,
            Self::Entry(index) => index.min(length)..index.saturating_add(1).min(length),
            Self::All => 0..length,
        }
    }

    fn meets(self, other: Self) -> bool {
        self != Self::None && other != Self::None && (self == other || self == Self::All || other == Self::All)
    }
}

impl Target {
    pub const EVERYTHING: Self = Self {
        tornadoes: Focus::All,
        points: Focus::All,
        grids: Focus::All,
        times: Focus::All,
        clear_times: Focus::All,
    };

    /// Gravity, the solver, the camera and the like.
    pub const NO_LIST: Self = Self {
        tornadoes: Focus::None,
        points: Focus::None,
        grids: Focus::None,
        times: Focus::None,
        clear_times: Focus::None,
    };

    pub fn of(setting: &str) -> Self {
        Self {
            tornadoes: Focus::on(&["tornado"], setting),
            points: Focus::on(&["tornado", "*", "path", "points"], setting),
            grids: Focus::on(&["bodies"], setting),
            times: Focus::on(&["bodies", "*", "times"], setting),
            clear_times: Focus::on(&["clear_times"], setting),
        }
    }

    /// Whether checking an edit of `other` may read this.
    pub(super) fn bears_on(self, other: Self) -> bool {
        let is_read = |own: Focus, others: Focus| own == Focus::None || own.meets(others);
        self == Self::NO_LIST
            || self.tornadoes.meets(other.tornadoes) && is_read(self.points, other.points)
            || self.grids.meets(other.grids) && is_read(self.times, other.times)
            || self.clear_times.meets(other.clear_times)
    }
}
