"""How far a data set's labels can be trusted, and whether a shortcut gives them away.

    ubongo dataset --towers 200 --out towers
    python benchmarks/dataset.py towers

Each label is compared with `check`, with Bullet, and with MuJoCo. A shortcut is a measure that needs no
physics. Its score is the chance that a falling tower has more of it than a standing one (the area under the
ROC curve), so 0.5 is a useless guess. The second score compares each tower with its twin alone.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from mujoco_towers import STAYS_WITHIN, furthest_move
from PIL import Image
from scipy.stats import mannwhitneyu

import sim
from sim.study.twins import contact_area, outline_of

OUTLINE = ("width", "depth", "offset of the middle", "offset of the top", "longest step", "sum of steps")


def shortcuts(folder, table, scenes):
    measures = table[["height", "pieces"]].join(pd.DataFrame(map(outline_of, scenes), columns=OUTLINE))
    measures["area of contact"] = list(map(contact_area, scenes))
    masks = [np.array(Image.open(folder / name)) > 0 for name in table["mask"]]
    measures["pixels covered"] = [mask.sum() for mask in masks]
    measures["width in pixels"] = [mask.any(axis=0).sum() for mask in masks]
    return measures


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    table = pd.read_parquet(folder / "towers.parquet")
    scenes = [sim.Scene.load(folder / name) for name in table.scene]
    stands = table.verdict == "stands"
    agreeing = {
        "check": table.verdict == [sim.check(scene).verdict for scene in scenes],
        "Bullet": stands == table.stood,
        "MuJoCo": stands == [furthest_move(scene) < STAYS_WITHIN for scene in scenes],
    }
    for engine, agrees in agreeing.items():
        others = table.tower[~agrees].tolist()
        print(f"{engine:7} agrees on {agrees[stands].sum()} of {stands.sum()} standing towers", end="")
        print(f" and {agrees[~stands].sum()} of {(~stands).sum()} falling ones; not on {others}")
    print(
        "tilt to spare: least, quartiles, most",
        np.percentile(table.tilt_deg[stands], range(0, 101, 25)).round(1),
    )
    for name, values in shortcuts(folder, table, scenes).items():
        score = mannwhitneyu(values[~stands], values[stands]).statistic / (stands.sum() * (~stands).sum())
        more = np.sign(values[~stands].to_numpy() - values[stands].to_numpy()).mean()
        print(f"{name:22} {score:.2f}, within a pair {(1 + more) / 2:.2f}")


if __name__ == "__main__":
    main()
