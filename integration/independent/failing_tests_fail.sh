#!/usr/bin/env bash
# Checks by exit statuses alone that each way of failing fails, under ctest and under `assay run`.
# usage: failing_tests_fail.sh CMAKE CTEST ASSAY_PREFIX BUILD_FOLDER [CMAKE OPTION...]
set -euo pipefail
cmake=$1 ctest=$2 prefix=$3 build=$4
sample=$(dirname "$0")/sample
unset "${!ASSAY_@}"

rm -rf "$build"
"$cmake" -S "$sample" -B "$build" -DCMAKE_PREFIX_PATH="$prefix" "${@:5}" >/dev/null
"$cmake" --build "$build"

wrong=0
# expect STATUS COMMAND...
expect() {
  local status=0 output
  output=$("${@:2}" 2>&1) || status=$?
  if ((status != $1)); then
    printf '%s\n%s ended with status %d, not %d\n' "$output" "${*:2}" "$status" "$1"
    wrong=1
  fi
}

# ctest ends with 8 when a test fails, but also when it cannot start; Good.Passes rules that out.
check() {
  expect "$2" "$ctest" --test-dir "$build" -R "^$1\$"
  expect "$3" "$prefix/bin/assay" run -B "$build" -R "^$1\$"
}

check Good.Passes 0 0
mapfile -t bad < <(sed -nE 's/^TEST[A-Z_]*\((Bad[A-Za-z]*), ([A-Za-z]+).*/\1.\2/p' "$sample/cases.cpp")
mapfile -t -O "${#bad[@]}" bad < <(sed -nE 's/^[a-z_]*add[a-z_]*\((NAME )?(Bad[A-Za-z.]+).*/\2/p' "$sample/CMakeLists.txt")
((${#bad[@]} > 0))
for name in "${bad[@]}"; do check "$name" 8 1; done
expect 1 "$prefix/bin/assay" run -B "$build"
expect 1 "$prefix/bin/assay" report -B "$build"
echo "checked ${#bad[@]} ways of failing"
exit "$wrong"
