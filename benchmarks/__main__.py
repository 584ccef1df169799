import pkgutil
import subprocess
import sys
from pathlib import Path

NAMES = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
SUITES = [name.removeprefix("bench_") for name in NAMES if name.startswith("bench_")]

# A process each, so that one suite's thread pools and memory cannot slow the next.
for suite in sys.argv[1:] or SUITES:
    print(f"\n## {suite}\n\n| Job | Ours | Fastest peer | Ratio | Notes |\n|---|--:|--:|--:|---|", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.bench_{suite}"], check=True)
