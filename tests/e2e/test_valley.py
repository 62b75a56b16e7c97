"""The walk that assets/ has for the built-in valley."""

import numpy as np
from programs import ASSETS, ambience


def test_the_walk_comes_close_to_every_channel_and_is_never_silent(tmp_path):
    ambience("listen", "demo:valley", "--path", ASSETS / "valley-walk.csv", "--device", "host",
             "--gains", tmp_path / "gains.csv", "--run")
    gains = np.loadtxt(tmp_path / "gains.csv", delimiter=",", skiprows=1)[:, 1:]
    far, near = gains[:, 0::2], gains[:, 1::2]
    assert (near.max(axis=0) > 0.3).all()
    assert gains.sum(axis=1).min() > 0.02
    assert (far.max(axis=0) > 0.02).all()
