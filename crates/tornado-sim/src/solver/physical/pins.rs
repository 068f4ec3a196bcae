//! How hard a fastener is loaded, which depends on the direction of its force.

use crate::{model::Mechanics, solver::State};

/// Turns each pin's force into the straight pull that would bring it as near to failing.
pub(super) fn to_axial_forces(mechanics: &Mechanics, state: &mut State) {
    for pin in mechanics.pins.iter().filter(|pin| state.bars[pin.bar as usize].awake) {
        let (bar, rod) = (pin.bar as usize, &mechanics.rods[pin.bar as usize]);
        let [a, b] = state.bars[bar].ends.map(|end| state.points[end as usize].now);
        let direction = (a - b).normalize_or_zero();
        let along = direction.dot(pin.axis);
        let axial = if along < 0.0 { along * (rod.tension / rod.compression) } else { along };
        let shear = (direction - pin.axis * along) * (rod.tension / pin.shear);
        let share = (axial * axial + shear.length_squared()).sqrt();
        state.tensions[bar].force = state.tensions[bar].force.max(0.0) * share;
    }
}
