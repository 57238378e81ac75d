"""foreign.py FOLDER LAUNCHER...: NumPy, h5py and netCDF4 write their own kinds of data for take."""
import os
import random
import subprocess
import sys

import h5py
import netCDF4
import numpy as np

folder, *launcher = sys.argv[1:]
program = os.path.abspath("test/programs/take")
os.chdir(folder)
draw, numbers = random.Random(18), np.random.default_rng(18)
TYPES = "i1 i2 i4 i8 f4 f8 c8 c16 b1".split()
cases = []


def expect(path, name, values, code, outcome=None, section=None, most_bytes=None):
    """Reading `values` must give them as `code`, or a line with the words of `outcome`."""
    section = section or [slice(0, extent, 1) for extent in values.shape]
    formats = ["*"] * values.ndim
    formats[draw.randrange(values.ndim)] = draw.choice(["BLOCK", "BLOCK", "CYCLIC"])
    ranges = " ".join(f"{s.start} {s.stop - 1} {s.step}" for s in section)
    line = f"{path} {name} {TYPES.index(code) + 1} ({','.join(formats)}) out{len(cases)}.npy {ranges}"
    cases.append((line, outcome or values[tuple(section)].astype(code), most_bytes))


def says(path, name, words):
    cases.append((f"{path} {name}", words, None))


