"""`ambience run --serve` as a game to connect to, on a port of its own."""

import re
import subprocess

from programs import BIN


class ServedGame:
    """Stopped on leaving a `with` block. `source` is its name for the other commands."""

    def __init__(self, *arguments, port=0, cwd=None):
        self.process = subprocess.Popen(
            [BIN / "ambience", "run", *map(str, arguments), "--serve", str(port),
             "--device", "host"],
            stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, cwd=cwd)
        for line in self.process.stderr:
            if found := re.search(r"listening on 127\.0\.0\.1:(\d+)", line):
                self.port = int(found[1])
                self.source = f"live:{self.port}"
                return
        raise AssertionError(f"the game ended with {self.process.wait()} before it listened")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()
