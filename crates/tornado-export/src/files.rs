//! Output files that are checked before the work starts, and then written whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::{TempDir, TempPath};

use crate::failure::Failure;
use crate::interrupt;

/// A file on its way to its place. What is written goes to a hidden draft beside it, which [`Output::commit`]
/// renames. Dropping the output, or Ctrl-C, removes the draft and leaves any earlier file as it was.
pub struct Output {
    /// As the user gave it, for messages.
    path: PathBuf,
    /// With links followed, so that a link stays a link.
    place: PathBuf,
    /// A pipe or a device cannot be replaced, so it is written directly.
    is_stream: bool,
    /// Opened by the first write, so that a long run that gets killed leaves nothing behind.
    writer: Option<BufWriter<File>>,
    draft: Option<TempPath>,
}

impl Output {
    /// Refuses, as bad input, a path that cannot be written.
    pub fn create(path: impl AsRef<Path>) -> Result<Self, Failure> {
        let path = path.as_ref();
        Self::check(path).map_err(|error| {
            let cause = match error.kind() {
                ErrorKind::NotFound => "its folder does not exist. Create it, or choose another".to_owned(),
                ErrorKind::IsADirectory => "it is a folder. Add a file name".to_owned(),
                ErrorKind::PermissionDenied => "it or its folder is read-only. Choose another place".to_owned(),
                _ => format!("{error}. Choose another place"),
            };
            Failure::input(format!("{}: cannot be written: {cause}", path.display()))
        })
    }

    /// Runs `write` on the output, and names the file if that fails.
    pub fn fill(&mut self, write: impl FnOnce(&mut Self) -> io::Result<()>) -> Result<(), Failure> {
        write(self).or_else(|error| match error.kind() {
            // Whoever reads the pipe has all that they want.
            ErrorKind::BrokenPipe if self.is_stream => Ok(()),
            _ => Err(Failure::other(format!("{}: could not be written: {error}", self.path.display()))),
        })
    }

    /// Whether it is an ordinary file, not a pipe or a device.
    pub fn is_file(&self) -> bool {
        !self.is_stream
    }

    /// A nameless file for work in progress. It lies beside the output, since the temporary folder may be memory.
    pub fn spool(&self) -> io::Result<File> {
        self.place.parent().filter(|_| !self.is_stream).map_or_else(tempfile::tempfile, tempfile::tempfile_in)
    }

    /// Puts the finished file in its place.
    pub fn commit(mut self) -> Result<(), Failure> {
        self.fill(|output| {
            output.writer()?.flush()?;
            let (Some(writer), Some(draft)) = (output.writer.take(), output.draft.take()) else { return Ok(()) };
            writer.get_ref().sync_all()?;
            drop(writer);
            if let Ok(earlier) = fs::metadata(&output.place) {
                // Some file systems have no permissions to keep.
                let _ = fs::set_permissions(&draft, earlier.permissions());
            }
            Ok(draft.persist(&output.place)?)
        })
    }

    fn check(path: &Path) -> io::Result<Self> {
        let earlier = match fs::metadata(path) {
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
            found => found.ok(),
        };
        if earlier.as_ref().is_some_and(fs::Metadata::is_dir)
            || path.to_string_lossy().ends_with(std::path::is_separator)
        {
            return Err(ErrorKind::IsADirectory.into());
        }
        let is_stream = earlier.as_ref().is_some_and(|found| !found.is_file());
        let place = if is_stream { path.to_owned() } else { resolve(path)? };
        if !is_stream {
            if earlier.is_some() {
                OpenOptions::new().write(true).open(&place)?;
            }
            new_draft(&place)?;
        }
        Ok(Self { path: path.to_owned(), place, is_stream, writer: None, draft: None })
    }

    fn writer(&mut self) -> io::Result<&mut BufWriter<File>> {
        match self.writer {
            Some(ref mut writer) => Ok(writer),
            None => {
                let file = if self.is_stream {
                    OpenOptions::new().write(true).open(&self.place)?
                } else {
                    let (file, draft) = new_draft(&self.place)?;
                    self.draft = Some(draft);
                    file
                };
                Ok(self.writer.insert(BufWriter::with_capacity(1 << 16, file)))
            }
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer()?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer()?.flush()
    }
}

/// [`Output::fill`], if the file was asked for.
pub fn fill(file: &mut Option<Output>, write: impl FnOnce(&mut Output) -> io::Result<()>) -> Result<(), Failure> {
    file.as_mut().map_or(Ok(()), |output| output.fill(write))
}

/// Refuses outputs that would overwrite each other, or a file that the command reads.
pub fn check_distinct<'a>(outputs: impl IntoIterator<Item = &'a Output>, inputs: &[PathBuf]) -> Result<(), Failure> {
    let inputs: Vec<_> = inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
    let mut taken = Vec::new();
    for output in outputs.into_iter().filter(|output| !output.is_stream) {
        let refuse = |cause| Err(Failure::input(format!("{}: {cause}. Choose another name", output.path.display())));
        if inputs.contains(&output.place) {
            return refuse("the scene is read from this file, and writing it would lose it");
        }
        if taken.contains(&&output.place) {
            return refuse("this file is given for two outputs");
        }
        taken.push(&output.place);
    }
    Ok(())
}

/// A temporary folder that Ctrl-C removes too.
pub fn scratch_folder() -> io::Result<TempDir> {
    let mut unfinished = interrupt::unfinished();
    let folder = TempDir::with_prefix("tornado-")?;
    unfinished.push(folder.path().to_owned());
    Ok(folder)
}

/// The full path of a file that need not exist, with every link followed.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    if let Ok(existing) = path.canonicalize() {
        return Ok(existing);
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    match fs::read_link(path) {
        Ok(target) => resolve(&folder.join(target)),
        Err(_) => Ok(folder.canonicalize()?.join(path.file_name().ok_or(ErrorKind::IsADirectory)?)),
    }
}

fn new_draft(place: &Path) -> io::Result<(File, TempPath)> {
    let folder = place.parent().ok_or(ErrorKind::IsADirectory)?;
    let mut unfinished = interrupt::unfinished();
    unfinished.retain(|earlier| earlier.exists());
    // Opening it ourselves gives it the permissions of any new file, where a temporary one would be private.
    let draft = tempfile::Builder::new().prefix(".tornado-").make_in(folder, |path| File::create_new(path))?;
    unfinished.push(draft.path().to_owned());
    Ok(draft.into_parts())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn write(path: &Path, text: &str) -> Output {
        let mut output = Output::create(path).unwrap();
        output.write_all(text.as_bytes()).unwrap();
        output.flush().unwrap();
        output
    }

    #[test]
    fn only_a_commit_replaces_the_earlier_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.txt");
        write(&path, "first").commit().unwrap();
        drop(write(&path, "abandoned"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "first");
        write(&path, "second").commit().unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "second");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn links_and_permissions_are_as_an_ordinary_write_leaves_them() {
        use std::os::unix::fs::{PermissionsExt, symlink};

        let folder = tempfile::tempdir().unwrap();
        let [ordinary, target, link] = ["ordinary", "target", "link"].map(|name| folder.path().join(name));
        let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        fs::write(&ordinary, "").unwrap();
        symlink("target", &link).unwrap();
        write(&link, "new").commit().unwrap();
        assert_eq!(mode(&target), mode(&ordinary));

        fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
        write(&link, "newer").commit().unwrap();
        assert!(link.is_symlink());
        assert_eq!((mode(&target), fs::read_to_string(&target).unwrap()), (0o640, "newer".to_owned()));
    }
}
