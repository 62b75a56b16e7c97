"""Checks that includes point one way. docs/architecture.md gives the order and the reasons."""

import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# A folder may include from those before it.
ORDER = """
    kernels host
    sim/base sim/formats sim/scene sim/city sim/import sim/cli
    viz/audio viz/draw viz/map viz/viewer viz/programs
""".split()

# What each of the library's systems may include, besides host/base and the kernels.
SYSTEM_USES = {
    "field": {"device"},
    "sampling": {"device", "field"},
    "listener": {"field", "sampling"},
    "link": {"field", "listener"},
}

FLAG_PARSER = "sim/cli/flags/"
FLAG_USERS = (FLAG_PARSER, "sim/cli/commands/", "sim/cli/import/", "viz/programs/")


def includes(source: Path) -> list[str]:
    """The project's files that `source` includes, as paths from the root."""
    in_library = source.relative_to(ROOT).parts[0] in ("kernels", "host")
    folders = ["host", "", "sim", "viz"] if in_library else ["sim", "viz", "host", ""]
    found = []
    for name in re.findall(r'^#include "(.+)"', source.read_text(), re.MULTILINE):
        matches = [Path(folder, name) for folder in folders if (ROOT / folder / name).is_file()]
        found += [match.as_posix() for match in matches[:1]]
    return found


def rank(path: str) -> int:
    return next(i for i, layer in enumerate(ORDER) if path.startswith(layer + "/"))


def fault(source: str, header: str) -> str | None:
    """Why `source` may not include `header`, or None if it may."""
    (top, system, *_), (header_top, header_system, *_) = source.split("/"), header.split("/")
    if rank(header) > rank(source):
        return "it is in a later layer"
    if top in ("sim", "viz") and header_top in ("kernels", "host"):
        return "the programs use only the library's public headers"
    if top == header_top == "host":
        if header_system not in {"base", system} | SYSTEM_USES.get(system, set()):
            return "these two systems must not know each other"
    if header.startswith(FLAG_PARSER) and not source.startswith(FLAG_USERS):
        return "only a program's commands know flags"
    if header == "sim/city/state.h" and source.startswith(("sim/city/save/", "sim/cli/", "viz/")):
        return "it is private to the running city"
    return None


def cycle(graph: dict[str, set[str]]) -> list[str]:
    try:
        TopologicalSorter({node: used - {node} for node, used in graph.items()}).prepare()
    except CycleError as error:
        return ["these include each other: " + " <- ".join(error.args[1])]
    return []


def faults(edges: list[tuple[str, str]]) -> list[str]:
    """Every fault among pairs of a source and a header that it includes."""
    found = [f"{a} must not include {b}: {why}" for a, b in edges if (why := fault(a, b))]
    folders: dict[str, set[str]] = {}
    modules: dict[str, set[str]] = {}
    for source, header in edges:
        folders.setdefault(str(Path(source).parent), set()).add(str(Path(header).parent))
        modules.setdefault(source.rpartition(".")[0], set()).add(header.rpartition(".")[0])
    return found + cycle(folders) + cycle(modules)


def main() -> int:
    """Checks the folders named on the command line, or all."""
    folders = sys.argv[1:] or ORDER
    sources = sorted(path for folder in folders for path in (ROOT / folder).rglob("*"))
    sources = [path for path in sources if path.suffix in (".c", ".h", ".cpp")]
    found = faults([(s.relative_to(ROOT).as_posix(), h) for s in sources for h in includes(s)])
    print("\n".join(found), end="\n" if found else "")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())
