//! Outputs that name a file which the program was started with, as `/dev/stdout` and `/dev/fd/3` do.
//!
//! Opening such a path anew would lose the shell's place in the file, and replacing it would lose the file.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, BorrowedFd, FromRawFd, RawFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

const MOST_LINKS: usize = 40;

/// A handle on the open file that `path` stands for, if it stands for one.
pub fn open(path: &Path) -> io::Result<Option<File>> {
    let Some((folder, number)) = find(path) else {
        // `--bars log >> log` names standard output too.
        let [out, err] = [io::stdout().as_fd(), io::stderr().as_fd()].map(|standard| same_file(standard, path));
        return Ok(out.or(err));
    };
    if folder.starts_with("/dev") || fs::canonicalize("/proc/self").is_ok_and(|own| folder.starts_with(own)) {
        inherited(number).map(Some)
    } else {
        File::options().append(true).open(path).map(Some)
    }
}

pub fn is_standard_output(path: &Path) -> bool {
    // What goes to a terminal or to /dev/null is not mixed into anything that is read later.
    use std::os::unix::fs::FileTypeExt;
    same_file(io::stdout().as_fd(), path)
        .is_some_and(|file| file.metadata().is_ok_and(|it| !it.file_type().is_char_device()))
}

fn same_file(descriptor: BorrowedFd, path: &Path) -> Option<File> {
    let file = File::from(descriptor.try_clone_to_owned().ok()?);
    let (own, named) = (file.metadata().ok()?, path.metadata().ok()?);
    ((own.dev(), own.ino()) == (named.dev(), named.ino())).then_some(file)
}

/// Follows links until one lies in a folder of descriptors.
fn find(path: &Path) -> Option<(PathBuf, RawFd)> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let folder = super::folder_of(&path).canonicalize().ok()?;
        if folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd") {
            return Some((folder, path.file_name()?.to_str()?.parse().ok()?));
        }
        path = folder.join(fs::read_link(&path).ok()?);
    }
    None
}

#[allow(unsafe_code)]
fn inherited(number: RawFd) -> io::Result<File> {
    // SAFETY: these commands touch no memory, and give -1 for a descriptor that is not open.
    let control = |command| unsafe { libc::fcntl(number, command, 0) };
    // All that we open ourselves is closed on exec, and nothing that we inherited is.
    if control(libc::F_GETFD) != 0 || control(libc::F_GETFL) & libc::O_ACCMODE == libc::O_RDONLY {
        return Err(io::Error::other(format!("descriptor {number} is not open for writing")));
    }
    match control(libc::F_DUPFD_CLOEXEC) {
        -1 => Err(io::Error::last_os_error()),
        // SAFETY: the copy is open, and nothing else owns it.
        copy => Ok(unsafe { File::from_raw_fd(copy) }),
    }
}
