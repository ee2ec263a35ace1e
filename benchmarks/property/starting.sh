#!/bin/bash
# Times 500 small properties under each caller, with Assay and with RapidCheck.
# usage: starting.sh ASSAY_PREFIX WORK_FOLDER
set -euo pipefail
prefix=$(realpath "$1") work=$2

for peer in OFF ON; do
  cmake -S "$(dirname "$0")/starting" -B "$work/$peer" -G Ninja -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_PREFIX_PATH="$prefix" -DPEER=$peer >/dev/null
  cmake --build "$work/$peer" >/dev/null
done

cd "$work"
ASSAY_BUILD=0 PATH=$prefix/bin:$PATH hyperfine --shell=none --warmup 1 --runs "${RUNS:-5}" \
  -n 'Assay, assay run' 'assay run -j 2 -B OFF' \
  -n 'Assay, ctest' 'ctest -j 2 --test-dir OFF' \
  -n 'RapidCheck, ctest' 'ctest -j 2 --test-dir ON' \
  -n 'Assay, bare' OFF/properties \
  -n 'RapidCheck, bare' ON/properties
