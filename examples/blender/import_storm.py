"""Adds the storm of `tornado bake --storm` to a Blender scene: the funnel as a volume, the scar, and the breaks and blows.

    blender shot.blend --python import_storm.py -- shot-storm.json

Run from Blender's text editor, it asks for the file.
"""

import json
import sys
from pathlib import Path
from typing import Any

import bpy

# Nested shells give a funnel soft edges: each has a share of its radius, and its density for each metre.
SHELLS = ((0.55, 0.06), (0.8, 0.025), (1.0, 0.01))
CLOUD, DUST, SOIL = (0.55, 0.56, 0.6, 1), (0.5, 0.38, 0.27, 1), (0.1, 0.065, 0.04, 1)
# The dust's radius at each height, both as multiples of `dust_radius`.
SKIRT = ((0.0, 0.9), (0.3, 1.3), (0.8, 1.5), (1.4, 1.1), (2.0, 0.3))

Place = tuple[float, float, float]
Colour = tuple[float, float, float, float]
Sections = list[tuple[Place, float]]


def z_up(at: list[float]) -> Place:
    return at[0], -at[2], at[1]


def link(name: str, data: Any) -> Any:
    thing = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(thing)
    return thing


def smoke(colour: Colour, density: float) -> Any:
    material = bpy.data.materials.new("storm")
    nodes, links = material.node_tree.nodes, material.node_tree.links
    nodes.remove(nodes["Principled BSDF"])
    volume, noise, ramp, place = (
        nodes.new("ShaderNode" + kind) for kind in ("VolumePrincipled", "TexNoise", "MapRange", "NewGeometry")
    )
    volume.inputs["Color"].default_value = colour
    noise.inputs["Scale"].default_value, noise.inputs["Detail"].default_value = 0.09, 3
    for name, value in (("From Min", 0.42), ("From Max", 0.65), ("To Max", 2.5 * density)):
        ramp.inputs[name].default_value = value
    links.new(place.outputs["Position"], noise.inputs["Vector"])
    links.new(noise.outputs[0], ramp.inputs["Value"])
    links.new(ramp.outputs[0], volume.inputs["Density"])
    links.new(volume.outputs[0], nodes["Material Output"].inputs["Volume"])
    return material


def add_column(name: str, frames: list[Sections], colour: Colour, frame_step: float) -> None:
    curve = bpy.data.curves.new(name, "CURVE")
    curve.dimensions, curve.bevel_resolution, curve.use_fill_caps = "3D", 6, True
    points = curve.splines.new("POLY").points
    points.add(max(map(len, frames)) - 1)
    for frame, sections in enumerate(frames):
        for index, point in enumerate(points):
            place, point.radius = sections[index] if sections else (point.co[:3], 0.0)
            point.co = (*place, 1)
            for path in ("co", "radius"):
                point.keyframe_insert(path, frame=frame * frame_step)
    for share, density in SHELLS:
        shell = curve.copy()
        shell.bevel_depth = share
        shell.materials.append(smoke(colour, density))
        link(name, shell)


def cloud_of(funnel: dict[str, Any]) -> Sections:
    return list(zip(map(z_up, funnel["axis"]), funnel["radii"], strict=True))


def dust_of(funnel: dict[str, Any]) -> Sections:
    (x, y, z), size = z_up(funnel["axis"][0]), funnel["dust_radius"]
    return [((x, y, z + 0.05 + height * size), width * size) for height, width in SKIRT]


def add_events(name: str, events: list[dict[str, Any]], frame_step: float) -> None:
    """Bare vertices, with the attributes `frame` and `energy` for geometry nodes to use."""
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata([z_up(event["at"]) for event in events], [], [])
    for key, scale in (("frame", frame_step), ("energy", 1.0)):
        values = [event.get(key, 0) * scale for event in events]
        mesh.attributes.new(key, "FLOAT", "POINT").data.foreach_set("value", values)
    link(name, mesh)


def add_scar(scar: dict[str, Any], folder: Path) -> None:
    (west, north), (east, south) = scar["low"], scar["high"]
    mesh = bpy.data.meshes.new("scar")
    corners = [(west, south), (east, south), (east, north), (west, north)]
    mesh.from_pydata([z_up([x, 0.004, z]) for x, z in corners], [], [range(4)])
    mesh.uv_layers.new()
    material = bpy.data.materials.new("scar")
    soil, image = material.node_tree.nodes["Principled BSDF"], material.node_tree.nodes.new("ShaderNodeTexImage")
    soil.inputs["Base Color"].default_value, soil.inputs["Roughness"].default_value = SOIL, 1
    image.image = bpy.data.images.load(str(folder / scar["file"]))
    image.image.colorspace_settings.name = "Non-Color"
    material.node_tree.links.new(image.outputs["Color"], soil.inputs["Alpha"])
    mesh.materials.append(material)
    link("scar", mesh)


def import_storm(path: Path) -> None:
    storm, render = json.loads(path.read_text(encoding="utf-8")), bpy.context.scene.render
    frame_step = render.fps / render.fps_base / storm["fps"]
    for tornado in sorted({funnel["tornado"] for frame in storm["funnels"] for funnel in frame}):
        own = [next((it for it in frame if it["tornado"] == tornado), None) for frame in storm["funnels"]]
        for name, sections_of, colour in (("funnel", cloud_of, CLOUD), ("dust", dust_of, DUST)):
            add_column(name, [sections_of(funnel) if funnel else [] for funnel in own], colour, frame_step)
    for name in ("breaks", "impacts"):
        add_events(name, storm[name], frame_step)
    add_scar(storm["scar"], path.resolve().parent)


def ask_for_file() -> None:
    def execute(operator: Any, _context: Any) -> set[str]:
        import_storm(Path(operator.filepath))
        return {"FINISHED"}

    def invoke(operator: Any, context: Any, _event: Any) -> set[str]:
        context.window_manager.fileselect_add(operator)
        return {"RUNNING_MODAL"}

    members = {"bl_idname": "import_scene.storm", "bl_label": "Import storm", "execute": execute, "invoke": invoke}
    members["__annotations__"] = {"filepath": bpy.props.StringProperty(subtype="FILE_PATH")}
    bpy.utils.register_class(type("ImportStorm", (bpy.types.Operator,), members))
    bpy.ops.import_scene.storm("INVOKE_DEFAULT")


if __name__ == "__main__":
    if "--" in sys.argv[:-1]:
        import_storm(Path(sys.argv[-1]))
    else:
        ask_for_file()
