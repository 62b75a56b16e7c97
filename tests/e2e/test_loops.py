"""A folder of the user's own loops."""

import ctypes
import os
import struct

import numpy as np
import pytest

from recordings import RATE, Studio, band_shares, decibels, envelope

# libsndfile's codes; the WAV is of floats.
FORMATS = {"wav": 0x010006, "flac": 0x170002, "ogg": 0x200060, "opus": 0x200064}


@pytest.fixture
def studio(tmp_path):
    return Studio(tmp_path)


def tone(hertz, seconds, rate=RATE):
    return 0.5 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate + 1)


def encode(path, samples, rate=RATE):
    sndfile = ctypes.CDLL("libsndfile.so.1")
    sndfile.sf_open.restype = ctypes.c_void_p
    layout = (0, rate, samples.size // len(samples), FORMATS[path.suffix[1:].lower()], 0, 0)
    info = ctypes.create_string_buffer(struct.pack("qiiiii", *layout), 32)
    file = ctypes.c_void_p(sndfile.sf_open(bytes(path), 0x20, info))
    sndfile.sf_writef_float(file, samples.astype("f4").tobytes(), ctypes.c_int64(len(samples)))
    assert sndfile.sf_close(file) == 0


def play(studio, seconds=2, **options):
    sound = studio.bed("forest", seconds, "--loops", studio.loops, **options)
    return None if sound is None else sound[RATE // 2:-RATE // 10]


def pitch(side):
    return abs(np.fft.rfft(side)).argmax() * RATE / len(side)


@pytest.mark.parametrize("name, rate", [
    ("forest.wav", 48000), ("Forest.WAV", 8000), ("forest.flac", 44100), ("forest.ogg", 22050),
    ("forest.wav", 192000), ("forest.opus", 48000)])
def test_a_loop_that_ends_in_mid_wave_keeps_its_pitch_and_never_clicks(studio, name, rate):
    encode(studio.loops / name, tone(220, 0.4567, rate), rate)
    sound = play(studio)[:, 0]
    assert pitch(sound) == pytest.approx(220, abs=1)
    bend_of_the_tone = 0.5 * (2 * np.pi * 220 / RATE) ** 2
    assert abs(np.diff(sound, 2)).max() < 2 * bend_of_the_tone
    assert envelope(sound, 1 / 22) == pytest.approx(0.5 / np.sqrt(2), rel=0.06)


@pytest.mark.parametrize("rate", [48000, 44100])
def test_a_loop_that_was_cut_to_repeat_keeps_its_length_and_its_sides(studio, rate):
    swell = 0.6 + 0.4 * np.sin(np.arange(rate // 4) * 8 * np.pi / rate)
    sides = [swell * tone(400, 0.25, rate), swell * tone(1000, 0.25, rate)]
    studio.loop("forest.wav", np.stack(sides, axis=1), rate)
    sound = play(studio)
    assert abs(sound[RATE // 4:] - sound[:-RATE // 4]).max() < 1e-4
    assert [pitch(sound[:, 0]), pitch(sound[:, 1])] == pytest.approx([400, 1000], abs=1)
    assert band_shares(sound[:RATE], [380, 420])[1] > 0.99999


def test_sound_above_the_output_rate_is_removed_and_not_folded_down(studio):
    studio.loop("forest.wav", tone(30000, 0.5, 96000) + 0.01, 96000)
    assert decibels(np.diff(play(studio), axis=0) + 1e-9) < -80


def test_each_layer_may_have_its_own_loop(studio):
    studio.loop("forest.wav", tone(300, 0.1))
    studio.loop("forest_near.wav", tone(3000, 0.1))
    assert band_shares(play(studio), [1000]) == pytest.approx([0.5, 0.5], abs=0.01)
    assert band_shares(play(studio, height=900), [1000])[0] > 0.999


def test_files_that_are_not_used_are_named(studio):
    for name in ["forrest.wav", "forest.mp3", "._forest.wav", "notes.txt"]:
        studio.loop(name, tone(300, 0.1))
    assert band_shares(play(studio), [290, 310])[1] < 0.2
    assert "forrest.wav is not used" in studio.stderr and "forest.mp3 is not used" in studio.stderr
    assert "notes.txt" not in studio.stderr and "._forest" not in studio.stderr


def mark_loop(path, first, last, kind=0):
    """Appends a smpl chunk, whose loop includes its last frame."""
    chunk = b"smpl" + struct.pack("<16I", 60, 0, 0, 20833, 60, 0, 0, 0, 1, 0,
                                  0, kind, first, last, 0, 0)
    data = path.read_bytes() + chunk
    path.write_bytes(data[:4] + struct.pack("<I", len(data) - 8) + data[8:])


@pytest.mark.parametrize("rate, tail, last", [(48000, 0.2, -1), (44100, 0.2, -1), (48000, 0, 0)])
def test_only_the_marked_loop_repeats(studio, rate, tail, last):
    intro, body = tone(3000, 0.3, rate), tone(400, 0.25, rate)
    studio.loop("forest.wav", np.concatenate([intro, body, tone(5000, tail, rate)]), rate)
    mark_loop(studio.loops / "forest.wav", len(intro), len(intro) + len(body) + last)
    sound = play(studio)
    assert band_shares(sound[:RATE], [398, 402])[1] > 0.99999
    assert abs(sound[RATE // 4:] - sound[:-RATE // 4]).max() < 1e-4 and studio.stderr == ""


@pytest.mark.parametrize("marks, words", [
    ((100, 99999), "the whole file repeats"), ((900, 100), "the whole file repeats"),
    ((0, 4799, 1), "only forwards")])
def test_loop_points_that_cannot_be_followed_get_a_note(studio, marks, words):
    mark_loop(studio.loop("forest.wav", tone(400, 0.1)) / "forest.wav", *marks)
    assert pitch(play(studio)[:, 0]) == pytest.approx(400, abs=1) and words in studio.stderr


@pytest.mark.parametrize("rate, before, after, hiss, channels", [
    (48000, 1105, 1100, 0, 1), (44100, 2112, 960, 3e-4, 2), (22050, 1105, 0, 1e-4, 1),
    (48000, 0, 700, 0, 2)])
def test_an_encoders_padding_leaves_no_gap(studio, rate, before, after, hiss, channels):
    random = np.random.default_rng(1)
    padded = np.pad(random.normal(0, 0.1, (rate * 2 // 3, channels)), [(before, after), (0, 0)])
    studio.loop("forest.wav", padded + random.normal(0, hiss, padded.shape), rate)
    levels = envelope(play(studio), 0.005)
    assert levels.min() > 0.7 * levels.mean() and "ms of silence" in studio.stderr


@pytest.mark.parametrize("shape", [
    lambda time: time % 0.125 < 0.08, lambda time: np.sin(np.pi * time / 0.5) ** 2])
def test_a_rest_in_a_rhythm_or_a_fade_is_not_padding(studio, shape):
    time = np.arange(RATE // 2) / RATE
    studio.loop("forest.wav", shape(time) * np.sin(2 * np.pi * 100 * time) ** 3 / 2)
    sound = play(studio)
    assert abs(sound[RATE // 2:] - sound[:-RATE // 2]).max() < 1e-4 and studio.stderr == ""


@pytest.mark.parametrize("name, sides", [
    ("forest.wav", "LRLR"), ("forest.flac", "LRCCLR"), ("forest.ogg", "LCRLR")])
def test_surround_is_mixed_down_with_each_speaker_on_its_side(studio, name, sides):
    pitches = [200 * (index + 1) for index in range(len(sides))]
    encode(studio.loops / name, np.stack([tone(hertz, 2) / 2 for hertz in pitches], axis=1))
    sound = play(studio, 1.6)
    assert f"{name}: its {len(sides)} channels are mixed down" in studio.stderr
    assert decibels(sound) == pytest.approx(decibels(tone(200, 1) / 2), abs=0.5)
    power = abs(np.fft.rfft(sound, axis=0)[pitches]) ** 2
    assert power[:, 1] / power.sum(axis=1) == pytest.approx(
        ["LCR".index(side) / 2 for side in sides], abs=0.02)


def test_a_file_that_was_written_to_a_pipe_or_lost_only_its_tags_is_whole(studio):
    path = studio.loop("forest.wav", tone(400, 0.1)) / "forest.wav"
    data = path.read_bytes()
    for riff, samples in [(0x7FFFF024, 0x7FFFF000), (len(data) + 100, len(data) - 44)]:
        path.write_bytes(data[:4] + struct.pack("<I", riff) + data[8:40]
                         + struct.pack("<I", samples) + data[44:])
        assert pitch(play(studio)[:, 0]) == pytest.approx(400, abs=1)


def cut_short(path):
    encode(path, np.random.default_rng(1).uniform(-0.5, 0.5, RATE))
    os.truncate(path, path.stat().st_size // 2)


@pytest.mark.parametrize("name, make, cause", [
    ("forest.wav", lambda path: path.write_text("not sound at all"), "cannot read it as sound"),
    ("forest.ogg", lambda path: path.touch(), "it is empty"),
    ("forest.wav", lambda path: path.symlink_to("gone"), "No such file"),
    ("forest.wav", os.mkfifo, "not a plain file"),
    ("forest.wav", cut_short, "cut short"),
    ("forest.flac", cut_short, "save it again"),
    ("forest.wav", lambda path: encode(path, np.zeros(200 * 1201), 200), "under 20 minutes"),
    ("forest.wav", lambda path: encode(path, np.zeros(1)), "too few"),
    ("forest.wav", lambda path: encode(path, np.full(480, np.nan)), "frame 0 is nan"),
    ("forest.wav", lambda path: [encode(path.with_suffix(kind), tone(9, 1))
                                 for kind in [".wav", ".flac"]], "keep one")])
def test_an_unreadable_file_is_named_with_the_cause(studio, name, make, cause):
    make(studio.loops / name)
    play(studio, status=1)
    assert f"{name}: " in studio.stderr and cause in studio.stderr
    assert not studio.sound_file.exists()
