//! Scenes as TOML text and files.

use super::{Form, Map, Mesh, PathKind, Scene, Structure, validate};
use crate::{Error, Files, Result, support::text};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::{
    ops::Range,
    path::{Path, PathBuf},
};

const MAX_BYTES: u64 = 64 << 20;
const OVER_A_MAP: &str = "version = 2
solver.kind = 'physical'
camera = { distance = 260, yaw = 20, pitch = 8 }
tornado = [{ model = 'vortex', ef = 3, core_radius = 30, path.kind = 'across' }]";

impl Scene {
    /// Opens a built-in scene by its name, or else a scene file. A model's file gives a scene in which that model
    /// stands in the default tornado's way, and a map's gives one in which an EF3 crosses that.
    pub fn open(name_or_path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(name_or_path, &Files::default())
    }

    /// Like [`Scene::open`], from these files. Build its world with the same [`Options::files`](crate::Options::files).
    pub fn open_with(name_or_path: impl AsRef<Path>, files: &Files) -> Result<Self> {
        let path = name_or_path.as_ref();
        let name = path.to_string_lossy();
        if let Some(built_in) = Self::built_ins().iter().find(|built_in| built_in.name == name) {
            return Self::from_toml(built_in.text);
        }
        if !files.has(path) && path.extension().is_none() && path.components().count() <= 1 {
            let names: Vec<&str> = Self::built_ins().iter().map(|built_in| built_in.name).collect();
            let hint = text::suggest(&name, &names);
            return Err(Error::input(format!("`{name}` is neither a file nor a built-in scene; {hint}")));
        }
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("snapshot")) {
            return Err(
                Error::input("this is a snapshot, not a scene; open it with `World::open_snapshot`").in_file(path)
            );
        }
        if Mesh::is_model(path) {
            let model = Structure::new(Form::Mesh(Mesh { fit: true, ..Mesh::new(path) }));
            return Ok(Self {
                structures: vec![model],
                ..Self::from_toml("version = 1\ncamera = { target = [0, 18, 0], distance = 65 }\n[[tornado]]")?
            });
        }
        if Map::is_map(path, files) {
            return Ok(Self {
                structures: vec![Structure::new(Form::Map(Map::new(path)))],
                ..Self::from_toml(OVER_A_MAP)?
            });
        }
        let scene = files.read_text(path, MAX_BYTES).and_then(|text| parse(&text, &name));
        let mistake = || what_it_is(path).filter(|_| files.has(path)).map(|it| Error::input(it).in_file(path));
        let mut scene = scene.map_err(|error| mistake().unwrap_or(error))?;
        let folder = path.parent().unwrap_or(Path::new(""));
        scene.files_mut().for_each(|file| *file = beside(folder, file, files));
        Ok(scene)
    }

    /// Reads a scene from TOML. The files that it names are relative to the working folder.
    pub fn from_toml(text: &str) -> Result<Self> {
        parse(text, "scene")
    }

    /// The scene as TOML, with every key spelt out.
    pub fn to_toml(&self) -> Result<String> {
        Ok(self.to_table()?.to_string())
    }

    /// Like [`Scene::to_toml`], for a file in `folder`: the files that the scene names are found from there.
    pub fn to_toml_in(&self, folder: impl AsRef<Path>) -> Result<String> {
        let absolute = |path: &Path| std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.into());
        let (mut scene, folder) = (self.clone(), absolute(folder.as_ref()));
        for file in scene.files_mut() {
            let whole = absolute(file);
            *file = whole.strip_prefix(&folder).unwrap_or(&whole).into();
        }
        scene.to_toml()
    }

    /// The files that the scene's structures, ground and tracks are read from. [`World::files`](crate::World::files) adds those
    /// that its models refer to.
    pub fn files(&self) -> Vec<PathBuf> {
        self.clone().files_mut().map(|file| file.clone()).collect()
    }

    /// Whether any of its structures, or of those that its keys add, is a model with a [role](Mesh::role) other than `edges`.
    #[doc(hidden)]
    pub fn has_model_roles(&self) -> bool {
        let added = self.keys.iter().filter_map(|key| key.add_structure.as_deref());
        self.structures.iter().chain(added).any(|it| matches!(&it.form, Form::Mesh(mesh) if mesh.has_role()))
    }

    fn files_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let image = self.ground.as_mut().and_then(|ground| ground.image.as_mut());
        let added = self.keys.iter_mut().filter_map(|key| key.add_structure.as_deref_mut());
        let tracks = self
            .tornadoes
            .iter_mut()
            .filter(|it| it.path.kind == PathKind::Track)
            .filter_map(|it| it.path.file.as_mut());
        self.structures.iter_mut().chain(added).flat_map(|structure| structure.files_mut()).chain(image).chain(tracks)
    }
}

