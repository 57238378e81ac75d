"""reports.py FOLDER PAPI LAUNCHER...: run the scenes of scenes.c, and read what they leave."""
import html.parser
import json
import os
import pathlib
import subprocess
import sys
from typing import Any, Optional

Json = dict[str, Any]
folder = pathlib.Path(sys.argv[1])
folder.mkdir()
has_papi = sys.argv[2] == "yes"
launcher = sys.argv[3:]
program = os.path.abspath("test/report/scenes")
ACTIVITIES = ["building_ns", "copying_ns", "waiting_ns", "computing_ns"]

MARKUP = "</td><script>alert('&amp;\")</script>%s%n\\ größe 雪 "
NAME = MARKUP.encode() + b"\x1b[2J\n\xe2\x80\xae\xff\xed\xa0\x80"
IN_JSON = MARKUP + "\x1b[2J\n\u202e" + 4 * "\ufffd"
SHOWN = MARKUP + r"\x1b[2J\x0a\xe2\x80\xae\xff\xed\xa0\x80"


def launch(command: list[Any], status: int, variables: dict[str, str]) -> tuple[str, str]:
    for old in folder.iterdir():
        old.unlink()
    done = subprocess.run([*launcher, *command], cwd=folder, env={**os.environ, **variables},
                          stdin=subprocess.DEVNULL, capture_output=True, check=False)
    assert (done.returncode != 0) == status, (variables, done.stderr)
    return done.stdout.decode(), done.stderr.decode()


def play(*scenes: str, ranks: int = 3, **variables: str) -> tuple[str, str]:
    return launch(["-n", str(ranks), program, NAME, *scenes], 0, variables)


def refused(words: str, **variables: str) -> None:
    said = launch(["-n", "2", program, "x", "regions"], 1, variables)[1]
    assert words in said and not files(), said


def files() -> set[str]:
    return {path.name for path in folder.iterdir()}


def load(name: str) -> Json:
    return json.loads((folder / name).read_text(encoding="utf-8"))


def row(report: Json, kind: str, name: str) -> Json:
    [found] = [r for r in report["rows"] if (r["kind"], r["name"]) == (kind, name)]
    return found


def traffic(report: Json) -> dict[tuple[int, int], tuple[int, int]]:
    return {(f["from"], f["to"]): (f["messages"], f["bytes"]) for f in report["traffic"]}


def advised(report: Json, number: int) -> list[str]:
    return [a["name"] for a in report["advice"] if a["number"] == number]


def check_times_add_up(report: Json) -> None:
    for r in report["rows"]:
        assert sum(r[a]["sum"] for a in ACTIVITIES) == r["elapsed_ns"]["sum"] > 0, r
        assert all(0 <= r[a]["min"] <= r[a]["mean"] <= r[a]["max"] for a in ACTIVITIES), r


def check_exchanges(report: Json, transport: str) -> None:
    region, plan = row(report, "region", IN_JSON), row(report, "plan", IN_JSON)
    assert (region[f"messages_{transport}"]["sum"], region[f"bytes_{transport}"]["sum"]) == (900, 19200)
    assert (plan["calls"]["max"], plan[f"bytes_{transport}"]["min"]) == (100, 3200)
    assert traffic(report) == {(r, (r + 1) % 3): (300, 6400) for r in range(3)}
    for cached in row(report, "call", "hpf_reflect 'b'"), row(report, "loop", IN_JSON):
        assert (cached["cache_hits"]["max"], cached["cache_misses"]["max"]) == (99, 1), cached
    [unnamed] = [r for r in report["rows"] if r["name"].startswith("(kernel at ")]
    assert (unnamed["ranks"], unnamed["calls"]["min"]) == (3, 100)
    assert advised(report, 2) == [f"hpf_reflect '{IN_JSON}'"] and not advised(report, 1)


def check_trace(trace: Json) -> list[Json]:
    """The slices of each track nest, as Perfetto demands."""
    slices = [e for e in trace["traceEvents"] if e["ph"] == "X"]
    open_until: dict[int, list[int]] = {}
    for event in slices:
        begin = round(1000 * event["ts"])
        end = begin + round(1000 * event["dur"])
        stack = open_until[event["tid"]] = [t for t in open_until.get(event["tid"], []) if t > begin]
        assert 0 <= begin <= end and all(end <= t for t in stack), event
        stack.append(end)
    return slices


