"""Does a roof clip pay? The prices and the chances below are made up: put in your own."""

import numpy as np
import pandas as pd
from tornado_sim import Scene, sweep

CLIPS_COST = 1_500
LOST_ROOF_COST = 150_000
YEARS = 50
# The tornado's peak speed, in m/s.
SPEEDS = np.arange(40, 81, 5)
# The yearly chance that a tornado of over 40 m/s passes, and how many m/s more halve it.
CHANCE_OVER_40 = 0.001
HALVING = 5


def shares_lost() -> pd.DataFrame:
    joints = ["toenails", "heavy-clips"]
    cottage = Scene.open("cottage")
    runs = pd.DataFrame(
        sweep(cottage, {"tornado.0.peak_speed": SPEEDS, "structure.0.roof_joints": joints}, seeds=10, seconds=12)
    )
    runs["lost"] = runs["state"].isin(["roof-gone", "outer-walls-down", "all-walls-down", "swept-away"])
    return runs.pivot_table(index="tornado.0.peak_speed", columns="structure.0.roof_joints", values="lost")


def main() -> None:
    lost = shares_lost()
    print("The share of roofs that are lost:", lost, sep="\n")
    chance_over = CHANCE_OVER_40 * 0.5 ** ((SPEEDS - 40) / HALVING)
    chance_of_each = -np.diff(chance_over, append=0)
    saving = YEARS * LOST_ROOF_COST * float(chance_of_each @ (lost["toenails"] - lost["heavy-clips"]))
    verdict = "pay" if saving > CLIPS_COST else "do not pay"
    print(f"\nOver {YEARS} years, clips save {saving:,.0f} on average and cost {CLIPS_COST:,}: they {verdict}.")
    print(f"They break even where such a tornado comes once in {saving / CLIPS_COST / CHANCE_OVER_40:,.0f} years.")


if __name__ == "__main__":
    main()
