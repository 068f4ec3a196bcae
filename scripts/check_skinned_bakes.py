"""Bakes a scene as a skinned GLB, as USD and with a vertex-animation texture, and compares where each reader puts the
vertices. Run it through check-bakes."""

import json
import logging
import struct
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import bpy
import moderngl
import numpy as np
import OpenEXR
from check_bakes import FPS, is_valid, tornado
from mathutils.kdtree import KDTree
from pxr import Usd, UsdGeom

SHADER = Path(__file__).parent.parent / "examples/vat/rigid.glsl"
MAIN = """uniform sampler2D vat; uniform float frame; in vec3 at; in vec2 piece; out vec3 moved;
void main() { vec3 normal = vec3(0.0, 1.0, 0.0); moved = at; vat_move(vat, piece.x, frame, moved, normal); }"""
FRAMES = (0, 2 * FPS, 4 * FPS, 6 * FPS)
TOLERANCE = 0.03  # metres

Clouds = list[Any]
"""For each of FRAMES, an array of vertices."""


def blender(path: Path) -> Clouds:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    started = time.monotonic()
    if path.suffix == ".glb":
        bpy.ops.import_scene.gltf(filepath=str(path), disable_bone_shape=True)
    else:
        bpy.ops.wm.usd_import(filepath=str(path))
    print(f"Blender imports {path.name}, {path.stat().st_size / 1e6:.0f} MB, in {time.monotonic() - started:.1f} s")
    clouds = []
    for frame in FRAMES:
        bpy.context.scene.frame_set(frame)
        parts = []
        for instance in bpy.context.evaluated_depsgraph_get().object_instances:
            if instance.object.type == "MESH":
                own, matrix = np.array([it.co for it in instance.object.data.vertices]), np.array(instance.matrix_world)
                parts.append(own.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3])
        clouds.append(np.concatenate(parts)[:, [0, 2, 1]] * [1, 1, -1])
    return clouds


def openusd(path: Path) -> Clouds:
    stage, clouds = Usd.Stage.Open(str(path)), []
    for frame in FRAMES:
        parts = [np.array(prim.GetAttribute("points").Get()) for prim in stage.Traverse() if prim.GetName() == "still"]
        for instancer in (UsdGeom.PointInstancer(it) for it in stage.Traverse() if it.IsA(UsdGeom.PointInstancer)):
            places = map(np.array, instancer.ComputeInstanceTransformsAtTime(frame, frame))
            for prototype, matrix in zip(instancer.GetPrototypesRel().GetTargets(), places, strict=True):
                own = np.array(stage.GetPrimAtPath(prototype).GetAttribute("points").Get())
                parts.append(own @ matrix[:3, :3] + matrix[3, :3])
        clouds.append(np.concatenate(parts))
    return clouds


def shader(path: Path) -> Clouds:
    data = path.read_bytes()
    end = 20 + struct.unpack_from("<I", data, 12)[0]
    document = json.loads(data[20:end])

    def joined(attribute: str) -> bytes:
        accessors = (it["attributes"][attribute] for mesh in document["meshes"] for it in mesh["primitives"])
        views = (document["bufferViews"][document["accessors"][index]["bufferView"]] for index in accessors)
        return b"".join(data[end + 8 + view["byteOffset"] :][: view["byteLength"]] for view in views)

    texels = OpenEXR.File(str(path.with_name(path.stem + "-vat.exr"))).channels()["RGBA"].pixels
    gl = moderngl.create_context(standalone=True, backend="egl")
    program = gl.program(vertex_shader="#version 330\n" + SHADER.read_text() + MAIN, varyings=["moved"])
    gl.texture(texels.shape[1::-1], 4, texels.tobytes(), dtype="f4").use()
    gl.simple_framebuffer((1, 1)).use()
    inputs = [(gl.buffer(joined("POSITION")), "3f", "at"), (gl.buffer(joined("TEXCOORD_1")), "2f", "piece")]
    vertices, moved, clouds = gl.vertex_array(program, inputs), gl.buffer(reserve=inputs[0][0].size), []
    for frame in FRAMES:
        program["frame"] = frame
        vertices.transform(moved, moderngl.POINTS)
        clouds.append(np.frombuffer(moved.read(), "f4").reshape(-1, 3))
    return clouds


def farthest(cloud: Any, other: Any) -> float:
    tree = KDTree(len(other))
    for index, place in enumerate(other):
        tree.insert(place, index)
    tree.balance()
    return float(max(tree.find(place)[2] for place in cloud))


def agrees(name: str, clouds: Clouds, wanted: Clouds) -> bool:
    worst = max(max(farthest(*pair), farthest(*pair[::-1])) for pair in zip(clouds, wanted, strict=True))
    print(f"{name}: {len(clouds[0])} vertices, the worst {1000 * worst:.1f} mm from the shader's")
    return worst < TOLERANCE


def main(folder: Path, scene: list[str]) -> bool:
    glb, usda, vat = (folder / name for name in ("skinned.glb", "skinned.usda", "textured.glb"))
    for path, layout in ((glb, "--skinned"), (usda, "--skinned"), (vat, "--vat")):
        tornado("bake", *scene, "-o", path, layout, "--from", 6, "--seconds", 12)
    wanted = shader(vat)
    readers = [("OpenUSD", openusd, usda), ("Blender, GLB", blender, glb), ("Blender, USD", blender, usda)]
    moves = farthest(wanted[-1], wanted[0]) > 1
    return all([moves, is_valid(glb), is_valid(vat), *(agrees(name, read(path), wanted) for name, read, path in readers)])


if __name__ == "__main__":
    logging.disable(logging.INFO)
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not main(Path(scratch), sys.argv[2:] or ["suburb", "--set", "structure.0.houses=6"]))
