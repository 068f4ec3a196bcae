"""Does the steps of docs/blender.md in Blender, and renders its picture. Run it through check-bakes."""

import logging
import math
import random
import runpy
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy
import numpy as np

ROOT = Path(__file__).parent.parent
PAGE = ROOT / "docs/blender.md"
FRAME = 84
SIZE = (800, 450)

Colour = tuple[float, float, float]
Place = tuple[float, float, float]


def plain(name: str, colour: Colour) -> Any:
    material = bpy.data.materials.new(name)
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value, inputs["Roughness"].default_value = (*colour, 1), 0.9
    return material


def textured(name: str, pixel: Callable[[int, int], tuple[float, ...]], is_cut_out: bool = False) -> Any:
    material, image = plain(name, (1, 1, 1)), bpy.data.images.new(name, 128, 128, alpha=is_cut_out)
    image.pixels = [part for y in range(128) for x in range(128) for part in pixel(x, y)]
    nodes, links = material.node_tree.nodes, material.node_tree.links
    texture = nodes.new("ShaderNodeTexImage")
    texture.image = image
    for output, socket in [("Color", "Base Color"), ("Alpha", "Alpha")][: 1 + is_cut_out]:
        links.new(texture.outputs[output], nodes["Principled BSDF"].inputs[socket])
    return material


