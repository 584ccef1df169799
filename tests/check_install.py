"""Install the package as users do, in a clean environment outside the checkout, and use it.

With no argument this builds a wheel. Otherwise the arguments go to pip, such as a git URL.
"""

import json
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    venv.create(folder / "env", with_pip=True)
    programs = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    # A terminal that is not UTF-8, and nothing that leads back to the checkout.
    environment = {**os.environ, "PYTHONIOENCODING": "ascii", "PYTHONPATH": "", "LANGUAGE": "en"}

    def run(program, *arguments):
        return subprocess.check_output([programs / program, *arguments], cwd=folder, env=environment)

    wanted = sys.argv[1:]
    if not wanted:
        run("python", "-m", "pip", "wheel", "-q", "--no-deps", ROOT)
        wanted = list(folder.glob("*.whl"))
    run("python", "-m", "pip", "install", "-q", *wanted)

    iris = ROOT / "examples" / "iris.csv"
    assert json.loads(run("rosenblatt", "train", iris, "--json", "--out", "m"))["test_accuracy"] > 0.85
    assert run("rosenblatt", "predict", "m", iris).split()[:2] == [b"prediction", b"setosa"]
    assert json.loads(run("rosenblatt", "prove", iris, "--json"))["verdict"] == "inseparable"
    assert b"cannot" in run("rosenblatt", "gate", "XOR")
    run("rosenblatt", "lesson", "xor", "--lang", "zh", "--report", "xor.html")
    assert "异或" in (folder / "xor.html").read_text("utf-8")
    run("python", "-c", "import rosenblatt as r; assert r.load('m').predict([[5, 3, 1, 0]]) == ['setosa']")
print("The installed package works.")
