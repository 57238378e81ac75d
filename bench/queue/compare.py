#!/usr/bin/env python3
"""Time the programs of examples/hpf as gfortran builds them, and as hpfrt-fc does with its queue and without.

Run it in the build folder. A time is that of the whole job, and the least of the rounds, in which the builds take
turns. MPIFC and MPIEXEC name the compiler and the launcher.
"""
import argparse
import os
import pathlib
import re
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

EXAMPLES = pathlib.Path(__file__).resolve().parents[2] / "examples" / "hpf"
TRANSLATOR = os.path.abspath("tools/fc/hpfrt-fc")
BUILDS = {"serial": os.environ.get("MPIFC", "mpif90.mpich").split(), "queue": [TRANSLATOR], "no_queue": [TRANSLATOR, "--no-queue"]}
LAUNCHER = os.environ.get("MPIEXEC", "mpiexec.mpich").split()
FLAGS = ["-w", "-O3", "-march=native", "-ffp-contract=off"]
IMPLOSION = [f"implosion/{name}.f90" for name in ("scheme", "flow", "capsule", "checks", "implosion")]
INNER = "2:n - 1, 2:n - 1, 2:n - 1"
COPY = f"u({INNER}) = v({INNER})"
SWEEP_BACK = """do k = 2, n - 1; do j = 2, n - 1; do i = 2, n - 1
  u(i, j, k) = 0.4d0 * v(i, j, k) + 0.1d0 * (v(i - 1, j, k) + v(i + 1, j, k) &
      + v(i, j - 1, k) + v(i, j + 1, k) + v(i, j, k - 1) + v(i, j, k + 1))
end do; end do; end do"""
WALLS = """u(1, :, :) = u(2, :, :); u(n, :, :) = u(n - 1, :, :)
u(:, 1, :) = u(:, 2, :); u(:, n, :) = u(:, n - 1, :); u(:, :, n) = u(:, :, n - 1)"""


class Case(NamedTuple):
    sources: list[str]
    constants: dict[str, int] = {}  # new values of the source's own
    edits: dict[str, str] = {}
    arguments: list[str] = []


CASES = {
    "cube": Case(["cube.f90"]),
    "cube-by-rows": Case(["cube.f90"], {"n": 200, "steps": 50}, {"(*, *, BLOCK)": "(BLOCK, *, *)"}),
    "cube-back": Case(["cube.f90"], {"steps": 50}, {COPY: SWEEP_BACK, "  do step": "v = u\ndo step"}),
    "cube-walls": Case(["cube.f90"], {"n": 200, "steps": 50}, {COPY: f"{COPY}\n{WALLS}"}),
    "cube-maxval": Case(["cube.f90"], {"n": 200, "steps": 50}, {COPY: f"if (maxval(abs(v({INNER}) - u({INNER}))) < 0) exit\n{COPY}"}),
    "cube-sum": Case(["cube.f90"], {"n": 200, "steps": 50}, {COPY: f"{COPY}\nif (sum(u) < 0) exit"}),
    "cube-120": Case(["cube.f90"], {"n": 120, "steps": 400}),
    "cube-56": Case(["cube.f90"], {"n": 56, "steps": 5000}),
    "cube-12": Case(["cube.f90"], {"n": 12, "steps": 200000}),
    "heat-2999": Case(["heat.f90"], {"n": 2999, "steps": 50}),
    "heat-399": Case(["heat.f90"], {"n": 399, "steps": 4000}),
    "heat-15": Case(["heat.f90"], {"n": 15, "steps": 200000}),
    "adi": Case(["adi.f90"], {"n": 999, "steps": 30}),
    "elimination": Case(["elimination.f90"], {"n": 1200}, {"1e-9_wp": "1e-3_wp"}),
    "sparse": Case(["sparse.f90"], {"n": 400000}),
    "himeno": Case(["himeno.f90"], arguments=["M", "30"]),
    "implosion": Case(IMPLOSION, arguments=["96", "6"]),
}


def build(case: Case, folder: pathlib.Path, name: str) -> None:
    if (folder / name).exists():
        return
    for source in case.sources:
        text = (EXAMPLES / source).read_text()
        for constant, value in case.constants.items():
            text = re.sub(rf"(parameter ::.*\b{constant} = )\d+", rf"\g<1>{value}", text)
        for old, new in case.edits.items():
            text = text.replace(old, new)
        (folder / pathlib.Path(source).name).write_text(text)
    subprocess.run([*BUILDS[name], *FLAGS, *(pathlib.Path(source).name for source in case.sources), "-o", name], cwd=folder, check=True)


def timed(command: list[str], folder: pathlib.Path) -> tuple[float, list[str]]:
    """The seconds, and the lines that it prints but for its own timings."""
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, check=True, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True,
                          env={"OMP_NUM_THREADS": "1", **os.environ})
    return time.perf_counter() - start, [line for line in done.stdout.splitlines() if "second" not in line and "mflops" not in line]


def compare(name: str, folder: pathlib.Path, options: argparse.Namespace) -> None:
    case = CASES[name]
    runs = [("serial", 0)] * (not options.no_serial) + [(way, ranks) for ranks in options.ranks for way in ("no_queue", "queue")]
    seconds: dict[tuple[str, int], list[float]] = {run: [] for run in runs}
    printed: dict[int, list[str]] = {}
    folder.mkdir(parents=True, exist_ok=True)
    for way, _ in runs:
        build(case, folder, way)
    for turn in range(options.rounds):
        for way, ranks in runs[::-1 if turn % 2 else 1]:
            launcher = [*LAUNCHER, "-n", str(ranks), "-bind-to", "core"] if ranks else []
            took, lines = timed([*launcher, f"./{way}", *case.arguments], folder)
            seconds[way, ranks].append(took)
            # Sums round differently on each number of ranks.
            if printed.setdefault(0 if name.startswith("cube") else ranks, lines) != lines:
                sys.exit(f"{name}: the build '{way}' prints other results on {ranks} ranks")
    for ranks in options.ranks if options.rounds else []:
        queue, plain = min(seconds["queue", ranks]), min(seconds["no_queue", ranks])
        row = f"{name:13} ranks {ranks}  queue {queue:6.3f} s  no queue {plain:6.3f} s  speed {plain / queue:4.2f}"
        if not options.no_serial:
            row += f"  serial {min(seconds['serial', 0]):6.3f} s  speed {min(seconds['serial', 0]) / queue:4.2f}"
        print(row, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--case", nargs="+", choices=list(CASES), default=list(CASES))
    parser.add_argument("--ranks", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--no-serial", action="store_true", help="leave out gfortran's build")
    parser.add_argument("--keep", metavar="FOLDER", help="build there, and use the programs that are there already")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.case:
            compare(name, pathlib.Path(options.keep or scratch, name), options)


if __name__ == "__main__":
    main()
