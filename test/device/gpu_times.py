"""gpu_times.py REPORT TRACE: the GPU's times in those of graphs_replay_the_steps_of_a_sequence."""

import json
import sys
from pathlib import Path

report, trace = (json.loads(Path(name).read_text()) for name in sys.argv[1:])
rows = {(row["kind"], row["name"]): row for row in report["rows"]}
spread = rows["loop", "spread"]
[other] = [row for (kind, _), row in rows.items() if
           kind == "loop" and row is not spread and row["gpu_kernels_ns"]["sum"] > 0]
total = rows["total", "whole run"]

events = trace["traceEvents"]
tracks = {e["args"]["name"]: e["tid"] for e in events if e["name"] == "thread_name" and e["pid"] == 1}
for figure, track in ("gpu_kernels_ns", "GPU kernels"), ("gpu_copies_ns", "GPU copies"):
    slices = [e for e in events if e["ph"] == "X" and e["tid"] == tracks[track]]
    for earlier, later in zip(slices, slices[1:]):
        assert earlier["ts"] + earlier["dur"] <= later["ts"] + 1, (earlier, later)
    for row in spread, other:
        its = [e["dur"] for e in slices if e["name"] == row["name"]]
        assert len(its) >= 103 and abs(1000 * sum(its) - row[figure]["sum"]) < len(its), row["name"]
        assert 0 < row[figure]["sum"] < total[figure]["sum"] < total["elapsed_ns"]["sum"], row["name"]
assert total["gpu_kernels_ns"]["sum"] == sum(row["gpu_kernels_ns"]["sum"] for row in (spread, other))
