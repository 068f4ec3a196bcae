//! Output files that are checked before the work starts, and then written whole or not at all.

mod clashes;
#[cfg(unix)]
mod descriptor;
#[cfg(not(unix))]
mod descriptor {
    pub fn open(_: &std::path::Path) -> std::io::Result<Option<std::fs::File>> {
        Ok(None)
    }

    pub fn is_standard_output(_: &std::path::Path) -> bool {
        false
    }
}

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use tempfile::{TempDir, TempPath};

pub use self::clashes::{check_distinct, check_spares};
use crate::failure::Failure;
use crate::interrupt;

const BUFFER_BYTES: usize = 1 << 16;

static STANDARD_OUTPUT_IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// A file on its way to its place. What is written goes to a hidden draft beside it, which [`Output::commit`]
/// renames. Dropping the output, or Ctrl-C, removes the draft and leaves any earlier file as it was.
pub struct Output {
    /// As the user gave it, for messages.
    path: PathBuf,
    /// With links followed, so that a link stays a link.
    place: PathBuf,
    /// A pipe, a device or a file that the shell has opened cannot be replaced, so it is written directly.
    is_stream: bool,
    /// Whether work in progress is kept in the temporary folder, which may then be the cause of a failure.
    uses_temporary_folder: bool,
    /// Opened by the first write, so that a long run that gets killed leaves nothing behind.
    writer: Option<BufWriter<File>>,
    draft: Option<TempPath>,
    /// Why a write failed, which encoders hide inside errors of their own.
    fault: Option<ErrorKind>,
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
        write(self).or_else(|error| match self.fault.unwrap_or(error.kind()) {
            // Whoever reads the pipe has all that they want.
            ErrorKind::BrokenPipe if self.is_stream => Ok(()),
            _ => Err(self.failure(&error)),
        })
    }

    pub(crate) fn failure(&self, error: &io::Error) -> Failure {
        let hint = match self.fault.unwrap_or(error.kind()) {
            ErrorKind::FileTooLarge => ". It would pass the limit of `ulimit -f`, or of the file system".to_owned(),
            _ if self.uses_temporary_folder => {
                format!(". It is prepared in {}; set TMPDIR to a folder with room", std::env::temp_dir().display())
            }
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => ". Make room, or choose another place".to_owned(),
            _ => String::new(),
        };
        Failure::other(format!("{}: could not be written: {error}{hint}", self.path.display()))
    }

    /// Whether it is an ordinary file, not a pipe or a device.
    pub fn is_file(&self) -> bool {
        !self.is_stream
    }

    /// A nameless file for work in progress.
    pub fn spool(&mut self) -> Result<File, Failure> {
        tempfile::tempfile_in(self.work_place()).map_err(|error| self.failure(&error))
    }

    /// A folder for work in progress, which Ctrl-C removes too.
    pub(crate) fn scratch_folder(&mut self) -> Result<TempDir, Failure> {
        let mut unfinished = interrupt::unfinished();
        let folder = TempDir::with_prefix_in(".tornado-", self.work_place()).map_err(|error| self.failure(&error))?;
        unfinished.push(folder.path().to_owned());
        Ok(folder)
    }

    /// Beside the output if it can be, since the temporary folder may be small, or held in memory.
    fn work_place(&mut self) -> PathBuf {
        self.uses_temporary_folder = self.is_stream;
        if self.is_stream { std::env::temp_dir() } else { folder_of(&self.place).to_owned() }
    }

    /// Puts the finished file in its place.
    pub fn commit(self) -> Result<(), Failure> {
        commit_all([self])
    }

    fn close(&mut self) -> io::Result<()> {
        self.writer()?.flush()?;
        self.writer.take().filter(|_| !self.is_stream).map_or(Ok(()), |writer| writer.get_ref().sync_all())
    }

    fn take_place(&mut self) -> io::Result<()> {
        let Some(draft) = self.draft.take() else { return Ok(()) };
        if let Ok(earlier) = fs::metadata(&self.place) {
            // Some file systems have no permissions to keep.
            let _ = fs::set_permissions(&draft, earlier.permissions());
        }
        Ok(draft.persist(&self.place)?)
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
        let mut stream = descriptor::open(path)?;
        let is_stream = stream.is_some() || earlier.as_ref().is_some_and(|found| !found.is_file());
        if is_stream && stream.is_none() && !earlier.as_ref().is_some_and(is_pipe) {
            stream = Some(OpenOptions::new().write(true).open(path)?);
        }
        STANDARD_OUTPUT_IS_TAKEN.fetch_or(descriptor::is_standard_output(path), Ordering::Relaxed);
        let place = if is_stream { path.to_owned() } else { resolve(path)? };
        if !is_stream {
            if earlier.is_some() {
                OpenOptions::new().write(true).open(&place)?;
            }
            new_draft(&place)?;
        }
        let writer = stream.map(|file| BufWriter::with_capacity(BUFFER_BYTES, file));
        Ok(Self {
            path: path.to_owned(),
            place,
            is_stream,
            uses_temporary_folder: false,
            writer,
            draft: None,
            fault: None,
        })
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
                Ok(self.writer.insert(BufWriter::with_capacity(BUFFER_BYTES, file)))
            }
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer()?.write(bytes).inspect_err(|error| self.fault = Some(error.kind()))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer()?.flush().inspect_err(|error| self.fault = Some(error.kind()))
    }
}

/// [`Output::fill`], if the file was asked for.
pub fn fill(file: &mut Option<Output>, write: impl FnOnce(&mut Output) -> io::Result<()>) -> Result<(), Failure> {
    // Flushing keeps outputs that share a stream in order.
    file.as_mut().map_or(Ok(()), |output| output.fill(|out| write(out).and_then(|()| out.flush())))
}

/// Puts finished files in their places, once all of them are safely on the disk.
pub fn commit_all(outputs: impl IntoIterator<Item = Output>) -> Result<(), Failure> {
    let mut outputs = Vec::from_iter(outputs);
    outputs.iter_mut().try_for_each(|output| output.fill(Output::close))?;
    outputs.iter_mut().try_for_each(|output| output.fill(Output::take_place))
}

/// Whether an output goes to standard output, where a summary would spoil it.
pub fn standard_output_is_taken() -> bool {
    STANDARD_OUTPUT_IS_TAKEN.load(Ordering::Relaxed)
}

/// Opening a pipe waits for its reader, so that is put off until there is something to write.
fn is_pipe(found: &fs::Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::FileTypeExt::is_fifo(&found.file_type());
    #[cfg(not(unix))]
    return !found.is_file();
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The full path of a file that need not exist, with every link followed.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    if let Ok(existing) = path.canonicalize() {
        return Ok(existing);
    }
    let folder = folder_of(path);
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
