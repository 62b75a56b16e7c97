#!/usr/bin/env bash
# Runs a command, such as `ctest` or `wine game.exe`, with a Wine prefix of the project's own in
# build/wine. One server serves the whole command, and is stopped when the command ends.
set -euo pipefail
WINEPREFIX=$(realpath --canonicalize-missing "$(dirname "$0")/../../build/wine")
# Without the overrides, a new prefix asks to download .NET and a browser, and adds desktop menus.
export WINEPREFIX WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
unset DISPLAY WAYLAND_DISPLAY

mkdir -p "$WINEPREFIX"
trap 'wineserver --kill; wineserver --wait' EXIT
# Wine's services start here, or they would inherit a test's output pipe and hold it open.
log=$WINEPREFIX/boot.log
{ wineserver --persistent && wine cmd /c exit; } &>"$log" </dev/null || {
    cat "$log" >&2
    exit 1
}
"$@"
