#!/usr/bin/env python3
"""The replay benchmark measures what it says: one frame, the kernels compiled at a draw, and each missed target.

usage: replay_test.py BUILD_FOLDER
"""
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

sys.dont_write_bytecode = True
from desktop import BUILD, output, traces  # noqa: E402
import calls  # noqa: E402
import games  # noqa: E402
import measure  # noqa: E402
import record  # noqa: E402
import replay  # noqa: E402


def counts_one_frame(trace):
    command = "glmark2-es2 --size 160x120 --benchmark shadow:duration=600"
    record.record_game(games.Game(command, least_draws=3, settling_frames=5, api="egl"), trace, BUILD)
    assert [len(frame.draws()) for frame in calls.read_frames(trace)] == [3, 3]

    result = measure.replay(BUILD, "ivy", trace)
    assert result.counters["hiz_draws"] == 3, result.counters
    assert all(len(set(picture.rgb)) > 20 for picture in result.pictures)
    assert measure.draw_time_compiles(BUILD, trace).kernels == 0


def sees_fixed_function_compile(trace):
    with traces.x_server():
        output(*traces.recording(trace, ["sh", "-c", 'timeout 5 "$0"; true', BUILD / "tests/loader/es1_scene"]))
    compiles = measure.draw_time_compiles(BUILD, trace)
    assert compiles.kernels >= 2 and compiles.affected == compiles.drawn_with == {0}, compiles


def names_each_miss():
    good = replay.Row("game", Counter(cycles=7, traffic=9), Counter(cycles=10, traffic=10), affected=1, drawn_with=20)
    means = {"cycles": 0.7, "traffic": 0.9}
    assert replay.misses([good], [good], means) == []
    for change, word in [({"ivy": Counter(cycles=11, traffic=9)}, "cycles"), ({"pixels": 0.99}, "pictures"),
                         ({"crocus": Counter(cycles=10)}, "traffic"), ({"affected": 2}, "draw time")]:
        bad = replace(good, **change)
        assert (missed := replay.misses([bad], [bad], means)) and all(word in each for each in missed), missed
    for counter in means:
        assert len(replay.misses([good], [good], {**means, counter: 0.91})) == 1


with tempfile.TemporaryDirectory() as folder:
    names_each_miss()
    counts_one_frame(Path(folder, "shadow.trace"))
    sees_fixed_function_compile(Path(folder, "es1.trace"))
