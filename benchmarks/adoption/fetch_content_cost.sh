#!/usr/bin/env bash
# Times a first configure and build on two cores, with no compiler cache, of a project with one test:
# with gtest_discover_tests, and then with Assay from FetchContent. Then times a ctest that has
# nothing to build, and the compiling of each header.
# usage: fetch_content_cost.sh ASSAY_CHECKOUT WORK_FOLDER
set -euo pipefail
checkout=$1 work=$2
unset CMAKE_CXX_COMPILER_LAUNCHER
TIMEFORMAT='%1R s, %1U s user, %1S s system'

# measure NAME CMAKE_CODE
measure() {
  local folder=$work/$1
  rm -rf "$folder"
  mkdir -p "$folder"
  printf '#include <gtest/gtest.h>\nTEST(Math, Adds) { EXPECT_EQ(1 + 1, 2); }\n' >"$folder/math.cpp"
  cat >"$folder/CMakeLists.txt" <<CMAKE
cmake_minimum_required(VERSION 3.22)
project(Math CXX)
enable_testing()
find_package(GTest REQUIRED)
add_executable(math math.cpp)
target_link_libraries(math PRIVATE GTest::gtest_main)
$2
CMAKE
  printf '%-22s configure ' "$1"
  time cmake -S "$folder" -B "$folder/build" -G Ninja >/dev/null
  printf '%-22s build     ' "$1"
  time cmake --build "$folder/build" -j 2 >/dev/null
}

measure gtest_discover_tests 'include(GoogleTest)
gtest_discover_tests(math)'
measure assay_discover_tests "include(FetchContent)
FetchContent_Declare(Assay GIT_REPOSITORY [[file://$checkout]] GIT_TAG $(git -C "$checkout" rev-parse HEAD))
FetchContent_MakeAvailable(Assay)
assay_discover_tests(math)"

echo "The slowest steps:"
awk -F '\t' 'NR > 1 { printf "%6.1f s  %s\n", ($2 - $1) / 1000, $4 }' \
  "$work/assay_discover_tests/build/.ninja_log" | sort -rn | sed -n 1,12p

echo "A ctest with nothing to build, and its one test:"
for name in gtest_discover_tests assay_discover_tests; do
  ctest --test-dir "$work/$name/build" >/dev/null
  printf '%-22s ' "$name"
  TIMEFORMAT='%3R s'
  time ctest --test-dir "$work/$name/build" >/dev/null
done

echo "Compiling one test at -O0, with each header:"
includes=()
for folder in "$checkout"/modules/*/include "$checkout"/modules/*/*/include; do includes+=("-I$folder"); done
for header in gtest/gtest.h gmock/gmock.h assay/{test,snapshot,property,integration,faults,fakes,assay}.hpp; do
  printf '#include <%s>\nTEST(Math, Adds) { EXPECT_EQ(1 + 1, 2); }\n' "$header" >"$work/header.cpp"
  printf '%-22s ' "$header"
  TIMEFORMAT='%2R s'
  time c++ -std=c++20 -DASSAY_WITH_GTEST=1 "${includes[@]}" -c "$work/header.cpp" -o "$work/header.o"
done