def test_figures() -> None:
    scenes = ("exchanges regions refusals tasks rebuilding sequences staging fading crowd "
              "halves").split()
    said = play(*scenes, HPFRT_REPORT="json:r.json", HPFRT_TRACE="t", HPFRT_TRANSPORT="mpi")[1]
    tags = ["", *(f".{n}" for n in range(2, 12)), ".rank1"]
    assert files() == {f"r{tag}.json" for tag in tags} | {f"t{tag}" for tag in tags}
    assert "r.rank1.json" in said and "/r.json" not in said
    assert [load(f"r{tag}.json")["ranks"] for tag in tags[-3:]] == [3, 1, 2]
    report = {scene: load(f"r{tag}.json") for scene, tag in zip(scenes, tags)}
    trace = {scene: load(f"t{tag}") for scene, tag in zip(scenes, tags)}
    slices = {scene: check_trace(trace[scene]) for scene in scenes}
    for each in report.values():
        check_times_add_up(each)

    check_exchanges(report["exchanges"], "mpi")
    assert sum((s["cat"], s["name"]) == ("region", IN_JSON) for s in slices["exchanges"]) == 300
    traced = sum(s["dur"] for s in slices["exchanges"] if s["name"] == "waiting")
    assert round(1000 * traced) == report["exchanges"]["rows"][0]["waiting_ns"]["sum"]

    nap = row(report["regions"], "region", "nap")
    assert (nap["ranks"], nap["calls"]["max"], nap["computing_ns"]["max_rank"]) == (1, 2, 1)
    assert 3e7 <= nap["computing_ns"]["max"] <= report["regions"]["bands"][1]["computing_ns"]
    assert row(report["regions"], "region", "left open")["ranks"] == 3
    assert "still open" in report["regions"]["notes"][0] and not report["refusals"]["notes"]

    assert traffic(report["tasks"]) == {(2, 1): (2, 32)}
    assert row(report["tasks"], "call", "hpf_reflect 'u'")["ranks"] == 2
    assert row(report["tasks"], "region", "of the parent")["bytes_mpi"]["sum"] == 16
    assert sum(e["ph"] in "be" for e in trace["tasks"]["traceEvents"]) == 4

    assert row(report["rebuilding"], "call", "hpf_assign 'a'")["cache_misses"]["min"] == 20
    assert row(report["rebuilding"], "call", "hpf_assign 'small'")["cache_misses"]["max"] == 8
    sequence = row(report["sequences"], "sequence", "first to shrunk, 3 loops")
    assert "loop 'shrunk' is a margin or is shrunk" in sequence["note"]
    assert not row(report["sequences"], "sequence", "there to back, 2 loops")["note"]
    # The first step runs whole loops, so that their kernels can be checked.
    assert row(report["sequences"], "loop", "second")["calls"]["max"] == 1
    assert row(report["sequences"], "tiled loop", "second")["calls"]["min"] == 19
    assert row(report["sequences"], "loop", "shrunk")["calls"]["min"] == 20

    staging = row(report["staging"], "loop", "staging")
    assert [staging[k]["sum"] for k in ("bytes_to_device", "bytes_from_device", "arrays_staged")] \
        == [60000, 18000, 120]
    assert advised(report["staging"], 6) == ["staging"]

    assert row(report["fading"], "loop", "fading")["denormal_boxes"]["min"] >= 20
    assert staging["denormal_boxes"]["max"] == 0

    crowd = [r for r in report["crowd"]["rows"] if r["kind"] == "region"]
    assert len(crowd) == 1025 and sum(r["calls"]["sum"] for r in crowd) == 3300


def test_transports() -> None:
    for transport in "direct", "mailbox":
        printed = play("exchanges", HPFRT_REPORT="JSON:-", HPFRT_TRANSPORT=transport)[0]
        check_exchanges(json.loads(printed), transport)
        assert not files()


def test_tasks_that_threads_may_share() -> None:
    play("tasks", HPFRT_REPORT="json:r", TEST_MULTIPLE="1")
    assert files() == {"r", "r.rank1", "r.rank2"}
    assert not traffic(load("r")) and traffic(load("r.rank2")) == {(0, 1): (2, 32)}


