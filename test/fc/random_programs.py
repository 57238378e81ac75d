"""random_programs.py [--steps] FIRST_SEED SEEDS CASES [RANKS...]: compare random programs with their serial forms.

Run it in the build folder. MPIFC and MPIEXEC name the compiler and the launcher. After a failure,
`generate.py SEED CASES CASE` prints a program with that case alone. With --steps the programs are
those of generate_steps.py. TEST_FC_OPTIONS gives the translator options such as --nest.
"""
import collections
import json
import os
import pathlib
import re
import subprocess
import sys
import tempfile

import generate
import generate_steps

STEPS = "--steps" in sys.argv
TRANSLATOR = os.path.abspath("tools/fc/hpfrt-fc")
COMPILER = os.environ.get("MPIFC", "mpif90.mpich").split()
OPTIONS = os.environ.get("TEST_FC_OPTIONS", "").split()
LAUNCHER = os.environ.get("MPIEXEC", "mpiexec.mpich").split()


def run(folder: str, *command: str, **variables: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False,
                          env={**os.environ, "OMP_NUM_THREADS": "1", "OMP_WAIT_POLICY": "passive",
                               "GFORTRAN_UNBUFFERED_PRECONNECTED": "y", "MPIEXEC_TIMEOUT": "120", **variables})


def outputs(folder: str, cases: int, *command: str, **variables: str) -> dict[int, str]:
    """What each case prints. After a crash, the program starts again at the next case."""
    found: dict[int, str] = {}
    while len(found) < cases:
        first = len(found) + 1
        done = run(folder, *command, str(first), **variables)
        found.update(enumerate(re.split(r"(?m)^case \d+\n", done.stdout)[1:], first))
        if len(found) < first:
            return {number: found.get(number, "failure at the start: " + done.stderr[:300]) for number in range(1, cases + 1)}
        if done.returncode != 0:
            found[len(found)] = "failure: " + (done.stderr or done.stdout[-600:])[:300]
    return found


def failures_of(seed: int, cases: int, ranks: list[int], classes: collections.Counter[str]) -> int:
    with tempfile.TemporaryDirectory() as folder:
        pathlib.Path(folder, "random.f90").write_text((generate_steps if STEPS else generate).program(seed, [*range(1, cases + 1)]))
        for command in ([*COMPILER, "-ffree-line-length-none", "-o", "serial"], [TRANSLATOR, *OPTIONS, "--listing", "-o", "parallel"]):
            done = run(folder, *command, "-w", "random.f90")
            if done.returncode != 0:
                print(f"seed {seed}: {command[0]} failed\n{done.stderr[:1500]}", flush=True)
                return 1
        listing = pathlib.Path(folder, "random.lst").read_text()
        classes.update({name: int(count) for name, count in re.findall(r"(?m)^\w  (\w[\w ]*?) +(\d+)$", listing)})
        expected = outputs(folder, cases, "./serial")
        # gfortran's library crashes on a few valid sections, and then there is no answer.
        unanswered = {number for number in expected if expected[number].startswith("failure")}
        classes["without a serial answer"] += len(unanswered)
        failed = set()
        for count in ranks:
            variables = {1: {"OMP_NUM_THREADS": "2"}, 2: {} if STEPS else {"HPFRT_CHECK": "1"}}.get(count, {})
            if STEPS or count % 2:
                variables["HPFRT_QUEUE"] = "all"
            if STEPS and count == ranks[-1]:
                variables["HPFRT_REPORT"] = "json:report"
            for number, found in outputs(folder, cases, *LAUNCHER, "-n", str(count), "./parallel", **variables).items():
                if number not in failed | unanswered and found != expected[number]:
                    failed.add(number)
                    pairs = zip(expected[number].splitlines() + [""], found.splitlines() + [""])
                    wanted, got = next(((a, b) for a, b in pairs if a != b), ("", found))
                    print(f"seed {seed}, case {number}, {count} ranks {variables or ''}\n  serial: {' '.join(wanted.split())[:200]}\n"
                          f"  found:  {' '.join(found[found.find(got):].split())[:300]}", flush=True)
        if STEPS and not failed:
            rows = json.loads(pathlib.Path(folder, "report").read_text())["rows"]
            classes["tiled"] += sum(row["kind"] == "tiled loop" for row in rows)
        return len(failed)


def main() -> int:
    first, seeds, cases, *ranks = map(int, sys.argv[1 + STEPS:])
    classes: collections.Counter[str] = collections.Counter()
    failures = sum(failures_of(seed, cases, ranks or [1, 2, 3, 4], classes) for seed in range(first, first + seeds))
    print(f"{seeds * cases} cases, {failures} failures; statements: {dict(classes)}")
    # Equal answers would prove little if nothing ran in parallel.
    is_thin = classes["tiled" if STEPS else "parallel"] < seeds * cases or 50 * classes["without a serial answer"] > seeds * cases
    return 1 if failures or is_thin else 0


if __name__ == "__main__":
    sys.exit(main())
