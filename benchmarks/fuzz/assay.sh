#!/usr/bin/env bash
# Assay's side of the benchmark with one compiler, beside what libfuzzer.sh has left in WORK.
# usage: assay.sh WORK puzzles|parsers PREFIX COMPILER
set -euo pipefail
# shellcheck source=benchmarks/fuzz/common.sh
source "$(dirname "$0")/common.sh"
peer=$1/libfuzzer
build=$1/$4
findings=$build/findings
assay=$3/bin/assay
cmake -S "$project" -B "$build" -G Ninja -DCMAKE_PREFIX_PATH="$3" -DCMAKE_CXX_COMPILER="$4" \
  -DFINDINGS="$findings" >"$1/configure.log"

# From nothing each time: no corpus, and no regression.
fuzz() {
  rm -rf "$findings"
  "$assay" fuzz -B "$build" -j 1 --corpus "$findings" "$@" 2>"$build/log" || (($? == 1))
}

solve() {
  fuzz --suite puzzles -R "\\.$1\$" --time 10 --seed "$2" --fail-fast |
    sed -n 's/.*Found by fuzzing, after \([0-9.]*\) s.*/\1/p'
}

puzzles() {
  local name
  for name in $(puzzle_names); do
    echo "$name $(median_of_seeds solve "$name") $(sort -g "$peer/$name".[01] | head -n 1)"
  done | tee "$build/puzzles.txt" | awk '{ printf "%-24s Assay %8s s, libFuzzer %8s s\n", $1, $2, $3 }'
  awk '$3 != "inf" { both++; kept += $2 != "inf"; halved += $2 != "inf" && 2 * $2 <= $3 }
       $3 == "inf" { others++; gained += $2 != "inf" }
       END { print "of " both " that libFuzzer solves: " kept ", and " halved " in half its time"
             print "of " others " that it does not: " gained }' "$build/puzzles.txt"
}

parsers() {
  local name TIMEFORMAT='%U + %S s of processor time'
  for name in "${parser_names[@]}"; do
    fuzz --suite "$name" --time 0.01 >"$build/$name.log" # This builds it.
    time fuzz --suite "$name" --time 30 --seed 1 >"$build/$name.log"
    printf '%-10s Assay %5s branches, libFuzzer %5s\n' "$name" \
      "$(branches_covered "$name" "$findings/$name"/*.corpus)" "$(sort -n "$peer/$name".[01] | tail -n 1)"
  done
}

"$2"
