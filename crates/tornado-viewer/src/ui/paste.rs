//! Reading pasted text as the name of a file.

use std::path::PathBuf;

use percent_encoding::percent_decode_str;

/// File managers copy a list of `file:` URIs or of paths, and Windows puts a path in quotes.
pub fn paths(text: &str) -> Vec<PathBuf> {
    let lines = || text.lines().map(|line| line.trim().trim_matches('"')).filter(|line| !line.is_empty());
    let uris: Vec<_> = lines().filter_map(from_uri).collect();
    if uris.is_empty() { lines().map(PathBuf::from).collect() } else { uris }
}

/// Only for a file of this machine.
fn from_uri(uri: &str) -> Option<PathBuf> {
    let rest = uri.strip_prefix("file://")?;
    let path = percent_decode_str(rest.strip_prefix("localhost").unwrap_or(rest)).decode_utf8().ok()?;
    let below_root = path.strip_prefix('/')?;
    Some(if cfg!(windows) { below_root.into() } else { path.as_ref().into() })
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_read_however_it_was_copied() {
        for text in [
            "/a b/é.toml\n",
            " \"/a b/é.toml\"",
            "file:///a%20b/%C3%A9.toml\r\n",
            "x-special/nautilus-clipboard\ncopy\nfile://localhost/a%20b/é.toml\n",
        ] {
            assert_eq!(paths(text), [PathBuf::from("/a b/é.toml")], "{text}");
        }
    }
}
