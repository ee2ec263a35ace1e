#!/bin/bash
# plain.sh PREFIX WORK: tests that Assay did not declare. Times 1,000 of them beside `ctest -j2`, and
# what asking CTest adds to an unchanged build of 10,000 tests. Fails unless the first is twice as
# fast and the second is under 20 ms.
set -euo pipefail
prefix=$1 work=$2
# hyperfine gives this a new value for each run, and a changed variable makes Assay ask again.
steady='env -u HYPERFINE_RANDOMIZED_ENVIRONMENT_OFFSET'
assay="$steady '$prefix/bin/assay'"
suites=$(cd "$(dirname "$0")/suites" && pwd)
mkdir -p "$work"
cd "$work"

# configure <folder> <option of suites/CMakeLists.txt>...
configure() {
  cmake -S "$suites" -B "$1" -G Ninja -DCMAKE_PREFIX_PATH="$prefix" -DSUITE=registered "${@:2}" >/dev/null
  ninja -C "$1" >/dev/null
}

configure added-plain -DRUNNER=plain -DCOUNT=1 -DADDED=1000
configure added-assay -DCOUNT=1 -DADDED=1000
hyperfine --shell=none --warmup 1 --runs 7 --export-csv running.csv \
  -n 'ctest -j2' "$steady ctest --test-dir added-plain -j2 -R ^added" \
  -n 'assay run -j2' "$assay run -B added-assay -j2 -R ^added" >/dev/null 2>&1

configure own -DCOUNT=10000
configure own-and-script -DCOUNT=10000 -DADDED=1 -DSCRIPT=ON
configure all-added -DCOUNT=1 -DADDED=10000
hyperfine --shell=none --warmup 2 --runs 15 --export-csv asking.csv \
  -n "10000 of Assay's" "$assay list -B own" \
  -n 'the same with an add_test and a script for each' "$assay list -B own-and-script" \
  -n '10000 of add_test' "$assay list -B all-added" >/dev/null 2>&1

status=0
echo "1,000 plain add_test tests"
awk -F, 'NR > 1 { printf "  %-50s %7.1f ms\n", $1, $4 * 1000; time[NR] = $4 }
  END { printf "  %.1f times as fast\n", time[2] / time[3]; exit time[2] < 2 * time[3] }' running.csv || status=1
echo "assay list, with nothing changed"
awk -F, 'NR == 2 { alone = $4 }
  NR > 1 { printf "  %-50s %7.1f ms (%+.1f)\n", $1, $4 * 1000, ($4 - alone) * 1000; over += $4 - alone >= 0.02 }
  END { exit over > 0 }' asking.csv || status=1
exit $status
