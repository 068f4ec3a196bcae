//! The one place where users' files are read: from the disk, or from bytes that the caller hands over.

use super::{memory, text};
use crate::{Error, Result};
use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
    fs,
    io::{self, Read, Seek},
    path::{Component, Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

/// Where the files that a scene names come from. The default is the disk.
///
/// ```
/// use tornado_sim::{Files, Options, Scene, World};
///
/// let mut options = Options::default();
/// options.files = Files::in_memory();
/// options.files.insert("tent.obj", b"v 0 0 0\nv 4 0 0\nv 2 3 0\nf 1 2 3".as_slice());
/// let world = World::with_options(&Scene::open_with("tent.obj", &options.files)?, &options)?;
/// assert_eq!(world.survey().faces, 1);
/// # Ok::<(), tornado_sim::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Files {
    held: BTreeMap<PathBuf, Arc<[u8]>>,
    shuns_disk: bool,
}

impl Files {
    /// No files but those that are inserted. The disk is never read.
    pub fn in_memory() -> Self {
        Self { shuns_disk: true, ..Self::default() }
    }

    /// Gives `path` these contents, in place of what the disk has there.
    pub fn insert(&mut self, path: impl AsRef<Path>, bytes: impl Into<Arc<[u8]>>) {
        self.held.insert(normalised(path.as_ref()), bytes.into());
    }

    pub(crate) fn has(&self, path: &Path) -> bool {
        self.held(path).is_some() || !self.shuns_disk && path.exists()
    }

    /// In bytes. The error says why the file cannot be read.
    pub(crate) fn size(&self, path: &Path) -> Result<u64> {
        if let Some(bytes) = self.held(path) {
            return Ok(bytes.len() as u64);
        }
        let metadata = if self.shuns_disk { Err(io::ErrorKind::NotFound.into()) } else { fs::metadata(path) };
        match metadata.map_err(|error| unreadable(path, &error))? {
            metadata if metadata.is_file() => Ok(metadata.len()),
            metadata => {
                let what = if metadata.is_dir() { "a folder" } else { "a pipe or a device" };
                Err(Error::input(format!("this is {what}; name an ordinary file")).in_file(path))
            }
        }
    }

    /// Reads a whole file, unless it is longer than `max_bytes`.
    pub(crate) fn read(&self, path: &Path, max_bytes: u64) -> Result<Cow<'_, [u8]>> {
        let size = self.size(path)?;
        if size > max_bytes {
            let (size, limit) = (size.div_ceil(1 << 20), max_bytes >> 20);
            let cause = format!("it holds {size} MiB, and the limit for such a file is {limit} MiB");
            return Err(Error::input(cause).in_file(path));
        }
        // The file, and about twice as much for what is made of it.
        memory::ensure_room(size.saturating_mul(3), "its contents", "open it on a larger machine")
            .map_err(|error| error.in_file(path))?;
        match self.held(path) {
            Some(bytes) => Ok(bytes.into()),
            None => fs::read(path).map(Cow::from).map_err(|error| unreadable(path, &error)),
        }
    }

    /// For a file that need not fit in memory.
    pub(crate) fn open(&self, path: &Path) -> Result<Box<dyn Stream + '_>> {
        self.size(path)?;
        Ok(match self.held(path) {
            Some(bytes) => Box::new(io::Cursor::new(bytes)),
            None => Box::new(fs::File::open(path).map_err(|error| unreadable(path, &error))?),
        })
    }

    /// Enough of it to show its format.
    pub(crate) fn start_of(&self, path: &Path) -> Result<Vec<u8>> {
        let mut start = Vec::new();
        self.open(path)?.take(4096).read_to_end(&mut start).map_err(|error| unreadable(path, &error))?;
        Ok(start)
    }

    pub(crate) fn read_text(&self, path: &Path, max_bytes: u64) -> Result<String> {
        self.read(path, max_bytes).map(|bytes| text::decode(&bytes))
    }

    fn held(&self, path: &Path) -> Option<&[u8]> {
        self.held.get(&normalised(path)).map(|bytes| &**bytes)
    }
}

pub(crate) trait Stream: Read + Seek + Send {}

impl<T: Read + Seek + Send> Stream for T {}

fn unreadable(path: &Path, error: &io::Error) -> Error {
    let name = path.to_string_lossy();
    if name.contains(char::is_control) {
        let name = name.escape_default();
        return Error::input(format!("{name}: there is no such file. {}", text::BACKSLASH_HINT));
    }
    match error.kind() {
        io::ErrorKind::NotFound => Error::input("there is no such file; check its name and folder"),
        _ => Error::input(format!("cannot read it: {error}")),
    }
    .in_file(path)
}

/// Without `.`, and with `..` only at the start. Links are not followed.
pub(crate) fn normalised(path: &Path) -> PathBuf {
    let mut parts = Vec::new();
    for part in path.components() {
        match (part, parts.last()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.into_iter().collect()
}

/// A world's [`Files`], and the list of those that its models refer to.
#[derive(Default)]
pub(crate) struct Resolver {
    pub files: Files,
    referred: Mutex<BTreeSet<PathBuf>>,
    /// The models whose references are in that list.
    models: Mutex<BTreeSet<PathBuf>>,
}

impl Resolver {
    pub fn new(files: Files) -> Self {
        Self { files, ..Self::default() }
    }

    pub fn note(&self, path: &Path) {
        self.referred.lock().unwrap_or_else(PoisonError::into_inner).insert(path.into());
    }

    /// Whether this is the first time that the model is read.
    pub fn note_model(&self, path: &Path) -> bool {
        self.models.lock().unwrap_or_else(PoisonError::into_inner).insert(path.into())
    }

    pub fn referred(&self) -> BTreeSet<PathBuf> {
        self.referred.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn held_bytes_are_found_by_any_spelling_and_come_before_the_disk() {
        let folder = tempfile::tempdir().unwrap();
        let on_disk = folder.path().join("a.txt");
        fs::write(&on_disk, "disk").unwrap();
        let (mut both, mut memory) = (Files::default(), Files::in_memory());
        assert_eq!(both.read_text(&on_disk, 9).unwrap(), "disk");
        assert!(memory.read(&on_disk, 9).is_err() && !memory.has(&on_disk));

        both.insert(&on_disk, b"held".as_slice());
        memory.insert("./models/a.txt", b"held".as_slice());
        assert_eq!(both.read_text(&on_disk, 9).unwrap(), "held");
        assert_eq!(memory.read_text(Path::new("models/maps/../a.txt"), 9).unwrap(), "held");
        assert!(memory.read(Path::new("models/a.txt"), 3).unwrap_err().to_string().contains("limit"));
    }
}
