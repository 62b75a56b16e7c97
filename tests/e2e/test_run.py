"""`ambience run`: its events, its saves, and how it ends."""

import json
import os
import random
import resource
import shutil
import signal
import subprocess
import time

import pytest

from programs import ASSETS, BIN, ROOT, ambience

FULL = os.environ.get("AMBIENCE_TEST_FULL") == "1"
VILLAGE = ASSETS / "village.json"
DAY = 262144
RADIO = {"event", "segment", "headline"}
REQUEST = {"request", "reversed", "service"}
MEMBERS = {
    "sweep": set(),
    "radio_accepted": RADIO,
    "radio_aired": RADIO,
    "emergency_accepted": RADIO,
    "request_opened": REQUEST,
    "request_dispatched": REQUEST,
    "request_closed": REQUEST | {"outcome"},
    "request_failed": REQUEST | {"fail_count", "cooldown"},
}


@pytest.fixture(autouse=True)
def host_device(monkeypatch):
    monkeypatch.setenv("AMBIENCE_DEVICE", "host")


def start(*arguments, **options):
    return subprocess.Popen([BIN / "ambience", "run", *map(str, arguments)], **options)


def saved(path, source, *arguments):
    ambience("run", source, *arguments, "--save", path)
    return path.read_bytes()


def frame_of(path):
    return json.loads(ambience("inspect", path, "--json").stdout)["frame"]


def test_a_demo_day_shows_every_type_of_event():
    done = ambience("run", "demo", "--days", 1, "--events", "-")
    events = [json.loads(line) for line in done.stdout.splitlines()]
    assert {event["type"] for event in events} == set(MEMBERS)
    assert all(set(event) == {"frame", "type"} | MEMBERS[event["type"]] for event in events)
    frames = [event["frame"] for event in events]
    assert frames == sorted(frames)
    assert [e["frame"] for e in events if e["type"] == "sweep"] == list(range(2048, DAY + 1, 2048))
    closings = {(e["reversed"], e["outcome"]) for e in events if e["type"] == "request_closed"}
    assert closings >= {(False, "completed"), (False, "abandoned"), (True, "completed")}
    assert len({e["segment"] for e in events if e["type"] == "radio_aired"}) == 7
    assert "up to frame 262144 (day 2, 08:00)" in done.stderr


def test_device_threads_and_stops_leave_the_save_the_same(tmp_path):
    save = tmp_path / "city.amb"
    expected = saved(save, "demo", "--seed", 5, "--frames", 7000, "--threads", 1)
    saved(save, "demo", "--seed", 5, "--frames", 2047, "--threads", 7)
    saved(save, save, "--frames", 2500, "--device", "opencl")
    assert saved(save, save, "--frames", 2453, "--threads", 2) == expected


def test_the_seed_changes_a_scenes_history(tmp_path):
    saves = {saved(tmp_path / "a.amb", VILLAGE, "--frames", 99, "--seed", s) for s in (1, 2, 1)}
    assert len(saves) == 2


def test_days_and_frames_count_from_where_the_source_stands(tmp_path):
    save = tmp_path / "city.amb"
    shutil.copy(ROOT / "tests" / "data" / "save-format-1.amb", save)
    done = ambience("run", save, "--days", 0.125, "--save", save)
    assert frame_of(save) == 2500 + DAY // 8
    assert done.stdout.startswith("frames     32768 in")
    before = save.read_bytes()
    assert saved(save, save, "--frames", 0) == before


def test_a_table_keeps_its_totals_through_a_run(tmp_path):
    table = tmp_path / "wind.csv"
    table.write_text("x,z,channel,amount\n10,20,wind,2.5\n-900,4,bells,0.125\n")
    saved(tmp_path / "wind.amb", table, "--channels", "wind,bells", "--frames", 5000)
    report = json.loads(ambience("inspect", tmp_path / "wind.amb", "--json").stdout)
    assert report["totals"] == {"wind": 2.5, "bells": 0.125}


def test_a_saturated_cell_is_reported_once(tmp_path):
    table = tmp_path / "loud.csv"
    table.write_text("x,z,channel,amount\n" + 9 * "1,-1,forest,1e9\n")
    message = ambience("run", table, "--frames", 5000).stderr
    assert message.count("'forest' in column 32, row 31 add up to more than 8e9") == 1


def test_any_name_comes_through_in_a_headline(tmp_path):
    scene = json.loads(VILLAGE.read_text())
    name = 'Å "%s" \\ ☃'
    scene["districts"] = [{"x": 0, "z": 0, "name": name}]
    (tmp_path / "town.json").write_text(json.dumps(scene))
    lines = ambience("run", tmp_path / "town.json", "--frames", 16, "--events", "-").stdout
    assert any(name in json.loads(line).get("headline", "") for line in lines.splitlines())


