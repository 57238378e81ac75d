"""files.py npy|hdf5 FOLDER LAUNCHER...: NumPy and h5py write, recopy copies, and they read back."""
import itertools
import subprocess
import sys
import xml.etree.ElementTree as tree

import numpy as np

kind, folder, *launcher = sys.argv[1:]
random = np.random.default_rng(1)


def sample(code, shape):
    values = random.integers(-100, 100, shape) + (0.5j if "c" in code else 0)
    return np.asarray(values > 0 if "b" in code else values).astype(code)


def recopy(ranks, *arguments):
    command = [*launcher, "-n", str(ranks), "test/programs/recopy", *arguments]
    return subprocess.run(command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def assert_same(name, found, expected):
    expected = np.atleast_1d(expected)
    assert found.dtype == expected.dtype.newbyteorder("="), (name, found.dtype)
    assert found.shape == expected.shape and (found == expected).all(), name


def assert_refused(words, *arguments):
    outcome = recopy(2, *arguments)
    assert outcome.returncode != 0 and words in outcome.stderr, outcome.stderr


codes = [order + code for code in "i1 i2 i4 i8 f4 f8 c8 c16 b1".split() for order in "<>"]
shapes = [(), (0,), (3, 0, 2), (7,), (2, 1, 3, 1, 2, 2, 3), (40, 300)]
arrays = {f"type{n}": sample(code, (3, 4, 5)) for n, code in enumerate(codes)}
arrays |= {f"shape{n}": sample("<f8", shape) for n, shape in enumerate(shapes)}
arrays["bytes"] = np.frombuffer(random.bytes(60), "V5").reshape(4, 3)

if kind == "npy":
    forms = itertools.cycle(itertools.product([(1, 0), (2, 0), (3, 0)], "CCF"))
    for (name, array), (version, order) in zip(arrays.items(), forms):
        with open(f"{folder}/{name}.npy", "wb") as stream:
            np.lib.format.write_array(stream, array.copy(order), version)
    outcome = recopy(2, folder + "/{}.npy", folder + "/{}.out.npy", *arrays)
    assert outcome.returncode == 0, outcome.stderr
    for name, array in arrays.items():
        assert_same(name, np.load(f"{folder}/{name}.out.npy"), array)
    for words, array in [("'<U1' matches no", np.zeros(3, "U1")), ("records", np.zeros(3, "i4,f8"))]:
        np.save(f"{folder}/bad.npy", array)
        assert_refused(words, folder + "/{}.npy", folder + "/{}.out.npy", "bad")
else:
    import h5py

    awkward = "group/<a> & 'b'"
    arrays[awkward] = sample("<f4", (3, 4, 5))
    with h5py.File(f"{folder}/in.h5", "w") as file:
        file.attrs["title"] = "Überdruck"
        for n, (name, array) in enumerate(arrays.items()):
            packed = n % 2 and array.size > 1
            file.create_dataset(name, data=array, compression="gzip" if packed else None)
        file["unsigned"] = np.zeros(3, "u2")
    outcome = recopy(2, f"{folder}/in.h5", f"{folder}/o:t.h5", *arrays)
    assert outcome.returncode == 0, outcome.stderr
    with h5py.File(f"{folder}/o%3At.h5") as file:
        assert file.attrs["title"].decode() == "Überdruck"
        for name, array in arrays.items():
            assert array.ndim < 2 or file[name].attrs["fortran_order"] == 1
            assert_same(name, file[name][...].T, array)
        shown = {a.get("Name"): a[0] for a in tree.parse(f"{folder}/o:t.xdmf").iter("Attribute")}
        assert all(i.get("NumberType") for i in tree.parse(f"{folder}/o:t.xdmf").iter("DataItem"))
        assert shown[awkward].text == "o%3At.h5:/" + awkward
        for name, item in shown.items():
            extents = [int(word) for word in item.get("Dimensions").split()]
            assert tuple(extents[-file[name].ndim :]) == file[name].shape, name
    outcome = recopy(2, f"{folder}/in.h5", f"{folder}/deflated.h5", *arrays)
    assert outcome.returncode == 0, outcome.stderr
    with h5py.File(f"{folder}/deflated.h5") as file:
        for name, array in arrays.items():
            assert_same(name, file[name][...].T, array)
            assert file[name].compression == ("gzip" if array.size else None), name
        assert file["shape5"].id.get_storage_size() < arrays["shape5"].nbytes / 3
    assert_refused("unsigned integers", f"{folder}/in.h5", f"{folder}/out.h5", "unsigned")
print(len(arrays), "arrays came back whole")
