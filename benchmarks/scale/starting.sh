#!/bin/bash
# starting.sh PREFIX WORK: what passes before the first test runs, beside gtest_discover_tests, in a
# small project, in one of 10,000 tests, and in one of EXECUTABLES executables.
set -euo pipefail
prefix=$1 work=$2
assay=$prefix/bin/assay
suites=$(cd "$(dirname "$0")/../runner/suites" && pwd)
mkdir -p "$work"
cd "$work"

# measure <title> <suite> <count> <pattern for one test>
measure() {
  local runner folder=$2-$3
  for runner in plain assay; do
    cmake -S "$suites" -B "$folder-$runner" -G Ninja -DCMAKE_PREFIX_PATH="$prefix" \
      -DRUNNER=$runner -DSUITE="$2" -DCOUNT="$3" >/dev/null
    ninja -C "$folder-$runner" >/dev/null
  done
  "$assay" run -B "$folder-assay" >/dev/null
  hyperfine --shell=none --warmup 1 --runs 7 --export-csv times.csv \
    -n 'ctest -R one; gtest_discover_tests' "ctest --test-dir $folder-plain -R $4" \
    -n 'ctest -R one' "ctest --test-dir $folder-assay -R $4" \
    -n 'all but the tests; gtest_discover_tests' "ctest --test-dir $folder-plain -L none --no-tests=ignore" \
    -n 'all but the tests' "ctest --test-dir $folder-assay -L none --no-tests=ignore" \
    -n 'ninja with nothing to do' "ninja -C $folder-assay" \
    -n 'ctest -N; gtest_discover_tests' "ctest --test-dir $folder-plain -N" \
    -n 'ctest -N' "ctest --test-dir $folder-assay -N" \
    -n 'JSON listing; gtest_discover_tests' "ctest --test-dir $folder-plain --show-only=json-v1" \
    -n 'JSON listing' "ctest --test-dir $folder-assay --show-only=json-v1" \
    -n 'assay run -R one' "'$assay' run -B $folder-assay -R $4" \
    -n 'assay list' "'$assay' list -B $folder-assay" \
    -n 'assay report' "'$assay' report -B $folder-assay" >/dev/null 2>&1
  printf '\n%s\n' "$1"
  awk -F, 'NR > 1 { printf "  %-40s %7.1f ms\n", $1, $4 * 1000 }' times.csv
}

measure "4 tests" registered 4 'Adds3$'
measure "10,000 tests" registered 10000 'Adds3$'
measure "${EXECUTABLES:-100} executables of 4 tests" many "${EXECUTABLES:-100}" '^7[.].*Adds3$'
