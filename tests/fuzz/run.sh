#!/usr/bin/env bash
# Runs one fuzz target on a copy of its seeds, because libFuzzer adds to the folder that it is given.
# An input that fails is kept in the current folder, as NAME-crash-*.
# Usage: run.sh PROGRAM NAME RUNS MAX_LENGTH [SEED_FILE...]
set -euo pipefail

program=$1 name=$2 runs=$3 max_length=$4
shift 4
here=$(dirname "$0")

corpus=$(mktemp -d)
trap 'rm -rf "$corpus"' EXIT
if [[ -d $here/corpus/$name ]]; then
    cp -R "$here/corpus/$name/." "$corpus"
fi
if (($# > 0)); then
    cp "$@" "$corpus"
fi

options=(-max_len="$max_length" -timeout=60 -artifact_prefix="$name-" -print_final_stats=1)
if [[ -f $here/$name.dict ]]; then
    options+=(-dict="$here/$name.dict")
fi
if [[ ${AMBIENCE_TEST_FULL:-} == 1 ]]; then
    options+=(-max_total_time=600)
else
    options+=(-seed=1 -runs="$runs")
fi
AMBIENCE_DEVICE=host "$program" "${options[@]}" "$corpus"
