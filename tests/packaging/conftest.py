import shutil

import pytest

from outside import COMPILERS, package


@pytest.fixture(scope="session")
def trees(tmp_path_factory):
    """Each platform's archive, unpacked: a folder with include/, lib/ and so on."""
    unpacked = {}
    for platform in COMPILERS:
        folder = tmp_path_factory.mktemp(platform)
        shutil.unpack_archive(package(f"ambience-*-{platform}.*"), folder)
        (unpacked[platform],) = folder.iterdir()
    return unpacked
