//! Notices when the files that a scene came from change on disk.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::SystemTime;

/// How often the files are looked at. A change counts once it has stood this long, so a half-saved file is not read.
pub const POLL_SECONDS: f64 = 0.3;

/// Each file's time and length, or nothing while it is missing.
type Stamps = Vec<Option<(SystemTime, u64)>>;

pub struct Watch {
    files: Vec<PathBuf>,
    accepted: Stamps,
    seen: Stamps,
    next_look: f64,
}

impl Watch {
    pub fn new(files: Vec<PathBuf>) -> Self {
        let stamps = stamps(&files);
        Self { files, accepted: stamps.clone(), seen: stamps, next_look: 0.0 }
    }

    pub fn is_active(&self) -> bool {
        !self.files.is_empty()
    }

    /// Watches these files too.
    pub fn include(&mut self, files: &[PathBuf]) {
        if files.is_empty() {
            return;
        }
        let known: HashSet<_> = self.files.iter().collect();
        let new = Self::new(files.iter().filter(|file| !known.contains(file)).cloned().collect());
        self.files.extend(new.files);
        self.accepted.extend(new.accepted);
        self.seen.extend(new.seen);
    }

    /// Counts the files as unchanged from now on.
    pub fn accept(&mut self) {
        *self = Self::new(std::mem::take(&mut self.files));
    }

    /// True once for each change. `now` is in seconds.
    pub fn has_changed(&mut self, now: f64) -> bool {
        if now < self.next_look {
            return false;
        }
        self.next_look = now + POLL_SECONDS;
        let before = std::mem::replace(&mut self.seen, stamps(&self.files));
        let changed = self.seen == before && self.seen != self.accepted;
        if changed {
            self.accepted = before;
        }
        changed
    }
}

fn stamps(files: &[PathBuf]) -> Stamps {
    let stamp = |file: &PathBuf| file.metadata().and_then(|about| Ok((about.modified()?, about.len()))).ok();
    files.iter().map(stamp).collect()
}
