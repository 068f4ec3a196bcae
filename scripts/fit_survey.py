#!/usr/bin/env python3
"""Fits a recorded tornado's wind to the western half of its damage survey, and scores that wind on the eastern half.

Usage: fit_survey.py PROGRAM POINTS TRACK_FILE:ID LONGITUDE PLOT
"""

import json
import subprocess
import sys
from itertools import product

# In m/s and in metres.
SPEEDS = (42, 50, 58)
CORES = (40, 60, 85, 120)


def compare(program: str, points: str, track: str, wind: tuple[int, ...], more: list[str]) -> str:
    keys = (f"tornado.0.peak_speed={wind[0]}", f"tornado.0.core_radius={wind[1]}", "tornado.0.funnel.cubes=0", "structure.0.dress=false")
    command = [program, "compare", points, points, "--track", track, *(f"--set={key}" for key in keys), *more]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def main(program: str, points: str, track: str, longitude: str, plot: str) -> None:
    west = [f"--area=-85,-180,85,{longitude}", f"--west-of={longitude}", "--json"]
    errors: dict[tuple[int, ...], float] = {}
    for wind in product(SPEEDS, CORES):
        errors[wind] = json.loads(compare(program, points, track, wind, west))["simulated"]["mean_error"]
        print(f"West, {wind[0]} m/s and {wind[1]} m: off by {errors[wind]:.2f} degrees", flush=True)
    best = min(errors, key=errors.__getitem__)
    print(f"East, {best[0]} m/s and {best[1]} m:")
    print(compare(program, points, track, best, [f"--area=-85,{longitude},85,180", f"--east-of={longitude}", f"--plot={plot}"]))


if __name__ == "__main__":
    if len(sys.argv) != 6:
        sys.exit(__doc__)
    main(*sys.argv[1:])
