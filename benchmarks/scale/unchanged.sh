#!/bin/bash
# unchanged.sh PREFIX WORK: times check-changed on 1,000 test executables with nothing changed, beside
# a full run and a build that has nothing to do. Fails if it takes 0.3 s or more.
set -euo pipefail
prefix=$1 work=$2

if [[ ! -f $work/CMakeLists.txt ]]; then
  mkdir -p "$work"
  {
    echo '#include <gtest/gtest.h>'
    for i in 1 2 3 4; do echo "TEST(Trivial, Case$i) {}"; done
  } >"$work/cases.cpp"
  for i in {1..1000}; do
    mkdir -p "$work/snapshots/tests$i"
    touch "$work/snapshots/tests$i/"{a,b,c,d}-1.snap
  done
  cat >"$work/CMakeLists.txt" <<'END'
cmake_minimum_required(VERSION 3.22)
project(Unchanged CXX)
find_package(GTest REQUIRED)
find_package(Assay REQUIRED)
enable_testing()
add_link_options(-s)
add_library(cases OBJECT cases.cpp)
target_link_libraries(cases PRIVATE GTest::gtest)
foreach(i RANGE 1 1000)
  assay_add_unit_tests(tests${i} SOURCES $<TARGET_OBJECTS:cases>)
endforeach()
END
fi
cmake -S "$work" -B "$work/build" -G Ninja -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cd "$work/build"
ninja check-changed | tail -n 1
hyperfine --shell=none --warmup 2 --runs 10 --export-csv times.csv \
  'ninja check-changed' 'ninja all' 'ninja check'
awk -F, 'NR == 2 && $4 >= 0.3 { print "check-changed is over its 0.3 s"; exit 1 }' times.csv
