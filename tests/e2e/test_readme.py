"""The README's code and commands do what it says, and the manual's links lead somewhere."""

import os
import re
import subprocess

import pytest

from programs import ASSETS, BIN, ROOT

README = (ROOT / "README.md").read_text()


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", README, re.DOTALL)


def test_the_c_program_prints_what_its_comment_says():
    (code,) = blocks("c")
    printed = subprocess.check_output([BIN.parent / "tests" / "bin" / "readme_program"], text=True)
    assert printed.startswith("forest") and f"/* {printed.strip()} */" in code


@pytest.mark.skipif(not (BIN / "ambience-view").exists(), reason="the viewer was left out")
def test_the_commands_run(tmp_path):
    commands = "".join(blocks("sh")[1:])
    (tmp_path / "assets").symlink_to(ASSETS)
    env = {**os.environ, "PATH": f"{BIN}:{os.environ['PATH']}"}
    printed = subprocess.check_output(["bash", "-ec", commands], cwd=tmp_path, env=env, text=True)
    assert "name,x,y,z,forest\n" in printed
    for name in re.findall(r"(?:-o|--save) (\S+)", commands):
        assert (tmp_path / name).stat().st_size > 10_000


def test_every_page_is_listed_and_every_link_resolves():
    pages = list((ROOT / "docs").glob("*.md"))
    assert [page.name for page in pages if f"(docs/{page.name})" not in README] == []
    for page in [ROOT / "README.md", *pages]:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
