"""Data for the benchmarks. The large real sets come from Debian packages, unpacked under benchmarks/data."""

import gzip
import subprocess
import sys
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parent / "data"
SHARED = Path(__file__).parents[2] / "shared" / "data"


def debian_files(package, inside):
    if not (FOLDER / inside).exists():
        FOLDER.mkdir(exist_ok=True)
        subprocess.run(["apt-get", "download", package], cwd=FOLDER, check=True, stdout=sys.stderr)
        subprocess.run(["dpkg", "-x", next(FOLDER.glob(f"{package}_*.deb")), FOLDER], check=True)
    return FOLDER / inside


def fashion_mnist(dtype=np.float32):
    """Xiao, Rasul and Vollgraf (2017): X, y, X_test, y_test, with pixels from 0 to 1."""
    folder = debian_files("dataset-fashion-mnist", "usr/share/datasets/fashion-mnist")

    def read(name, header):
        return np.frombuffer(gzip.decompress((folder / name).read_bytes()), np.uint8, offset=header)

    parts = []
    for part in ("train", "t10k"):
        parts.append(read(f"{part}-images-idx3-ubyte.gz", 16).reshape(-1, 784).astype(dtype) / 255)
        parts.append(read(f"{part}-labels-idx1-ubyte.gz", 8).astype(int))
    return parts


def wordnet():
    """Princeton University's definitions, and the class of each."""
    folder = debian_files("wordnet-base", "usr/share/wordnet")
    texts = [(folder / f"data.{part}").read_text("utf-8") for part in ("noun", "verb", "adj", "adv")]
    lines = [line for text in texts for line in text.splitlines() if not line.startswith(" ")]
    return [line.partition(" | ")[2].strip() for line in lines], [line.split()[1] for line in lines]


def noisy(rows, features, classes=2, dtype=np.float64, seed=0):
    """Gaussian rows labelled by a linear model, with a tenth of the labels redrawn, so never separable."""
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((rows, features), dtype=dtype)
    y = (X @ rng.standard_normal((features, classes), dtype=dtype)).argmax(axis=1)
    return X, np.where(rng.random(rows) < 0.1, rng.integers(classes, size=rows), y)
