"""The programs and files of release 1.0.0 work with today's build, and give what they gave then.

tests/data/release-1.0.0/ABOUT.md says what is kept. Each case below returns the results that must
stay the same. Run as a script, this file prints them for the build that AMBIENCE_BIN names.
"""

import hashlib
import json
import os
import re
import shlex
import shutil
import struct
import subprocess
import sys
import tempfile
import wave
from collections import Counter
from pathlib import Path

import pytest

from programs import BIN, ROOT, ambience

DATA = ROOT / "tests" / "data"
KEPT = DATA / "release-1.0.0"
ASSETS = KEPT / "assets"
EXAMPLES = KEPT / "docs" / "examples"
RECORDED = KEPT / "recorded"
LIBRARIES = BIN.parent / "lib"
HEADERS = {"old": KEPT / "include", "current": ROOT / "host" / "include"}

CASES = []


def case(*marks):
    def register(function):
        CASES.append(pytest.param(function, id=function.__name__, marks=marks))
        return function
    return register


def needs(*programs):
    missing = [name for name in programs if not (BIN / f"ambience-{name}").exists()]
    return pytest.mark.skipif(bool(missing), reason=f"built without {missing}")


def run(*command, cwd=None):
    env = {**os.environ, "LD_LIBRARY_PATH": str(LIBRARIES), "PATH": f"{BIN}:{os.environ['PATH']}"}
    done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=300,
                          cwd=cwd, env=env)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def cell(text):
    return float(text) if re.fullmatch(r"-?[\d.]+(e[-+]?\d+)?", text, re.IGNORECASE) else text


def table(text, every=1):
    lines = text.splitlines()
    return {"line_count": len(lines),
            "rows": [[cell(each) for each in line.split(",")] for line in lines[::every]]}


def readme_blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", (KEPT / "README.md").read_text(), re.DOTALL)


def compiled(source, headers, folder):
    compiler = shlex.split(os.environ.get("AMBIENCE_CC", "cc"))
    run(*compiler, "-std=c11", f"-I{HEADERS[headers]}", source, f"-L{LIBRARIES}", "-lambience",
        "-o", folder / "program")
    return folder / "program"


def described(source):
    report = json.loads(ambience("inspect", source, "--json").stdout)
    del report["memory_bytes"]
    return report


def gains(source, settings):
    return table(ambience("listen", source, "--path", EXAMPLES / "walk.csv", "--listener", settings,
                          "--gains", "-").stdout, every=300)


def continued(source, frames, folder):
    """The city after a run, what happened in it, and the format of its save."""
    save = folder / "later.amb"
    ambience("run", source, "--frames", frames, "--save", save, "--events", folder / "events.jsonl")
    events = map(json.loads, (folder / "events.jsonl").read_text().splitlines())
    return {"before": described(source), "after": described(save),
            "events": Counter(event["type"] for event in events),
            "magic_and_version": save.read_bytes()[:12].hex()}


def c_programs(folder, headers):
    (folder / "readme.c").write_text(readme_blocks("c")[0])
    readme = run(compiled(folder / "readme.c", headers, folder))
    loop = run(compiled(EXAMPLES / "game_loop.c", headers, folder), EXAMPLES / "tuned.conf")
    return {"readme": readme.stdout, "gains": table(loop.stdout, every=300), "radio": loop.stderr}


@case()
def c_programs_with_the_old_headers(folder):
    return c_programs(folder, "old")


@case()
def c_programs_with_the_current_headers(folder):
    return c_programs(folder, "current")


@case(pytest.mark.unsanitized,
      pytest.mark.skipif(not shutil.which("mcs"), reason="Mono's mcs is not installed"))
def csharp_example(folder):
    run("mcs", "-out:Walk.exe", *EXAMPLES.glob("*.cs"), cwd=folder)
    return table(run("mono", "Walk.exe", EXAMPLES / "tuned.conf", cwd=folder).stdout, every=300)


@case(pytest.mark.unsanitized)
def python_example(_):
    return table(run(sys.executable, "-B", EXAMPLES / "sample_numpy.py").stdout)


@case(needs("render", "listen"))
def readme_commands(folder):
    """Pictures and sounds may improve, so only their form is compared."""
    (folder / "assets").symlink_to(ASSETS)
    sample, *others = readme_blocks("sh")[1].splitlines()
    samples = table(run("bash", "-ec", sample, cwd=folder).stdout)
    run("bash", "-ec", "\n".join(others), cwd=folder)
    with wave.open(str(folder / "flythrough.wav")) as sound:
        sound_format = list(sound.getparams()[:4])
        is_audible = any(sound.readframes(sound.getnframes()))
    picture_size = struct.unpack(">II", (folder / "morning.png").read_bytes()[16:24])
    return {"samples": samples, "city": described(folder / "morning.amb"),
            "picture_size": list(picture_size), "sound_format": sound_format,
            "is_audible": is_audible}


