#!/usr/bin/env python3
"""Prints the gust at which half of each kind of structure reach each degree of damage, beside the Enhanced Fujita scale's.

Usage: ef_ladder.py PROGRAM [TITLE]...
"""

import csv
import os
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import accumulate, chain
from pathlib import Path

MPH = 0.44704
COUNT = 50
APART = 60
TRAVEL = 20
UPROOTED = 3
SPEEDS = (85, 68, 55, 45, 36, 28, 20, 12)

# The scale's lower, expected and upper gust in mph, from the first degree on (Texas Tech University, 2006).
HOUSE = "53 65 80, 63 79 97, 79 96 114, 81 97 116, 103 121 141, 104 122 142, 113 132 153, 127 152 178, 142 170 198, 165 200 220"
BARN = "53 62 78, 61 74 91, 68 83 102, 78 90 110, 77 93 114, 81 97 119, 83 99 118, 94 112 131"
MOBILE_HOME = "51 61 76, 61 74 92, 72 87 103, 73 89 112, 84 98 114, 87 105 123, 96 109 128, 101 118 136, 110 127 148"
HARDWOOD = "48 60 72, 61 74 88, 76 91 118, 93 110 134, 123 143 167"
SOFTWOOD = "48 60 72, 62 75 88, 73 87 113, 88 104 128, 112 131 153"
POLE = "70 83 98, 80 99 114, 85 108 130, 98 118 142"

KINDS = {
    "House": ("kind = 'house'", HOUSE),
    "House with light clips": ("kind = 'house'\nroof_joints = 'light-clips'\nsheathing = 4000", HOUSE),
    "House with heavy clips": ("kind = 'house'\nroof_joints = 'heavy-clips'\nsheathing = 6000", HOUSE),
    "Barn": ("kind = 'barn'", BARN),
    "Mobile home": ("kind = 'mobile-home'", MOBILE_HOME),
    "Hardwood": ("kind = 'tree'\nspecies = 'hardwood'", HARDWOOD),
    "Softwood": ("kind = 'tree'\nspecies = 'softwood'", SOFTWOOD),
    "Pole": ("kind = 'pole'", POLE),
}


def scene(keys: str, speed: int) -> str:
    """A row of structures, too far apart to strike one another, along the stronger flank of a vortex."""
    chance = random.Random(speed)
    row = (
        f"[[structure]]\n{keys}\nat = [{APART * index}, 0, {chance.uniform(30, 70)}]\nyaw = {chance.uniform(0, 360)}\n"
        for index in range(COUNT)
    )
    path = f"{{ kind = 'waypoints', points = [[-200, 0], [{APART * COUNT + 600}, 0]], speed = {TRAVEL} }}"
    vortex = f"model = 'vortex'\npeak_speed = {speed}\ncore_radius = 30\nfunnel.cubes = 0\npath = {path}"
    return f"version = 2\nseed = {speed}\n[solver]\nkind = 'physical'\n[[tornado]]\n{vortex}\n{''.join(row)}"


def survey(program: str, keys: str, speed: int) -> list[tuple[float, int]]:
    """Each structure's peak gust in mph, and its degree."""
    with tempfile.TemporaryDirectory() as folder:
        source, table = Path(folder, "row.toml"), Path(folder, "row.csv")
        source.write_text(scene(keys, speed))
        seconds = str((APART * COUNT + 400) // TRAVEL)
        command = [program, "run", str(source), "--threads", "1", "--seconds", seconds, "--buildings", str(table)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return [(float(row["peak_gust"]) / MPH, int(row["dod"])) for row in csv.DictReader(table.open())]


def median_gust(found: list[tuple[float, int]], degree: int) -> float:
    """The gust that best parts those that reached a degree from those that did not. `found` is sorted."""
    wrong = list(accumulate((1 if own >= degree else -1 for _, own in found[:-1]), initial=0))
    best = [gust for (gust, _), count in zip(found, wrong, strict=True) if count == min(wrong)]
    return (best[0] + best[-1]) / 2


def main(program: str, *wanted: str) -> None:
    for title, (keys, scale) in KINDS.items():
        if wanted and title not in wanted:
            continue
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            found = sorted(chain(*pool.map(partial(survey, program, keys), SPEEDS)))
        print(f"\n{title}\n\n| Degree | Ours | The scale | Ended there |\n|---|---|---|---|")
        for degree, figures in enumerate(scale.split(","), 1):
            # A tree that has been uprooted can no longer snap.
            able = [(gust, own) for gust, own in found if not ("tree" in keys and own == UPROOTED < degree)]
            (lower, expected, upper), ours = map(int, figures.split()), round(median_gust(able, degree))
            remark, count = "" if lower <= ours <= upper else ", outside", sum(own == degree for _, own in found)
            print(f"| {degree} | {ours}{remark} | {expected} ({lower}–{upper}) | {count} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
