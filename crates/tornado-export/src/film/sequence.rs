//! The names of numbered files.

use std::path::{Path, PathBuf};

/// A name that has `%d` or the like in it, such as `shot-%04d.png`.
pub struct Sequence {
    pattern: PathBuf,
    before: String,
    digits: usize,
    after: String,
}

impl Sequence {
    /// `None` if the file's own name has no such mark.
    pub fn of(pattern: &Path) -> Option<Self> {
        let name = pattern.file_name()?.to_str()?;
        name.rmatch_indices('%').find_map(|(at, _)| {
            let (digits, after) = name[at + 1..].split_once('d')?;
            let digits =
                if digits.is_empty() { 0 } else { digits.strip_prefix('0')?.parse().ok().filter(|&it| it < 20)? };
            Some(Self { pattern: pattern.into(), before: name[..at].into(), digits, after: after.into() })
        })
    }

    /// The first frame, which is 0, has the number 1.
    pub fn path(&self, frame: u64) -> PathBuf {
        self.pattern.with_file_name(format!("{}{:02$}{3}", self.before, frame + 1, self.digits, self.after))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_mark_in_the_name_itself_is_numbered() {
        let seventh = |name: &str| Sequence::of(Path::new(name)).map(|it| it.path(6));
        assert_eq!(seventh("a/50%-%04d.png"), Some("a/50%-0007.png".into()));
        assert_eq!(seventh("%d.png"), Some("7.png".into()));
        assert!(["100% done.png", "%04d/a.png", "a%20dog.png"].map(seventh).iter().all(Option::is_none));
    }
}
