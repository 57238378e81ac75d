"""series.py FOLDER LAUNCHER...: NetCDF's readers on series that are written, killed and resumed.
series.py FILE: check one that records wrote, and print its count of records."""
import contextlib
import os
import random
import shutil
import signal
import subprocess
import sys
import time
import xml.etree.ElementTree as tree

import netCDF4
import numpy as np

folder, *launcher = sys.argv[1:]
stored = os.environ["srcdir"] + "/test/stored/series-1.nc"
effort = int(os.environ.get("TEST_EFFORT", 1))
WEIGHT = {"x": 1, "y": 100, "z": 1000, "s": 7}


def command(ranks, *arguments):
    return [*launcher, "-n", str(ranks), "test/programs/records", *map(str, arguments)]


def write(ranks, *arguments):
    return subprocess.run(command(ranks, *arguments), stdin=subprocess.DEVNULL, capture_output=True, text=True)


def must_write(*arguments):
    outcome = write(*arguments)
    assert outcome.returncode == 0, outcome.stderr


def steps_in(path):
    """The records' numbers, after checking every value."""
    with netCDF4.Dataset(path) as file:
        file.set_auto_mask(False)
        steps = file["step"][:]
        assert (file["time"][:] == steps / 4).all()
        assert (file["flags"][:] == steps[:, None] % 2).all()
        for name, field in file.variables.items():
            if field.ndim > 2:
                indices = np.ix_(steps, *map(np.arange, field.shape[1:]))
                weights = [10000] + [WEIGHT[dimension[0]] for dimension in field.dimensions[1:]]
                expected = sum(weight * index for weight, index in zip(weights, indices))
                assert (field[:] == expected.astype(field.dtype)).all(), name
        return [int(step) for step in steps]


def listed_in(path):
    """The same from the .xdmf2 file, whose offsets must lead to the densities."""
    steps = []
    for record in tree.parse(path.removesuffix(".nc") + ".xdmf2").find("Domain/Grid"):
        steps.append(int(4 * float(record.find("Time").get("Value"))))
        item = record.find("Grid/Attribute[@Name='density']/DataItem")
        assert os.path.samefile(os.path.join(os.path.dirname(path), item.text), path)
        values = np.fromfile(path, ">f8", 2, offset=int(item.get("Seek")))
        assert list(values) == [10000 * steps[-1], 10000 * steps[-1] + 1]
    return steps


def assert_holds(path, steps):
    assert steps_in(path) == listed_in(path) == list(steps), (steps_in(path), listed_in(path))


if not launcher:
    assert_holds(folder, range(len(steps_in(folder))))
    print(len(steps_in(folder)))
    sys.exit()
import xarray

# The readers.
path = f"{folder}/a:b & c.nc"
must_write(2, path, 6, 0, 3)
assert_holds(path, range(4))
header = subprocess.run(["ncdump", "-h", path], capture_output=True, text=True, check=True).stdout
assert "time = UNLIMITED ; // (4 currently)" in header and "double u(time, z, y, x_face)" in header, header
with xarray.open_dataset(path, decode_timedelta=False) as data:
    for name in "density", "c_order", "reversed", "columns":
        assert data[name].dims == ("time", "z", "y", "x")
        assert data[name].sel(time=0.5, x=0.25, y=1.5, z=11) == 23102
    assert data.upper.sel(time=0, x_upper=-0.5, y=0.5, z=0.5) == 0 and data.x_upper.units == "m"
    assert data.mix.sel(time=0, x=-0.75, y=0.5, z=2, species=44) == 1007
    assert list(data.z_face) == [0, 1, 3, 7, 15] and list(data.x_face) == [-1, -0.5, 0, 0.5, 1, 1.5, 2]
    assert data.density.units == "kg/m³" and data.title == "<every> & 'kind'"
    assert data.c_order.dtype == "f4" and data["flags"].dtype == bool

# ParaView's reader averages a staggered component from these two boxes of its faces.
vector = tree.parse(f"{folder}/a:b & c.xdmf2").find(".//Attribute[@Name='planar']/DataItem")
assert vector.get("Function") == "JOIN((0.5*($0+$1)), (0.5*($2+$3)), (0*$0))"
assert [part[0].text for part in vector] == [f"{at} 1 1 1 4 5 5" for at in ("0 0 0", "0 0 1", "0 0 1", "0 1 1")]

# Restarts. A job that describes another series drops nothing.
refusal = write(2, path, 7, 2, 3, 1)
assert refusal.returncode != 0 and "has x = 6, not x = 7" in refusal.stderr, refusal.stderr
assert_holds(path, range(4))
must_write(3, path, 6, 5, 6, 1)
assert_holds(path, [0, 1, 5, 6])

# The layout for 64-bit data.
must_write(1, f"{folder}/wide.nc", 3, 0, 1)
assert_holds(f"{folder}/wide.nc", range(2))
with xarray.open_dataset(f"{folder}/wide.nc", decode_timedelta=False) as data:
    assert (data.wide == 2**63 - 2).all()
assert subprocess.check_output(["ncdump", "-k", f"{folder}/wide.nc"]) == b"cdf5\n"

# Every version of the format that was ever released must go on opening.
path = shutil.copy(stored, f"{folder}/old.nc")
must_write(1, path, 2, 1, 2, 1)
assert_holds(path, range(3))

# Kills, of one rank or all, from a job's opening of the file to well into its records.
path, kept, draw = f"{folder}/killed.nc", [], random.Random(18)
for round in range(12 * effort):
    ranks, start = draw.choice([1, 2]), max(len(kept) - draw.choice([1, 1, 1, 2]), 0)
    job = subprocess.Popen(command(ranks, path, 40, start, 10**6, start), text=True,
                           stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    lines, awaited = [], ranks + draw.choice([0, 2, 3])
    while len(lines) < awaited or sum(line[0] == "process" for line in lines) < ranks:
        began = time.monotonic()
        lines.append(job.stdout.readline().split())
        assert lines[-1], "the job has ended by itself"
    time.sleep(draw.uniform(0, 2 * (time.monotonic() - began) if awaited > ranks else 0.01))
    processes = [int(line[1]) for line in lines if line[0] == "process"]
    for process in draw.sample(processes, draw.randint(1, ranks)):
        with contextlib.suppress(ProcessLookupError):
            os.kill(process, signal.SIGKILL)
    lines += [line.split() for line in job.communicate()[0].splitlines()]
    returned = [int(line[1]) + 1 for line in lines if line[:1] == ["record"]]
    promised = max(returned + [min(start + 1, len(kept))])
    if promised or os.path.exists(path):
        kept, listed = steps_in(path), listed_in(path)
        assert kept == list(range(len(kept))) and listed == kept[: len(listed)], (round, kept, listed)
        assert len(kept) >= promised and len(listed) >= max(returned, default=0), (round, promised, kept)
assert len(kept) > 3
print(len(kept), "records came through", 12 * effort, "kills")
