//! Imported models: their roles, their looks, and directing them.

mod directing;
mod roles;
mod shapes;
mod skins;

use shapes::Obj;
use tornado_sim::World;

fn cottage() -> Obj {
    Obj::default().house("home", 0.0, [11.0, 7.0, 2.0])
}

/// A house, a tree, a fence, a van and a lawn, none of which has a telling name.
fn street() -> Obj {
    let things = Obj::default().house("a", 0.0, [11.0, 7.0, 2.0]).tree("b", 12.0).fence(7.0);
    let lawn = [[-30.0, 0.0, -20.0], [30.0, 0.0, -20.0], [30.0, 0.0, 20.0], [-30.0, 0.0, 20.0]];
    things.cuboid("c", [-14.0, 0.0, 0.0], [-12.0, 1.8, 5.0]).face("d", &lawn)
}

fn after(mut world: World, seconds: u64) -> World {
    world.run(50 * seconds);
    world
}
