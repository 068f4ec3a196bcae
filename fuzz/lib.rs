//! What the fuzz targets share. They go through the public API, as a user's file does.

use tornado_sim::{ErrorKind, Files, Options, Result, Scene, World};

/// With these files and no disk, so that a name in the input reaches nothing else.
pub fn options(files: &[(&str, &[u8])]) -> Options {
    let mut options = Options::default();
    (options.threads, options.files) = (Some(1), Files::in_memory());
    files.iter().for_each(|&(name, bytes)| options.files.insert(name, bytes));
    options
}

/// Builds a scene that has one structure with these keys.
pub fn structure(keys: &str, files: &[(&str, &[u8])]) -> Result<World> {
    World::with_options(&Scene::from_toml(&format!("version = 1\n[[structure]]\n{keys}"))?, &options(files))
}

/// What comes before the first `~`, and what comes after it.
pub fn halves(bytes: &[u8]) -> [&[u8]; 2] {
    let mut parts = bytes.splitn(2, |&byte| byte == b'~');
    [(); 2].map(|()| parts.next().unwrap_or_default())
}

/// The first file is the model. Bracing is slow, so only one length of it in sixteen gets that.
pub fn check_model(files: &[(&str, &[u8])]) {
    let (name, bytes) = files[0];
    let brace = bytes.len().is_multiple_of(16);
    check(structure(&format!("kind = 'mesh'\nfile = '{name}'\nfit = true\nbrace = {brace}"), files), name);
}

/// A file is refused as bad input and by name, or else gives a world whose numbers stay finite.
pub fn check(world: Result<World>, name: &str) {
    match world {
        Err(error) => assert!(error.kind() == ErrorKind::Input && error.to_string().contains(name), "{error}"),
        Ok(mut world) => {
            world.run(2);
            let bars = world.bars().flat_map(|bar| bar.ends);
            assert!(bars.chain(world.faces().flat_map(|face| face.corners)).flatten().all(f64::is_finite));
        }
    }
}
