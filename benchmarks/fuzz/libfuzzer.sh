#!/usr/bin/env bash
# libFuzzer's side of the benchmark, in both of its modes. What is in WORK already is kept.
# usage: libfuzzer.sh WORK puzzles|parsers
set -euo pipefail
# shellcheck source=benchmarks/fuzz/common.sh
source "$(dirname "$0")/common.sh"
work=$1/libfuzzer
mkdir -p "$work"
cd "$work"

build() {
  [[ -x $1 ]] || "$clang" -std=c++20 -O1 -g1 -w -fsanitize=fuzzer,address,undefined -o "$@"
}

solve() { PUZZLE=$1 ./puzzles -use_value_profile="$2" -seed="$3" 2>log; }

puzzles() {
  build puzzles "$project"/puzzles_{libfuzzer,numbers,text,unseen}.cpp
  local name mode
  for name in $(puzzle_names); do
    for mode in 0 1; do
      [[ -s $name.$mode ]] || median_of_seeds solve "$name" "$mode" >"$name.$mode"
    done
  done
}

# It stops at a bug, so it is started again until it has had 60 s of processor time.
fuzz_for_a_minute() {
  local left_ms TIMEFORMAT='%U %S'
  rm -rf growing
  mkdir growing
  for ((left_ms = 60000; left_ms >= 1000; left_ms -= $(awk '{ print int(1000 * ($1 + $2)) }' used))); do
    { time (
      ulimit -t $((left_ms / 1000))
      "./$1" -use_value_profile="$2" -timeout=1 growing 2>log || true
    ); } 2>&1 | tail -n 1 >used
  done
  mv growing "corpus-$1-$2"
}

parsers() {
  local name mode
  for name in "${parser_names[@]}"; do
    build "$name" "$project/parser_$name.cpp"
    for mode in 0 1; do
      [[ -d corpus-$name-$mode ]] || fuzz_for_a_minute "$name" "$mode"
      branches_covered "$name" "corpus-$name-$mode" >"$name.$mode"
    done
  done
}

"$2"
