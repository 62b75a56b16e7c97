#!/usr/bin/env bash
# Runs a kernel test, with small inputs, on Oclgrind's simulated OpenCL device. The test fails if
# Oclgrind reports anything, such as a data race or an access out of bounds.
set -euo pipefail

log=$(mktemp)
trap 'rm -f "$log"' EXIT
status=0
# Oclgrind's records are large and short-lived, so malloc is told to keep its memory.
MALLOC_MMAP_MAX_=0 MALLOC_TRIM_THRESHOLD_=4000000000 AMBIENCE_TEST_SMALL=1 AMBIENCE_TEST_PATHS=opencl \
    oclgrind --data-races --uniform-writes --check-api --max-errors 20 --log "$log" "$@" || status=$?
if [[ -s $log ]]; then
    cat "$log"
    exit 1
fi
exit "$status"
