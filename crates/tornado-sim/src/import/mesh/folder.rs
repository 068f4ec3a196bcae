//! The files that a model refers to. A model may come from anyone, so it does not get to choose where we connect.

use std::{
    borrow::Cow,
    cell::RefCell,
    collections::BTreeSet,
    path::{Component, Path, PathBuf},
};

use super::PolyMesh;
use crate::{
    Error, Result,
    support::{
        files::{Resolver, normalised},
        text::quoted,
    },
};

pub(crate) struct Folder<'a> {
    path: &'a Path,
    resolver: &'a Resolver,
    /// The names of the files that were read from elsewhere.
    outside: RefCell<BTreeSet<String>>,
}

impl<'a> Folder<'a> {
    pub fn of(model: &'a Path, resolver: &'a Resolver) -> Self {
        Self { path: model.parent().unwrap_or(Path::new("")), resolver, outside: RefCell::default() }
    }

    /// The first of a file's likely `names` that is there, or else the first. It is listed among the world's files.
    pub fn find(&self, names: &[&str]) -> Result<String> {
        let is_there = |name: &&&str| self.locate(name).is_ok_and(|path| self.resolver.files.has(&path));
        let name = names.iter().find(is_there).unwrap_or(&names[0]);
        self.resolver.note(&self.locate(name)?);
        Ok(with_slashes(name))
    }

    /// Reads what [`Folder::find`] found.
    pub fn read(&self, name: &str, max_bytes: u64) -> Result<Cow<'a, [u8]>> {
        let bytes = self.resolver.files.read(&self.locate(name)?, max_bytes)?;
        let whole = |path: &Path| normalised(&std::path::absolute(Path::new(".").join(path)).unwrap_or_default());
        let stays_below = normalised(name.as_ref()).components().all(|part| matches!(part, Component::Normal(_)));
        if !stays_below && !whole(&self.locate(name)?).starts_with(whole(self.path)) {
            self.outside.borrow_mut().insert(name.into());
        }
        Ok(bytes)
    }

    pub fn warn_of_outside_files(&self, model: &mut PolyMesh) {
        for name in self.outside.take() {
            model.warn(format!("it reads {}, which is outside its folder", quoted(&name)));
        }
    }

    fn locate(&self, name: &str) -> Result<PathBuf> {
        let path = with_slashes(name);
        // Windows connects to such a host, and offers it the user's credentials, on merely being asked if a file exists.
        if path.starts_with("//") || path.starts_with("/??/") || path.contains("://") {
            return Err(Error::input(format!(
                "{} is not a local file, and a model may not reach the network. Put the file beside the model",
                quoted(name)
            )));
        }
        Ok(self.path.join(path))
    }
}

fn with_slashes(name: &str) -> String {
    name.replace('\\', "/")
}
