#!/usr/bin/env bash
# Leaves the wheels in build/packages. The one for Linux is built as `pip install .` builds it. The
# one for Windows is the same package, with the library from build/windows.
set -euo pipefail
cd "$(dirname "$0")/../../.."
PATH=/usr/bin:$PATH # a version manager's Python may lack pip and wheel
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

python3 -B -m pip wheel -q --no-deps --wheel-dir build/packages .

python3 -B -m wheel unpack --dest "$work" build/packages/*-linux_*.whl >/dev/null
unpacked=$(echo "$work"/ambience-*)
library=ambience/libambience_python.so
x86_64-w64-mingw32-strip -o "$unpacked/$library" "build/windows/python/$library"
sed -i 's/^Tag: .*/Tag: py3-none-win_amd64/' "$unpacked"/*.dist-info/WHEEL
python3 -B -m wheel pack --dest-dir build/packages "$unpacked" >/dev/null
