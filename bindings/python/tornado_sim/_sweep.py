"""Runs one scene over values of its keys, and over seeds."""

import itertools
import math
import os
import warnings
from collections.abc import Iterable, Mapping
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor, wait
from threading import Event
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tornado_sim._native import Scene, World

Columns = dict[str, NDArray[Any]]
Outcome = tuple[Columns, list[str]]

TICKS_PER_SECOND = 50
MOST_RUNS = 1_000_000
LONGEST_SECONDS = 86_400
MOST_WARNINGS = 5


def sweep(
    scene: Scene,
    vary: Mapping[str, Iterable[object]] | None = None,
    *,
    seeds: int = 1,
    seconds: float = 30,
    executor: Executor | None = None,
) -> Columns:
    """Runs every combination of the values in `vary`, with so many seeds, counting up from the scene's.

    The table has a row for each building of each run: the varied keys, `seed`, the run's `hash`, and then the columns
    of `World.damage`. It is the same under any executor. With none, the runs share this machine's cores.
    """
    if not 0 <= seconds <= LONGEST_SECONDS:
        raise ValueError(f"seconds must be from 0 to {LONGEST_SECONDS}, not {seconds}")
    changes, ticks = plan(scene, vary or {}, seeds), round(seconds * TICKS_PER_SECOND)
    scenes = [scene.changed(change) for change in changes]
    outcomes = run_here(scenes, ticks) if executor is None else run_all(executor, scenes, ticks)
    amiss = [(change, notices[0]) for change, (_, notices) in zip(changes, outcomes, strict=True) if notices]
    for change, notice in amiss[:MOST_WARNINGS]:
        warnings.warn(f"with {change}: {notice} ({len(amiss)} of the runs had warnings)", stacklevel=2)
    tables = [table for table, _ in outcomes]
    counts = [len(table["hash"]) for table in tables]
    varied = {key: column([change[key] for change in changes]).repeat(counts) for key in changes[0]}
    return varied | {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}


def plan(scene: Scene, vary: Mapping[str, Iterable[object]], seeds: int) -> list[dict[str, object]]:
    if "seed" in vary:
        raise ValueError("the seed is varied by `seeds`. Vary another key")
    lists: dict[str, list[object]] = {}
    for key, values in [*vary.items(), ("seed", range(scene.seed, scene.seed + seeds))]:
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise TypeError(f"{key} needs a list of values, not {values!r}")
        lists[key] = list(itertools.islice(values, MOST_RUNS + 1))
        if not lists[key]:
            raise ValueError(f"{key} has no values")
    if math.prod(map(len, lists.values())) > MOST_RUNS:
        raise ValueError(f"a sweep has at most {MOST_RUNS:,} runs")
    return [dict(zip(lists, values, strict=True)) for values in itertools.product(*lists.values())]


def column(values: list[object]) -> NDArray[Any]:
    """NumPy alone would give lists an axis of their own, and turn numbers among words into words."""
    if all(isinstance(value, int | float | np.number) for value in values):
        return np.array(values)
    return np.fromiter(values, dtype=object)


def run(scene: Scene, ticks: int, stop: Event | None = None) -> Outcome:
    world = World(scene, threads=1)
    while world.ticks < ticks:
        if stop and stop.is_set():
            raise CancelledError
        world.run(min(5, ticks - world.ticks))
    damage = world.damage()
    return {"hash": np.full(len(damage["kind"]), world.hash, dtype=object)} | damage, world._notices()


def run_all(executor: Executor, scenes: list[Scene], ticks: int, stop: Event | None = None) -> list[Outcome]:
    futures = [executor.submit(run, scene, ticks, stop) for scene in scenes]
    try:
        return [result_of(future) for future in futures]
    finally:
        for future in futures:
            future.cancel()


def result_of(future: Future[Outcome]) -> Outcome:
    """Ctrl-C does not end an endless wait on every system."""
    while not wait([future], timeout=0.1).done:
        pass
    return future.result()


def run_here(scenes: list[Scene], ticks: int) -> list[Outcome]:
    """Ctrl-C reaches only the main thread, which must tell the others."""
    stop = Event()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        try:
            return run_all(pool, scenes, ticks, stop)
        finally:
            stop.set()
