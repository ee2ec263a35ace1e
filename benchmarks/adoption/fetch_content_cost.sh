#!/usr/bin/env bash
# Times a first configure and build on two cores, with no compiler cache, of a project with one test:
# with gtest_discover_tests, and then with Assay from FetchContent.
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
cmake_minimum_required(VERSION 3.25)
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
