//! `--save`, and snapshots in place of scenes.

use crate::desk::Desk;

#[test]
fn a_run_resumes_in_place_without_its_files() {
    let desk = Desk::with_tripod();
    let whole = desk.json("run tripod.toml --ticks 300");
    desk.succeed("run tripod.toml --ticks 100 --save a.snapshot");
    for name in ["tripod.toml", "points.csv", "bars.csv"] {
        std::fs::remove_file(desk.path(name)).unwrap();
    }
    desk.succeed("run a.snapshot --ticks 100 --save a.snapshot --map map.png");
    let resumed = desk.json("run a.snapshot --ticks 100 --threads 1 --simd off");
    assert_eq!((&resumed["ticks"], &resumed["hash"]), (&whole["ticks"], &whole["hash"]));
    assert_ne!(desk.json("run a.snapshot --ticks 100 --set gravity=1")["hash"], whole["hash"]);
    assert_eq!(desk.json("inspect a.snapshot")["bars"], whole["bars"]);
    desk.succeed("bake a.snapshot --ticks 10 -o a.glb");
}

#[test]
fn mistakes_with_snapshots_are_refused() {
    let desk = Desk::new();
    desk.succeed("run town --ticks 1 --save a.snapshot");
    desk.write("b.snapshot", "version = 1");
    desk.refuse("run b.snapshot", "b.snapshot: this is not a snapshot");
    desk.refuse("run c.snapshot", "c.snapshot: there is no such file");
    desk.refuse("run a.snapshot --seed 2", "--seed");
    desk.refuse("run a.snapshot --set structure.0.towers=1", "structure.0.towers");
    desk.refuse("run a.snapshot --bars a.snapshot", "a.snapshot");
    desk.refuse("run town --save town.toml", ".snapshot");
    assert_eq!(desk.files(), 2);
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_what_was_done() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let desk = Desk::new();
    // The warning that the air is calm tells that the run has begun.
    desk.write("calm.toml", "version = 1\nsleep = false\n[[structure]]\nkind = 'lattice'\ncells = [2, 2, 2]");
    let mut run = desk.command("run calm.toml --seconds 1e9 --save a.snapshot").stderr(Stdio::piped()).spawn().unwrap();
    let mut remarks = BufReader::new(run.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(remarks.next().unwrap().contains("calm"));
    assert!(Command::new("kill").args(["-INT", &run.id().to_string()]).status().unwrap().success());
    assert!(remarks.any(|remark| remark.contains("run a.snapshot")));
    assert_eq!(run.wait().unwrap().code(), Some(130));
    let kept = desk.json("run a.snapshot --ticks 0");
    assert_eq!(desk.json(&format!("run calm.toml --ticks {}", kept["ticks"]))["hash"], kept["hash"]);
}

#[test]
fn a_resumed_run_does_not_call_a_later_break_the_first() {
    let desk = Desk::with_tripod();
    assert!(desk.succeed("run town --ticks 100 --save a.snapshot").contains("First break"));
    assert!(desk.succeed("run a.snapshot --ticks 100").contains("First new break"));
}
