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
  build puzzles "$project"/puzzles_{libfuzzer,numbers,text}.cpp
  local name mode
  for name in $(puzzle_names); do
    for mode in 0 1; do
      [[ -s $name.$mode ]] || median_of_seeds solve "$name" "$mode" >"$name.$mode"
    done
  done
}

parsers() {
  local name mode left TIMEFORMAT='%U %S'
  for name in "${parser_names[@]}"; do
    build "$name" "$project/parser_$name.cpp"
    for mode in 0 1; do
      [[ ! -s $name.$mode ]] || continue
      rm -rf "corpus-$name-$mode"
      mkdir "corpus-$name-$mode"
      # It stops at a bug, so it is started again until it has had 60 s of processor time.
      for ((left = 60; left > 0; left -= $(awk '{ print int($1 + $2 + 0.5) }' used))); do
        { time (
          ulimit -t "$left"
          "./$name" -use_value_profile="$mode" -timeout=1 "corpus-$name-$mode" 2>log || true
        ); } 2>&1 | tail -n 1 >used
      done
      branches_covered "$name" "corpus-$name-$mode" >"$name.$mode"
    done
  done
}

"$2"
