"""TORNADO is the path of the program, whose results the module must match."""

import json
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from tornado_sim import Scene, World, sweep

VARY = {"tornado.0.peak_speed": np.array([40, 90]), "structure.0.roof_joints": ["toenails", "heavy-clips"]}


def tornado(*arguments):
    done = subprocess.run([os.environ["TORNADO"], *map(str, arguments), "--json"], check=True, capture_output=True)
    return json.loads(done.stdout)


def after(scene, ticks):
    world = World(Scene.open(scene) if isinstance(scene, str) else scene)
    world.run(ticks)
    return world


@pytest.mark.parametrize("name", ["town", "arena", "cottage"])
def test_the_hash_is_the_command_lines(name):
    assert after(name, 301).hash == tornado("run", name, "--ticks", 301)["hash"]


def test_damage_and_breaks_are_the_command_lines(tmp_path):
    tornado("run", "house", "--ticks", 600, "--buildings", tmp_path / "a.csv", "--breaks", tmp_path / "b.csv")
    world = after("house", 600)
    for table, file in [(world.damage(), "a.csv"), (world.breaks(), "b.csv")]:
        written = pd.read_csv(tmp_path / file)
        assert len(written) > 0 and set(table) <= set(written)
        for name, column in table.items():
            if column.dtype == object:
                assert [cell or "" for cell in column] == [cell if cell == cell else "" for cell in written[name]], name
            else:
                np.testing.assert_allclose(column, written[name], rtol=0.01, atol=0.51, err_msg=name)


def test_a_dictionary_makes_the_scene_that_it_came_from():
    scene = Scene.open("mixed").changed({"seed": np.int64(7), "gravity": 3.5})
    assert Scene(scene.to_dict()) == scene != Scene.open("mixed")
    assert scene.to_dict()["gravity"] == 3.5


def test_arrays_have_their_shapes_and_physical_values():
    world = after("pylon", 50)
    bars, poses = world.bars(), world.poses()
    assert bars["ends"].shape == (len(bars["id"]), 2, 3) and len(poses["id"]) >= len(bars["id"]) > 0
    assert bars["force"][["leg" in name for name in bars["name"]]].mean() < 0, "legs carry weight"
    np.testing.assert_allclose(np.linalg.norm(poses["rotation"], axis=1), 1, atol=1e-4)
    places = np.arange(24).reshape(2, 4, 3)
    wind = world.wind(places)
    assert wind.shape == places.shape and np.array_equal(wind[1, 2], world.wind(places[1, 2])) and wind.any()


def test_uplift_passes_the_roofs_weight():
    series = World(Scene.open("cottage")).watch("roof", 300)
    assert series["force"][0] < series["weight"][0] < np.nanmax(series["force"])


def test_a_take_and_a_pickle_carry_on_to_the_bit():
    world = after("town", 20)
    world.steer_tornado(0, 10, -20, 30)
    world.set("gravity", 4)
    world.run(20)
    copy = pickle.loads(pickle.dumps(world))
    for each in (world, copy):
        each.run(20)
    assert world.hash == copy.hash == after(world.take(), 60).hash != after("town", 60).hash


def test_a_cut_is_a_break_at_each_end():
    world = after("pylon", 1)
    world.cut(3)
    world.run(1)
    assert list(world.breaks()["cause"][world.breaks()["bar"] == 3]) == ["cut", "cut"]


def test_a_scenes_pickle_holds_its_files(tmp_path):
    model = tmp_path / "tent.obj"
    model.write_text("v 0 0 0\nv 4 0 0\nv 0 0 4\nv 1 3 1\nf 1 2 3\nf 1 2 4\nf 2 3 4\nf 3 1 4\n")
    scene = Scene.open(model)
    wanted, pickled = after(scene, 30).hash, pickle.dumps(scene)
    model.unlink()
    assert after(pickle.loads(pickled), 30).hash == wanted


def test_a_sweep_is_the_same_under_any_executor():
    def table(executor):
        return pd.DataFrame(sweep(Scene.open("cottage"), VARY, seeds=2, seconds=8, executor=executor))

    here = table(None)
    assert list(here["tornado.0.peak_speed"]) == [40] * 4 + [90] * 4 and here["dod"][:4].max() < here["dod"][4:].min()
    last = ["--set", "tornado.0.peak_speed=90", "--set", "structure.0.roof_joints=heavy-clips"]
    assert here["hash"][7] == tornado("run", "cottage", "--seconds", 8, "--seed", here["seed"][7], *last)["hash"]
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        pd.testing.assert_frame_equal(table(pool), here)
    with LocalCluster(n_workers=2, dashboard_address=None) as cluster, Client(cluster) as client:
        pd.testing.assert_frame_equal(table(client.get_executor()), here)


def test_a_sweep_warns_of_what_goes_amiss_in_its_runs():
    scene = Scene.open("cottage").changed({"key": [{"at": 0.1, "cut": 99999}]})
    with pytest.warns(UserWarning, match="seed.*99999.*7 of the runs") as caught:
        sweep(scene, seeds=7, seconds=0.2)
    assert len(caught) == 5


@pytest.mark.parametrize(
    "call", [lambda: after("town", 10**12), lambda: sweep(Scene.open("town"), seeds=4, seconds=80_000)]
)
def test_other_threads_run_and_ctrl_c_stops_it(call):
    # A job in the background starts with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        call()


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: Scene.open("nowhere.toml"), ValueError, "nowhere.toml"),
        (lambda: Scene({"version": 2, "gravty": 1}), ValueError, "gravty"),
        (lambda: Scene("town"), TypeError, "Scene.open"),
        (lambda: Scene.open("town").set("gravity", float("nan")), ValueError, "gravity"),
        (lambda: Scene.open("town").set("gravity", object()), TypeError, "cannot hold"),
        (lambda: World.from_snapshot(b"nonsense"), ValueError, "snapshot"),
        (lambda: after("town", -1), OverflowError, "negative"),
        (lambda: after("town", 0).wind([1, 2]), ValueError, "x, y and z"),
        (lambda: after("town", 0).picture(colour="pink"), ValueError, "natural"),
        (lambda: after("town", 0).picture((0, 5)), ValueError, "0"),
        (lambda: sweep(Scene.open("town"), {"gravity": "123"}), TypeError, "list of values"),
        (lambda: sweep(Scene.open("town"), seeds=0), ValueError, "no values"),
        (lambda: sweep(Scene.open("town"), seeds=10**12), ValueError, "at most"),
    ],
)
def test_bad_input_raises_an_ordinary_exception(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_picture_shows_in_a_notebook_and_saves(tmp_path):
    picture = after("cottage", 10).picture((160, 90), quality="low")
    picture.save(tmp_path / "a.png")
    assert picture.pixels.shape == (90, 160, 4) and picture.pixels[..., :3].std() > 10
    assert picture._repr_png_() == (tmp_path / "a.png").read_bytes()


def test_the_lesson_finds_that_clips_save_roofs():
    lesson = Path(__file__).parent.parent / "lessons/roof_clips.py"
    said = subprocess.run([sys.executable, lesson], check=True, capture_output=True, text=True).stdout
    assert 500 < int(re.search(r"clips save ([\d,]+)", said)[1].replace(",", "")) < 4_000, said