def test_text() -> None:
    printed, said = play("exchanges", "crowd", HPFRT_REPORT="text", HPFRT_TRANSPORT="mpi")
    assert not printed and not files() and "\x1b" not in said
    assert ["300", "9.60", "kB", "0", "plan"] in [line.split()[4:9] for line in said.splitlines()]
    assert f"region      {SHOWN}\n" in said and "[2] Reflects could share" in said
    assert "Shorter rows left out: 985." in said


class Page(html.parser.HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.tags: set[str] = set()
        self.links: set[Optional[str]] = set()
        self.texts: list[str] = []
        self.feed(text)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, Optional[str]]]) -> None:
        self.tags.add(tag)
        self.links |= {value for key, value in attrs if key in ("src", "href")}

    def handle_data(self, data: str) -> None:
        self.texts.append(data)


def test_page() -> None:
    assert "hpfrt-report.html" in play("exchanges", HPFRT_REPORT="html")[1]
    page = Page((folder / "hpfrt-report.html").read_text(encoding="utf-8"))
    assert "script" not in page.tags and page.links == {"#advice"}
    assert SHOWN in page.texts and any(f"\"hpf_reflect '{SHOWN}'\" came" in t for t in page.texts)
    assert [t for t in page.texts if t.startswith("From ")] == [
        f"From rank {r} to rank {(r + 1) % 3}: 6.40 kB in 300 messages" for r in range(3)]


def test_counters() -> None:
    clock = "perf::TASK-CLOCK"
    play("sequences", "spinning", "spinning", ranks=2, HPFRT_REPORT="json:r",
         HPFRT_COUNTERS=f" NO_SUCH_EVENT, {clock},{clock},")
    for report in load("r.2"), load("r.3"):
        notes = " ".join(report["notes"])
        assert notes.count("NO_SUCH_EVENT") == 1 and ("without PAPI" in notes) != has_papi
        if clock in notes:
            assert any(why in notes for why in ("without PAPI", "cannot count here", "forbidden"))
            print("skipping the counts:", notes)
            assert not any(r["counters"] for r in report["rows"])
            return
        for threads in 2, 4, 1, 3:
            counters = row(report, "region", str(threads))["counters"]
            assert list(counters) == [clock]
            # Each thread spins until it has had 20 ms of a processor.
            assert counters[clock]["min"] > 0.9 * threads * 2e7, counters
        assert report["rows"][0]["counters"][clock]["sum"] >= sum(
            r["counters"][clock]["sum"] for r in report["rows"][1:])
    assert not row(load("r"), "tiled loop", "first")["counters"]


def test_long_trace() -> None:
    said = play("flood", ranks=2, HPFRT_TRACE="/dev/null")[1]
    assert "first 524288 events, and lacks" in said


def test_trouble() -> None:
    play("refusals", ranks=1)
    assert not files()
    play("wandering", ranks=1, HPFRT_REPORT="text:a:b c")
    assert files() == {"a:b c"}
    said = play("regions", HPFRT_REPORT="html:/dev/full", HPFRT_TRACE="/dev/full")[1]
    assert said.count("not written: '/dev/full'") == 2 and "region      nap" in said
    refused("HPFRT_REPORT is 'xml', but must be text, json or html", HPFRT_REPORT="xml")
    refused("HPFRT_REPORT is 'json:'", HPFRT_REPORT="json:")
    refused("missing/r': cannot create it", HPFRT_REPORT="json:missing/r")
    refused("it is a folder", HPFRT_TRACE=".")
    refused("the same file", HPFRT_REPORT="json:r", HPFRT_TRACE="./r")
    refused("more than 8 events", HPFRT_COUNTERS=",".join("abcdefghi"))
    one = ["-n", "1", program, "x", "regions"]
    said = launch([*one, ":", *one[:2], "env", "HPFRT_REPORT=text", *one[2:]], 1, {})[1]
    assert "HPFRT_ environment variables differ" in said, said


for test_name, test in list(globals().items()):
    if test_name.startswith("test_"):
        print(test_name, flush=True)
        test()
