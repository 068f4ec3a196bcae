//! What the tests share.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// An empty folder to run the program in, with no display.
pub struct Desk(pub TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With the example in the manual's page on tables, as `tripod.toml`.
    pub fn with_tripod() -> Self {
        let desk = Self::new();
        let blocks = include_str!("../../../../docs/tables.md").split("```").skip(1).step_by(2);
        let blocks = blocks.filter(|block| !block.starts_with("sh"));
        for (name, block) in ["tripod.toml", "points.csv", "bars.csv"].into_iter().zip(blocks) {
            desk.write(name, block.split_once('\n').unwrap().1);
        }
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn rows(&self, name: &str) -> Vec<Vec<String>> {
        self.read(name).lines().map(|line| line.split(',').map(str::to_owned).collect()).collect()
    }

    pub fn files(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tornado"));
        command.args(line.split_whitespace()).current_dir(&self.0);
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command
    }

    #[track_caller]
    pub fn succeed(&self, line: &str) -> String {
        let done = self.command(line).output().unwrap();
        assert!(done.status.success(), "`{line}`: {}", String::from_utf8_lossy(&done.stderr));
        String::from_utf8(done.stdout).unwrap()
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.succeed(&format!("{line} --json"))).unwrap()
    }

    #[track_caller]
    pub fn refuse(&self, line: &str, naming: &str) {
        let done = self.command(line).output().unwrap();
        let message = String::from_utf8_lossy(&done.stderr);
        assert_eq!(done.status.code(), Some(2), "`{line}`: {message}");
        assert!(message.contains(naming) && done.stdout.is_empty(), "`{line}`: {message}");
    }
}
