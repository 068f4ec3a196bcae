//! What each list of a scene costs at ten times the size, to open and in a tick.
//!
//! Run it with `cargo bench --bench lists`, or with `-- WORD` for the lists whose names hold that word. With keys, there
//! are as many keys as entries, one in each tick. Opening should take up to ten times as long. So may a tick, where
//! every entry is at work; where they are idle it should take no longer.

use std::time::Instant;
use tornado_sim::{Options, Scene, World};

const TICKS: u64 = 50;
const ROUNDS: usize = 3;
const STORM: &str = "[[tornado]]\nfunnel = { cubes = 0 }\n";
const STRENGTH: &str = "set = 'tornado.0.strength'\nto = 40";

struct List {
    name: &'static str,
    /// The smaller size.
    size: usize,
    scene: fn(usize) -> String,
    /// What the key of this number does, in a scene of this size.
    key: fn(usize, usize) -> String,
    /// A game's call before each tick.
    call: fn(&mut World),
}

fn each(count: usize, entry: impl Fn(usize) -> String) -> String {
    (0..count).map(entry).collect()
}

fn place(index: usize) -> String {
    format!("[{}, 0.15, {}]", 200 + index % 100 * 5, index / 100 * 5)
}

fn later(count: usize) -> String {
    format!("[{}]", each(count, |index| format!("{},", 1000 + index)))
}

fn grids(count: usize, times: &str) -> String {
    each(count, |index| format!("[[bodies]]\nat = {}\ntimes = {times}\n", place(index))) + STORM
}

fn materials(count: usize) -> String {
    let wood = "density = 700\nmodulus = 15e9\ntensile_strength = 100e6";
    each(count, |index| format!("[[material]]\nname = 'm{index}'\n{wood}\n")) + STORM
}

fn path(count: usize) -> String {
    let points = each(count, |index| format!("[{index}, {}],", index % 2));
    format!("{STORM}model = 'vortex'\npath = {{ kind = 'waypoints', loop = true, points = [{points}] }}\n")
}

fn geometry(count: usize) -> String {
    let vertices = each(count + 2, |index| format!("[{}, {}, 0],", 200 + index / 2, index % 2));
    let faces = each(count, |index| format!("[{index}, {}, {}],", index + 1, index + 2));
    format!("{STORM}[[structure]]\nkind = 'geometry'\nvertices = [{vertices}]\nfaces = [{faces}]\n")
}

fn lists() -> Vec<List> {
    let list = |name, size, scene, key| List { name, size, scene, key, call: |_| () };
    let strength = |_, _| STRENGTH.into();
    vec![
        list("keys", 300, |_| STORM.into(), strength),
        list("tornadoes", 6, |count| STORM.repeat(count), strength),
        list("materials", 100, materials, strength),
        list("materials, added structures", 100, materials, |index, _| {
            format!("add_structure = {{ kind = 'lattice', cells = [1, 1, 1], at = {} }}", place(index))
        }),
        list(
            "structures",
            100,
            |count| {
                each(count, |index| {
                    format!("[[structure]]\nkind = 'lattice'\ncells = [1, 1, 1]\nat = {}\n", place(index))
                }) + STORM
            },
            strength,
        ),
        list("grids, dropped", 100, |count| grids(count, "[0]"), strength),
        list(
            "grids, edited",
            100,
            |count| grids(count, "[]"),
            |index, _| format!("set = 'bodies.{index}.mass'\nto = 2"),
        ),
        list(
            "grids, added bodies",
            100,
            |count| grids(count, "[]"),
            |index, _| format!("add_bodies = {{ at = {} }}", place(index)),
        ),
        list(
            "glides",
            100,
            |count| grids(count, "[]"),
            |index, _| format!("set = 'bodies.{index}.mass'\nto = 2\nover = 900"),
        ),
        list(
            "walls",
            100,
            |count| {
                each(count, |index| format!("[[wall]]\nat = {}\nsize = [1, 1, 1]\n", place(index)))
                    + "[[bodies]]\n"
                    + STORM
            },
            strength,
        ),
        list("points", 300, path, |index, count| {
            format!("set = 'tornado.0.path.points.{}'\nto = [{index}, 7]", count + index)
        }),
        list(
            "times",
            300,
            |count| format!("[[bodies]]\ntimes = {}\n", later(count)),
            |index, count| format!("set = 'bodies.0.times.{}'\nto = 9000.{index}", count + index),
        ),
        list(
            "clear_times",
            300,
            |count| format!("clear_times = {}\n", later(count)),
            |index, count| format!("set = 'clear_times.{}'\nto = 9000.{index}", count + index),
        ),
        list(
            "heights",
            200,
            |count| format!("ground = {{ heights = [{}] }}\n{STORM}", "[0, 1, 0, 1],".repeat(count)),
            strength,
        ),
        list("geometry", 100, geometry, strength),
        List {
            call: |world| world.steer_tornado(0, [5.0, 5.0], 9.0).unwrap(),
            ..list("later keys, steered", 300, |_| STORM.into(), strength)
        },
    ]
}

/// The least seconds to open the scene, and for a tick after the first.
fn measure(list: &List, size: usize, keys: usize) -> [f64; 2] {
    let keys = each(keys, |index| format!("[[key]]\nat = {}\n{}\n", index as f64 * 0.02, (list.key)(index, size)));
    let (text, mut options) = (format!("version = 2\n{}{keys}", (list.scene)(size)), Options::default());
    options.threads = Some(1);
    let round = |_| {
        let start = Instant::now();
        let mut world = World::with_options(&Scene::from_toml(&text).unwrap(), &options).unwrap();
        let opening = start.elapsed().as_secs_f64();
        let mut tick = || {
            (list.call)(&mut world);
            world.step();
        };
        tick();
        let (start, ticks) = (Instant::now(), TICKS.min(list.size as u64 - 2));
        (0..ticks).for_each(|_| tick());
        [opening, start.elapsed().as_secs_f64() / ticks as f64]
    };
    (0..ROUNDS).map(round).fold([f64::MAX; 2], |best, times| [0, 1].map(|part| best[part].min(times[part])))
}

fn main() {
    let word = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    println!(
        "{:28}{:>7}{:>7}{:>11}{:>8}{:>11}{:>8}",
        "list", "size", "keys", "open, ms", "growth", "tick, µs", "growth"
    );
    for list in lists().iter().filter(|list| list.name.contains(&word)) {
        for keys_an_entry in [0, 1] {
            let size = 10 * list.size;
            let [small, large] = [list.size, size].map(|size| measure(list, size, keys_an_entry * size));
            let ([open, tick], [opening, ticking]) =
                ([large[0] * 1e3, large[1] * 1e6], [0, 1].map(|part| large[part] / small[part]));
            println!(
                "{:28}{size:7}{:7}{open:11.1}{opening:8.1}{tick:11.1}{ticking:8.1}",
                list.name,
                keys_an_entry * size
            );
        }
    }
}