@case()
def sample_tables(_):
    sample = ["sample", ASSETS / "emitters.csv", "--points", ASSETS / "points.csv"]
    near = "--channel forest --mode near --near-weight 2 --max-per-cell 3 --smooth".split()
    return {"blend": table(ambience(*sample).stdout),
            "near": table(ambience(*sample, *near).stdout)}


@case()
def sample_scene(folder):
    return continued(ASSETS / "village.json", 30000, folder)


@case()
def scene_with_every_key(folder):
    return continued(DATA / "scene-format-1" / "scene.json", 10000, folder)


@case()
def imported_scene(folder):
    return continued(RECORDED / "hamlet.json", 10000, folder)


@case()
def saved_city(folder):
    return continued(DATA / "save-format-1.amb", 10000, folder)


@case(needs("listen"))
def tuned_listener_settings(_):
    return {"typed": gains(EXAMPLES / "town.csv", EXAMPLES / "tuned.conf"),
            "saved": gains(ASSETS / "village.json", RECORDED / "village.conf")}


@case(needs("listen"))
def listener_settings_with_automatic_scales(folder):
    """How the programs calibrate a scale may change, so only its presence is compared."""
    ambience("listen", ASSETS / "village.json", "--path", EXAMPLES / "walk.csv", "--listener",
             ASSETS / "listener.conf", "--gains", "-", "--save-listener", folder / "saved.conf")
    text = re.sub(r"^scale = [\d.e+-]+$", "scale", (folder / "saved.conf").read_text(), flags=re.M)
    return [section.splitlines() for section in text.split("\n\n")]


@case(needs("import"))
def import_rules(folder):
    """How features are divided into emitters may change, so totals and counts are compared."""
    ambience("import", RECORDED / "hamlet.geojson", "--rules", ASSETS / "import-rules.json",
             "-o", folder / "hamlet.json")
    report = described(folder / "hamlet.json")
    return {key: report[key] for key in ("channels", "totals", "roads", "junctions", "stations")}


def differences(found, recorded, place="result"):
    """Where `found` departs from `recorded`. An object may have gained keys."""
    if isinstance(recorded, dict) and isinstance(found, dict) and found.keys() >= recorded.keys():
        for key, value in recorded.items():
            yield from differences(found[key], value, f"{place}.{key}")
    elif isinstance(recorded, list) and isinstance(found, list) and len(found) == len(recorded):
        for index, value in enumerate(recorded):
            yield from differences(found[index], value, f"{place}[{index}]")
    else:
        # Two builds may each be off by the sampling error that docs/sampling.md allows.
        is_float = isinstance(recorded, float)
        if found != (pytest.approx(recorded, rel=1e-4, abs=2e-6) if is_float else recorded):
            yield f"{place} is {found!r}, and was {recorded!r}"


@pytest.mark.parametrize("results_of", CASES)
def test_results_are_those_of_the_release(results_of, tmp_path, monkeypatch):
    monkeypatch.setenv("AMBIENCE_DEVICE", "host")
    recorded = json.loads((RECORDED / "results.json").read_text())[results_of.__name__]
    assert list(differences(results_of(tmp_path), recorded)) == []


@pytest.mark.parametrize("found", [{}, {"a": [1.0]}, {"a": [1.001, 2]}, {"a": [float("nan"), 2]},
                                   {"a": [1.0, 3]}, {"a": None}])
def test_a_changed_result_is_noticed(found):
    assert len(list(differences(found, {"a": [1.0, 2]}))) == 1


def test_the_kept_files_are_unchanged():
    folders = [KEPT, DATA / "scene-format-1"]
    paths = [DATA / "save-format-1.amb", *(path for each in folders for path in each.rglob("*"))]
    present = {str(path.relative_to(DATA)): hashlib.sha256(path.read_bytes()).hexdigest()
               for path in paths if path.is_file() and path.name not in ("ABOUT.md", "SHA256SUMS")}
    listed = (line.split() for line in (KEPT / "SHA256SUMS").read_text().splitlines())
    assert present == {name: checksum for checksum, name in listed}


if __name__ == "__main__":
    os.environ["AMBIENCE_DEVICE"] = "host"
    entries = []
    for (function,), _, name in CASES:
        with tempfile.TemporaryDirectory() as scratch:
            entries.append(f'"{name}": {json.dumps(function(Path(scratch)))}')
    print("{\n" + ",\n".join(entries) + "\n}")
