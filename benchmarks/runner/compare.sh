#!/usr/bin/env bash
# Times Assay beside ctest with gtest_discover_tests, and beside xargs, with two jobs.
# Usage: compare.sh <installed Assay> <work folder> [section...]
# The sections are trivial, own_main, versions, googletest, scale, many and sanitizer; `build` only builds
# the rest. GTEST_PREFIXES names further installed GoogleTests for `versions`, with spaces between them.
# The section `systems` runs only when named, and needs what `./dev matrix windows arm` installs.
set -euo pipefail

prefix=$1
work=$2
shift 2
assay=$prefix/bin/assay
suites=$(cd "$(dirname "$0")/suites" && pwd)
rounds=${ROUNDS:-5}
only_build=false
if [[ ${1-} == build ]]; then
  only_build=true
  shift
fi
(($#)) || set -- trivial own_main versions googletest scale many sanitizer
mkdir -p "$work"
cd "$work"

# build <folder> <runner> <option of cmake>...
build() {
  local folder=$1 runner=$2
  shift 2
  cmake -S "$suites" -B "$folder" -G Ninja -DCMAKE_PREFIX_PATH="$prefix" -DRUNNER="$runner" "$@" \
    >"$folder.log"
  ninja -C "$folder" >>"$folder.log" || { cat "$folder.log" && exit 1; }
}

build_pair() {
  local name=$1
  shift
  build "$name-assay" assay "$@"
  build "$name-plain" plain "$@"
}

# compare <title> <label> <command> [<label> <command>]...
# Runs the commands in turn, again and again, and prints each one's median and how many times as
# fast as the first it is.
compare() {
  $only_build && return
  local title=$1 round i start
  shift
  local -a labels=() commands=() times=()
  while (($#)); do
    labels+=("$1") commands+=("$2") times+=("")
    shift 2
  done
  for ((round = 0; round <= rounds; ++round)); do
    for i in "${!commands[@]}"; do
      start=${EPOCHREALTIME/[.,]/}
      eval "${commands[i]}" >last.log 2>&1 || { tail last.log && exit 1; }
      # The first round fills the caches.
      ((round == 0)) || times[i]+="$((${EPOCHREALTIME/[.,]/} - start))"$'\n'
    done
  done
  printf '\n%s\n' "$title"
  for i in "${!commands[@]}"; do
    printf '%s\t%s\n' "$(sort -n <<<"${times[i]%?}" | sed -n "$(((rounds + 1) / 2))p")" "${labels[i]}"
  done | awk -F'\t' 'NR == 1 { first = $1 } { printf "  %-34s %8.3f s %8.2fx\n", $2, $1 / 1e6, first / $1 }'
}

# Each test of a plain build as a line of its executable and its filter.
write_command_list() {
  local executable
  find "$PWD/$1" -maxdepth 1 -type f -executable | while read -r executable; do
    "$executable" --gtest_list_tests | awk -v executable="$executable" \
      '/^[^ ]+\./ { suite = $1 } /^  / && (suite $1) !~ /DISABLED_/ { print executable, "--gtest_filter=" suite $1 }'
  done >"$1.commands"
}

# compare_runners <title> <name> [<label> <command>]...
compare_runners() {
  local title=$1 name=$2
  shift 2
  write_command_list "$name-plain"
  # A few of GoogleTest's own tests fail under gtest_discover_tests, which changes their flags.
  compare "$title" \
    "ctest, gtest_discover_tests" "ctest --test-dir $name-plain -j2 || true" \
    "xargs -P2" "xargs -P2 -L1 env <$name-plain.commands || true" \
    "ctest, assay_discover_tests" "ctest --test-dir $name-assay -j2" \
    "assay run" "'$assay' run -B $name-assay -j2" "$@"
}

section_trivial() {
  build_pair trivial
  build trivial-grouped assay -DASSAY_CTEST_GROUPING=executable
  compare_runners "2,000 trivial tests in one executable" trivial \
    "ctest, grouped by executable" "ctest --test-dir trivial-grouped -j2"
}

section_own_main() {
  build_pair own-main -DSUITE=registered -DOWN_MAIN=ON
  compare_runners "2,000 trivial tests with a main of their own" own-main
}

# time_with_gtest <title> <name> <option of cmake>...
time_with_gtest() {
  local title=$1 name=$2 main count
  shift 2
  for main in OFF ON; do
    build_pair "$name-$main" -DSUITE=registered -DOWN_MAIN=$main "$@"
    ninja -C "$name-$main-plain" forks >/dev/null
    compare "2,000 trivial tests on $title, own main $main" \
      "ctest, gtest_discover_tests" "ctest --test-dir $name-$main-plain -j2" \
      "ctest, assay_discover_tests" "ctest --test-dir $name-$main-assay -j2" \
      "assay run" "'$assay' run -B $name-$main-assay -j2" \
      "bare forks" "LD_BIND_NOW=1 $name-$main-plain/forks >/dev/null"
  done
  for count in 1000 10000 100000; do build "$name-$count" assay -DSUITE=registered -DCOUNT=$count "$@"; done
  rounds=1 compare "Ten times the tests on $title" \
    "assay run, 100,000" "'$assay' run -B $name-100000 -j2" \
    "assay run, 10,000" "'$assay' run -B $name-10000 -j2" \
    "assay run, 1,000" "'$assay' run -B $name-1000 -j2"
}

section_versions() {
  local installed
  time_with_gtest "GoogleTest from source at -O0" source -DGTEST_SOURCES=/usr/src/googletest
  for installed in ${GTEST_PREFIXES-}; do
    # Such a library may need the newer libstdc++ beside it, which only the run path leads to.
    time_with_gtest "${installed##*/}" "${installed##*/}" -DGTest_DIR="$installed/lib/cmake/GTest" \
      -DCMAKE_EXE_LINKER_FLAGS=-Wl,--allow-shlib-undefined
  done
}

section_googletest() {
  build_pair googletest -DSUITE=googletest
  compare_runners "GoogleTest's own suites" googletest
}

section_scale() {
  local count
  for count in 1000 10000 100000; do build "$count-assay" assay -DSUITE=registered -DCOUNT=$count; done
  build 10000-plain plain -DSUITE=registered -DCOUNT=10000
  compare "Ten times the tests" \
    "assay run, 10,000" "'$assay' run -B 10000-assay -j2" \
    "assay run, 1,000" "'$assay' run -B 1000-assay -j2"
  compare "One test of 10,000" \
    "ctest, gtest_discover_tests" "ctest --test-dir 10000-plain -R 'Adds5000$'" \
    "ctest, assay_discover_tests" "ctest --test-dir 10000-assay -R 'Adds5000$'" \
    "assay run" "'$assay' run -B 10000-assay -R 'Adds5000$'"
  # CMake discovers as the last step of linking, so that step is taken out of the build to time it.
  local theirs
  theirs=$(ninja -C 10000-plain -t commands tests | tail -n 1)
  compare "Discovery of 10,000 tests" \
    "gtest_discover_tests" "(cd ${theirs##*&& cd })" \
    "assay_discover_tests" "touch 10000-assay/tests && '$assay' prepare -B 10000-assay --no-build"
  $only_build && return
  printf '\n100,000 tests: '
  "$suites/../../scale/memory.sh" "$assay" run -B 100000-assay -j2
}

section_many() {
  build_pair many -DSUITE=many -DCOUNT="${EXECUTABLES:-500}"
  compare_runners "${EXECUTABLES:-500} executables of 4 tests" many
}

section_sanitizer() {
  build_pair sanitizer -DSUITE=registered -DCOUNT=500 -DCMAKE_CXX_FLAGS=-fsanitize=address
  compare_runners "500 trivial tests under AddressSanitizer" sanitizer
}

section_systems() {
  local system checkout=${suites%/benchmarks/*}
  local -x WINEPREFIX=$checkout/.cache/wine
  for system in ${SYSTEMS:-windows arm}; do
    if [[ $system == windows ]]; then
      # Wine's services would otherwise start with each first program, and hold its output open.
      wineserver -p
      wineboot >/dev/null 2>&1
    fi
    build_pair "$system" -DSUITE=registered -DCOUNT=200 -DGTEST_SOURCES=/usr/src/googletest \
      --toolchain "$checkout/integration/systems/toolchains/$system.cmake" -DASSAY_SOURCES="$checkout" \
      -DASSAY_HOST_BINARY="$assay" -DFETCHCONTENT_SOURCE_DIR_ASSAY_PCRE2="$checkout/.cache/sources/pcre2"
    WINEDEBUG=-all compare "200 trivial tests on $system" \
      "ctest, gtest_discover_tests" "ctest --test-dir $system-plain -j2" \
      "ctest, assay_discover_tests" "ctest --test-dir $system-assay -j2" \
      "assay run" "'$assay' run -B $system-assay -j2"
    [[ $system != windows ]] || wineserver -k
  done
}

for section; do "section_$section"; done