def random_section(shape):
    starts = [draw.randrange(extent // 2 + 1) for extent in shape]
    return [slice(a, draw.randint(a + 1, n), draw.choice([1, 1, 2, 3])) for a, n in zip(starts, shape)]


halves = np.arange(65536, dtype="u2").view("f2")
largest = np.array([0, 2**63, 2**64 - 1], "u8")
for name, values, code, outcome in [("halves", halves.astype(">f2"), "f8", None),
                                    ("u4", np.array([1, 2**32 - 1], ">u4"), "i8", None),
                                    ("u8", largest, "i8", "value 9223372036854775808 at (1)")]:
    np.save(name, values)
    expect(name + ".npy", "-", values, code, outcome)

with h5py.File("types.h5", "w", userblock_size=512) as file:
    def store(values, code, outcome=None, dtype=None, expected=None, **options):
        name = f"group/a{len(cases)}"
        dataset = file.create_dataset(name, data=values, dtype=dtype, **options)
        expect("types.h5", name, values if expected is None else expected, code, outcome)
        return dataset

    store(np.array([[0, 127], [128, 255]], "u1"), "i2")
    store(np.array([[0, 127], [1, 255]], "u1"), "i1", "value 255 at (1, 1), counting from 0, does not fit")
    store(np.array([0, 65535], ">u2"), "f4", compression="gzip", shuffle=True)
    store(np.array([0, 2**31 - 1], "u4"), "i4")
    store(largest, "f8")
    store(halves, "f4", compression="gzip")
    store(np.array([-3, 7, 7], "i2"), "i4", dtype=h5py.enum_dtype({"sea": -3, "land": 7}, ">i2"))
    store(np.array([200, 1], "u1"), "i4", dtype=h5py.enum_dtype({"a": 200, "b": 1}, "u1"))
    store(np.array([(1, 2), (3, -4)], [("real", "f8"), ("imag", "f8")]), "c16", expected=np.array([1 + 2j, 3 - 4j]))
    store(np.array([(1, 2)], [("imag", ">i2"), ("real", ">i2")]), "c8", expected=np.array([2 + 1j]))
    for code in "b1", "f8":
        store(np.array([1, 0, 1], "u1"), code).attrs["MATLAB_class"] = np.bytes_("logical")
    store(np.array([-128.9, 127.9]), "i1")
    store(np.array([1, np.nan]), "i4", "value nan at (1)")
    store(np.array([2.0**63], "f4"), "i8", "value 9.2233720368547758e+18")
    store(np.array([np.inf, np.nan, 3e38]), "f4")
    store(np.array([1 + 1e39j]), "c8", "value 9.9999999999999994e+38")
    store(np.array([-129], "i8"), "i1", "value -129")
    store(np.zeros(2, "i4,f8"), "f8", "records of 12 bytes")
    store(np.array([b"text"]), "f8", "texts of 4 bytes")
    store(np.zeros(999), "f8", "needs the filter 32000 ('lzf')", compression="lzf")

with h5py.File("chunks.h5", "w") as file:
    # Each chunk is read once, or by two ranks that share it, however the array is cut.
    noise = numbers.integers(0, 2**20, (40, 50, 60)).astype("f8")
    for n, chunks in enumerate([(40, 50, 60), (14, 17, 20), (40, 5, 1), (1, 50, 60)]):
        dataset = file.create_dataset(f"noise{n}", data=noise, chunks=chunks, compression=1, fletcher32=n == 1)
        expect("chunks.h5", dataset.name, noise, "f8", most_bytes=2.1 * dataset.id.get_storage_size())
    for n in range(20 * int(os.environ.get("TEST_EFFORT", 1))):
        shape = [draw.randint(8, 30) for _ in range(draw.randint(1, 3))]
        code = draw.choice(["i1", "<i2", "<f4", "<f8", ">f8", "<c16"])
        values = numbers.integers(-100, 100, shape).astype(code)
        dataset = file.create_dataset(f"a{n}", shape, code, chunks=tuple(draw.randint(3, e) for e in shape),
                                      compression=draw.choice([1, 1, 1, None]), shuffle=n % 3 > 0)
        written = shape[0] if n % 4 else shape[0] // 2
        dataset[:written], values[written:] = values[:written], 0
        expect("chunks.h5", dataset.name, values, code.lstrip("<>"), section=random_section(shape) if n % 2 else None)
    dataset = file.create_dataset("damaged", (9,), "f8", chunks=(9,), compression=1)
    dataset.id.write_direct_chunk((0,), b"not deflated")
    expect("chunks.h5", "damaged", np.zeros(9), "f8", "cannot read")

for form in "NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET", "NETCDF3_64BIT_DATA", "NETCDF4":
    codes = {"NETCDF3_CLASSIC": ["i2"], "NETCDF3_64BIT_OFFSET": ["i1", "f4"]}.get(form, ["u2", "i8", "f8"])
    with netCDF4.Dataset(form, "w", format=form) as file:
        file.pair, file.large, file.history = np.array([3, -4], "f4"), np.array([1, 10**6], "i4"), "x" * 50000
        file.more_history = "y" * 50000
        for name, length in ("t", None), ("y", 5), ("x", 7):
            file.createDimension(name, length)
        values = numbers.integers(0, 100, (4, 5, 7))
        file.createVariable("fixed", "i4", ("y", "x"))[:] = values[0]
        expect(form, "fixed", values[0], "i4")
        for code in codes:
            file.createVariable(code, code, ("t", "y", "x"))[:] = values
            expect(form, code, values, "f8", section=random_section(values.shape) if code != codes[0] else None)
    says(form, "@pair", "3 -4")
says("NETCDF3_64BIT_OFFSET", "?", "fixed i1 f4 ")
says("NETCDF4", "?", "f8 fixed i8 t u2 x y ")
says("NETCDF3_CLASSIC", "@large", "value 1000000")
with netCDF4.Dataset("NETCDF3_CLASSIC") as file:
    values = np.asarray(file["i2"][:])
with open("NETCDF3_CLASSIC", "rb") as whole, open("short.nc", "wb") as short:
    contents = whole.read()
    short.write(contents[: contents.index(values.astype(">i2").tobytes()) + 2 * values.size - 1])
expect("short.nc", "i2", values, "i2", "truncated")

with open("list", "w") as stream:
    stream.writelines(case[0] + "\n" for case in cases)
for ranks in 1, 2:
    lines = subprocess.run([*launcher, "-n", str(ranks), program, "list"], stdin=subprocess.DEVNULL,
                           stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
    assert len(lines) == len(cases), lines
    for n, (line, (case, expected, most_bytes)) in enumerate(zip(lines, cases)):
        if isinstance(expected, str):
            assert expected in line, (case, line)
            continue
        assert line.isdigit() and (not most_bytes or 0 < int(line) < most_bytes), (case, line, most_bytes)
        found = np.load(f"out{n}.npy")
        assert found.dtype == expected.dtype and np.array_equal(found, expected, equal_nan=True), case
print(len(cases), "cases")