@pytest.mark.parametrize(
    "arguments, words",
    [
        ("town.json", "--frames N"),
        ("town.json --frames 1 --days 1", "one of"),
        ("town.json --frames -1", "--frames"),
        ("town.json --days nan", "--days"),
        ("town.json --frames 1 --threads 0", "--threads"),
        ("town.json --frames 1 --save town.json", "replace the input"),
        ("town.json --frames 1 --save a.amb --events ./a.amb", "same place"),
        ("town.json --frames 1 --save - --events -", "same place"),
        ("old.amb --frames 1 --events old.amb", "replace the input"),
        ("old.amb --frames 1 --seed 2", "--seed does not apply"),
        ("old.amb --frames 1 --grid 8", "--grid does not apply"),
    ],
)
def test_a_wrong_call_is_refused_and_touches_nothing(tmp_path, arguments, words):
    shutil.copy(VILLAGE, tmp_path / "town.json")
    shutil.copy(ROOT / "tests" / "data" / "save-format-1.amb", tmp_path / "old.amb")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert words in ambience("run", *arguments.split(), status=2, cwd=tmp_path).stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_bad_output_path_fails_before_the_work(tmp_path):
    done = ambience("run", VILLAGE, "--days", 1e6, "--save", tmp_path / "no" / "a.amb", status=1)
    assert "a.amb: cannot write" in done.stderr


def test_a_damaged_save_is_named_with_its_cause(tmp_path):
    save = tmp_path / "city.amb"
    whole = saved(save, VILLAGE, "--frames", 1)
    for data, cause in [(b"", "empty"), (whole[:-1], "cut short"), (b"x,z\n", "not an Ambience")]:
        save.write_bytes(data)
        message = ambience("run", save, "--frames", 1, status=1).stderr
        assert f"{save}: " in message and cause in message
    save.write_bytes(whole)
    os.truncate(save, 1 << 36)
    assert "oversized" in ambience("run", save, "--frames", 1, status=1).stderr


def test_a_run_killed_at_any_moment_leaves_a_save_that_opens(tmp_path):
    save = tmp_path / "city.amb"
    saved(save, VILLAGE, "--grid", 128, "--frames", 0)
    began = time.monotonic()
    ambience("run", save, "--frames", 64, "--save", save)
    span = 1.2 * (time.monotonic() - began)
    chance = random.Random(1)
    frame = 64
    for _ in range(200 if FULL else 12):
        with start(save, "--frames", 64, "--save", save, stdout=subprocess.DEVNULL) as running:
            time.sleep(chance.uniform(0, span))
            running.kill()
        before, frame = frame, frame_of(save)
        assert frame in (before, before + 64)


@pytest.mark.parametrize("limit", [0, 4096, 60000])
@pytest.mark.parametrize("length", [("--frames", 1), ("--days", 1e6)])
def test_running_out_of_room_keeps_the_older_files(tmp_path, limit, length):
    save, events = tmp_path / "city.amb", tmp_path / "events.jsonl"
    older = saved(save, VILLAGE, "--grid", 64, "--frames", 9)
    events.write_text("older")
    done = ambience(
        "run", save, *length, "--save", save, "--events", events,
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert "cannot write" in done.stderr
    assert save.read_bytes() == older and events.read_text() == "older"
    assert len(list(tmp_path.iterdir())) == 2


def test_a_full_device_is_reported_and_the_other_file_stays(tmp_path):
    other = tmp_path / "other.amb"
    other.write_text("older")
    for full, rest in [("--save", "--events"), ("--events", "--save")]:
        done = ambience("run", VILLAGE, "--frames", 16, full, "/dev/full", rest, other, status=1)
        assert "No space left" in done.stderr and other.read_text() == "older"


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGPIPE])
def test_an_interrupt_or_a_closed_pipe_ends_it_without_a_trace(tmp_path, ending):
    save = tmp_path / "city.amb"
    older = saved(save, VILLAGE, "--frames", 9)
    with start(
        save, "--days", 1e6, "--save", save, "--events", "-", "--threads", 2,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as running:
        assert json.loads(running.stdout.readline())["frame"] == 16
        if ending == signal.SIGPIPE:
            running.stdout.close()
        else:
            running.send_signal(ending)
        assert running.wait(timeout=60) == -ending
        assert b"error" not in running.stderr.read()
    assert save.read_bytes() == older and list(tmp_path.iterdir()) == [save]


def resident_kilobytes(process):
    with open(f"/proc/{process.pid}/status", encoding="ascii") as status:
        return next(int(line.split()[1]) for line in status if line.startswith("VmRSS"))


def test_memory_stays_flat_from_day_to_day():
    source, settled, last = ("demo", 10, 100) if FULL else (VILLAGE, 3, 10)
    # The sanitizer would otherwise hold on to all that is freed.
    sanitizer = "quarantine_size_mb=0:thread_local_quarantine_size_kb=0"
    sizes = []
    with start(
        source, "--days", 1e6, "--events", "-", "--threads", 2 if FULL else 1,
        stdout=subprocess.PIPE,
        env={**os.environ, "ASAN_OPTIONS": sanitizer},
    ) as running:
        for day in (settled, last):
            assert f'{{"frame":{day * DAY},"type":"sweep"}}\n'.encode() in running.stdout
            sizes.append(resident_kilobytes(running))
        running.kill()
    assert sizes[1] - sizes[0] < 1024