/// A scene written on Windows names its files with backslashes, and should open anywhere.
fn beside(folder: &Path, file: &Path, files: &Files) -> PathBuf {
    let (as_typed, with_slashes) = (folder.join(file), folder.join(file.to_string_lossy().replace('\\', "/")));
    if !files.has(&as_typed) && files.has(&with_slashes) { with_slashes } else { as_typed }
}

/// What to do with a file that was given as a scene, if its name shows that it is something else.
fn what_it_is(path: &Path) -> Option<&'static str> {
    Some(match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "csv" | "tsv" | "xlsx" | "xls" | "ods" => {
            "this is a table, not a scene. Give both of your tables, as in `tornado view points.csv bars.csv`, or name them \
             in a .toml file:\n\n\
             version = 2\n[[tornado]]\n[[structure]]\nkind = 'table'\npoints = 'points.csv'\nbars = 'bars.csv'\n\n\
             A list of houses needs the columns `lat` and `lon`"
        }
        "png" | "jpg" | "jpeg" | "webp" | "bmp" | "tga" | "tif" | "tiff" => {
            "this is a picture, not a scene. For a heightmap, name it in a scene: `ground = { image = 'hills.png' }`"
        }
        "mtl" | "bin" => "this is a part of a model, not a scene. Open the .obj or .gltf file beside it",
        "zip" | "7z" | "rar" | "gz" => "this is an archive, not a scene. Unpack it, and open the scene or model in it",
        "json" | "yaml" | "yml" | "xml" => "this is not a scene. A scene is written in TOML, in a .toml file",
        _ => return None,
    })
}

fn parse(text: &str, name: &str) -> Result<Scene> {
    let text = text.trim_start_matches('\u{feff}');
    let table = text.parse();
    if table.is_err() && text.contains(|letter: char| letter < '\u{8}') {
        return Err(Error::input("this is not a text file; a scene is written in TOML").at(name));
    }
    if table.is_err()
        && let mended = text::unpasted(text)
        && mended != text
    {
        return parse(&mended, name);
    }
    let table = table.map_err(|error: toml::de::Error| {
        let line = error.span().and_then(|span| text[..text.floor_char_boundary(span.start)].rsplit('\n').next());
        quote(
            Error::input(format!("this is {}", syntax_fault(&error, line.unwrap_or_default()))),
            text,
            name,
            error.span(),
        )
    })?;
    validate::into_scene(table).map_err(|fault| {
        let span = locate(text, &fault.key);
        quote(fault.into(), text, name, span)
    })
}

/// `before` is the text that leads up to the error.
pub(super) fn syntax_fault(error: &toml::de::Error, before: &str) -> String {
    let is_escape = before.rsplit_once('"').is_some_and(|(_, open)| open.contains('\\'));
    let is_overflow = ["overflow", "too large"].iter().any(|words| error.message().contains(words));
    let hint = match (is_overflow, is_escape) {
        (true, _) => format!(". A whole number can be at most {}", i64::MAX),
        (_, true) => format!(". {}", text::BACKSLASH_HINT),
        _ => String::new(),
    };
    format!("not valid TOML: {}{hint}", error.message())
}

/// Where the deepest part of `key` that the text has is written.
fn locate(text: &str, key: &[String]) -> Option<Range<usize>> {
    let document = toml_edit::Document::parse(text).ok()?;
    let (mut item, mut span) = (document.as_item(), None);
    for part in key {
        let named = item.as_table_like().and_then(|table| table.get_key_value(part));
        let numbered = || item.get(part.parse::<usize>().ok()?);
        if let Some((key, inner)) = named {
            (item, span) = (inner, key.span().or(span));
        } else if let Some(inner) = numbered() {
            (item, span) = (inner, inner.span().or(span));
        }
    }
    span
}

/// Adds the file, the line number and the line itself to an error.
fn quote(error: Error, text: &str, name: &str, span: Option<Range<usize>>) -> Error {
    let Some(span) = span else { return error.at(name) };
    let line = text[..text.floor_char_boundary(span.start)].matches('\n').count() + 1;
    let source = Snippet::source(text).annotation(AnnotationKind::Primary.span(span));
    let picture = Renderer::plain().render(&[Group::with_level(Level::ERROR).element(source)]);
    Error::input(format!("{name}, line {line}: {error}\n{picture}"))
}
