"""The README's Python program prints what its comment says."""

import re
from pathlib import Path


def test_the_program_prints_what_its_comment_says(capsys):
    readme = (Path(__file__).resolve().parents[2] / "README.md").read_text()
    (code,) = re.findall(r"```python\n(.*?)```", readme, re.DOTALL)
    exec(code, {})
    printed = capsys.readouterr().out
    assert printed.startswith("forest") and code.endswith(f"# {printed}")