def courses(colour: Colour, joint: Colour) -> Callable[[int, int], tuple[float, ...]]:
    def pixel(x: int, y: int) -> tuple[float, ...]:
        along = (x + y // 8 % 2 * 8) % 128
        shade = random.Random(along // 16 * 99 + y // 8).uniform(0.8, 1.15)
        return (*(joint if along % 16 == 0 or y % 8 == 0 else (part * shade for part in colour)), 1)

    return pixel


def leaves(x: int, y: int) -> tuple[float, ...]:
    leaf = random.Random(x // 6 * 99 + y // 6).random()
    return 0.15 + 0.2 * leaf, 0.35 + 0.25 * leaf, 0.1, leaf > 0.35 + math.hypot(x - 64, y - 64) ** 3 / 64**3


def finish(name: str, material: Any, metres: float = 0) -> None:
    """Names and paints the newest object. With `metres`, its texture repeats at that size."""
    bpy.context.object.name = name
    bpy.context.object.data.materials.append(material)
    if metres:
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.uv.cube_project(cube_size=metres)
        bpy.ops.object.mode_set(mode="OBJECT")


def box(name: str, at: Place, sides: Place, material: Any, metres: float = 0) -> None:
    bpy.ops.mesh.primitive_cube_add(size=1, location=at, scale=sides)
    finish(name, material, metres)


def model_cottage() -> None:
    white, glass = plain("paint", (0.85, 0.85, 0.8)), plain("glass", (0.03, 0.06, 0.1))
    box("walls", (0, 0, 1.5), (11, 7, 3), textured("brick", courses((0.62, 0.3, 0.2), (0.75, 0.72, 0.66))), 2)
    box("roof", (0, 0, 4.2), (11.8, 7.8, 2.4), textured("slate", courses((0.3, 0.34, 0.4), (0.15, 0.16, 0.2))), 3)
    for vertex in bpy.context.object.data.vertices:
        if vertex.co.z > 0:
            vertex.co.x, vertex.co.y = vertex.co.x * 0.5, 0
    for x in (-3.8, -1.8, 1.8, 3.8):
        box("window frame", (x, -3.5, 1.7), (1.2, 0.08, 1.3), white)
        box("window", (x, -3.5, 1.7), (1, 0.12, 1.1), glass)
    box("door", (0, -3.5, 1.05), (1, 0.1, 2.1), plain("door", (0.05, 0.2, 0.1)))
    for picket in range(48):
        box("picket", (picket / 4 - 6, -7, 0.55), (0.12, 0.02, 1.1), white)
    box("fence rail", (0, -6.97, 0.75), (12, 0.04, 0.08), white)


def model_tree() -> None:
    bpy.ops.mesh.primitive_cone_add(vertices=8, radius1=0.25, radius2=0.08, depth=6, location=(9.5, -2, 3))
    finish("trunk", plain("bark", (0.12, 0.08, 0.05)))
    material, dice = textured("leaves", leaves, True), random.Random(1)
    for _ in range(70):
        at = (9.5 + dice.gauss(0, 0.9), -2 + dice.gauss(0, 0.9), 5 + dice.gauss(0, 0.9))
        bpy.ops.mesh.primitive_plane_add(size=2, location=at, rotation=[dice.uniform(0, 3) for _ in range(3)])
        finish("tree", material)
    for thing in bpy.data.objects:
        thing.select_set(thing.name.startswith(("tree", "trunk")))
    bpy.ops.object.join()


def add_camera() -> None:
    bpy.ops.object.camera_add(rotation=(math.radians(92), 0, math.radians(-14)))
    bpy.context.object.data.lens = 26
    for frame, x in ((0, -9), (288, 0)):
        bpy.context.object.location = (x, -23, 3)
        bpy.context.object.keyframe_insert("location", frame=frame)


def follow_the_page(folder: Path) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    for step in (model_cottage, model_tree, add_camera):
        step()
    bpy.ops.export_scene.gltf(filepath=str(folder / "cottage.glb"), export_apply=True, export_cameras=True)
    blocks = [block.split("\n", 1) for block in PAGE.read_text().split("```")[1::2]]
    (folder / "shot.toml").write_text(dict(blocks)["toml"])
    for line in (line for kind, text in blocks if kind == "sh" for line in text.splitlines()):
        if line.startswith(("tornado inspect", "tornado bake")):
            subprocess.run([Path(sys.argv[1]).resolve(), *shlex.split(line)[1:]], cwd=folder, check=True)


def open_bake(baked: Path) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(baked))
    runpy.run_path(str(ROOT / "examples/blender/import_storm.py"))["import_storm"](baked.with_name(baked.stem + "-storm.json"))
    scene = bpy.context.scene
    scene.camera = next(thing for thing in bpy.data.objects if thing.type == "CAMERA")
    bpy.ops.mesh.primitive_plane_add(size=4000)
    finish("ground", plain("grass", (0.06, 0.1, 0.025)))
    bpy.ops.object.light_add(type="SUN", rotation=(math.radians(62), 0, math.radians(-50)))
    bpy.context.object.data.energy, bpy.context.object.data.color = 3, (1, 0.88, 0.7)
    scene.world = bpy.data.worlds.new("sky")
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.2, 0.25, 0.33, 1)
    scene.render.engine, scene.cycles.samples, scene.cycles.transparent_max_bounces = "CYCLES", 8, 40
    scene.render.resolution_x, scene.render.resolution_y = SIZE
    scene.view_settings.view_transform = "Standard"


def render(frame: int, picture: Path) -> None:
    bpy.context.scene.frame_set(frame)
    bpy.context.scene.render.filepath = str(picture)
    bpy.ops.render.render(write_still=True)


def side_by_side(pictures: list[Path], path: Path) -> None:
    halves = [np.array(bpy.data.images.load(str(picture)).pixels).reshape(*SIZE[::-1], 4) for picture in pictures]
    image = bpy.data.images.new("both", len(halves) * SIZE[0], SIZE[1])
    image.pixels, image.file_format = np.concatenate(halves, 1).ravel(), "JPEG"
    image.save(filepath=str(path), quality=85)


def main(folder: Path) -> None:
    follow_the_page(folder)
    ours = f"render shot.toml --camera-from cottage.glb --seconds {5 + FRAME / 24} --size {SIZE[0]}x{SIZE[1]} -o ours.png"
    subprocess.run([Path(sys.argv[1]).resolve(), *ours.split()], cwd=folder, check=True)
    open_bake(folder / "shot.glb")
    render(FRAME, folder / "cycles.png")
    side_by_side([folder / "ours.png", folder / "cycles.png"], PAGE.with_suffix(".jpg"))


if __name__ == "__main__":
    logging.disable(logging.INFO)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
