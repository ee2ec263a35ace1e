#!/usr/bin/env bash
# usage: compare.sh ASSAY_PREFIX WORK_FOLDER COMPILER [bugs|twins|libraries|speed|peers...]
# SEEDS is how many seeds each bug gets, and REPEATS how often the peers run each.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
prefix=$1 work=$2/$3 compiler=$3
shift 3
(($#)) || set -- bugs twins libraries speed peers
seeds=${SEEDS:-20} repeats=${REPEATS:-1000}

configure() {
  cmake -S "$here/project" -B "$1" -G Ninja -DCMAKE_PREFIX_PATH="$prefix" \
    -DCMAKE_CXX_COMPILER="$compiler" "${@:2}" --log-level=ERROR >/dev/null
}

# A failing test gives the status 1, which is no error here.
interleave() { "${pin[@]}" "$prefix/bin/assay" interleave -B "$work/plain" --json "$@" 2>"$work/log" || (($? == 1)); }
pin=()

measure_bugs() {
  local suite seed
  for suite in tuned untuned; do
    for ((seed = 1; seed <= seeds; ++seed)); do
      interleave -L "^$suite$" -R '^Bug\.' --seed "$seed"
    done | jq -rs --arg suite "$suite" '
      [.[].tests[]] | group_by(.name)
      | map({name: .[0].name, runs: length, found: map(select(.status == "failed")) | length,
             schedules: map(.schedules.count // 0) | (add / length | round)})
      | (.[] | select(.found < .runs or .schedules > 100)
         | "  \(.name): \(.found) of \(.runs) seeds, after \(.schedules) schedules in the mean"),
        "\($suite): \(map(select(.found >= 0.95 * .runs)) | length) of \(length) bugs found on 95% of seeds"'
  done
}

summarise() {
  jq -r '.tests | map(select(.skip_reason != "it starts no thread"))
    | (.[] | select(.status != "passed") | "  \(.name): \(.skip_reason // .failures[0].message)"),
      "\(map(select(.status == "passed")) | length) of \(length) passed, in \(map(.schedules.count // 0) | add) schedules"'
}

measure_twins() { interleave -R '^Mended\.' --seed 1 | summarise; }
measure_libraries() { interleave -L '^(libraries|port|unittest)$' --seed 1 | summarise; }

measure_speed() {
  pin=(taskset -c 0)
  interleave -R '^Mended\.(PlainCounter|OppositeOrder|PoolIdleWhileBusy)$' -j 1 --schedules 3000 |
    jq -r '.tests[] | "\(.name): \(1000 * .schedules.count / .duration_ms | round) schedules a second"'
  pin=()
}

# A bug is found if any repeat fails, hangs or has a report. A second is a thousand times a test's time.
count_found() {
  local suite
  for suite in tuned untuned; do
    cmake --build "$2" --target "$suite" >/dev/null
    # shellcheck disable=SC2016  # the inner shell expands them
    "$2/$suite" --gtest_list_tests --gtest_filter='Bug.*' | sed -n 's/^  //p' |
      TSAN_OPTIONS=halt_on_error=1 xargs -n 1 sh -c '
        timeout $(($1 / 100 + 1)) setarch -R "$0" --gtest_filter="Bug.$2" --gtest_repeat="$1" \
          --gtest_break_on_failure >/dev/null 2>&1 && echo missed || echo found' "$2/$suite" "$repeats" 2>/dev/null |
      awk -v label="$1, $suite" '{ found += /found/ } END { print label ": " found " of " NR " bugs found" }'
  done
}

measure_peers() {
  count_found "$repeats repeats" "$work/plain"
  configure "$work/tsan" -DCMAKE_CXX_FLAGS=-fsanitize=thread
  count_found "$repeats repeats under ThreadSanitizer" "$work/tsan"
}

configure "$work/plain"
for part; do
  echo "== $part, with $compiler"
  "measure_$part"
done
