#!/usr/bin/env bash
# Runs a kernel test on small inputs on Oclgrind's simulated device. Any report fails it.
set -euo pipefail

log=$(mktemp)
trap 'rm -f "$log"' EXIT
status=0
AMBIENCE_TEST_SMALL=1 AMBIENCE_TEST_PATHS=opencl \
    oclgrind --data-races --uniform-writes --check-api --max-errors 20 --log "$log" "$@" || status=$?
if [[ -s $log ]]; then
    cat "$log"
    exit 1
fi
exit "$status"
