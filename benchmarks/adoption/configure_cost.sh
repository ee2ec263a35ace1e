#!/usr/bin/env bash
# Times configuring again a project of many test executables, with gtest_discover_tests and with an
# installed Assay, as the best of three runs.
# usage: configure_cost.sh ASSAY_PREFIX WORK_FOLDER
set -euo pipefail
prefix=$1 folder=$2/many
TIMEFORMAT='%2R s'

rm -rf "$folder"
mkdir -p "$folder"
touch "$folder/test.cpp"
cat >"$folder/CMakeLists.txt" <<'CMAKE'
cmake_minimum_required(VERSION 3.25)
project(Many CXX)
enable_testing()
find_package(GTest REQUIRED)
include(GoogleTest)
if(DISCOVER MATCHES "^assay")
  find_package(Assay REQUIRED)
endif()
foreach(index RANGE 1 ${COUNT})
  add_executable(test${index} test.cpp)
  target_link_libraries(test${index} PRIVATE GTest::gtest_main)
  cmake_language(CALL ${DISCOVER} test${index} PROPERTIES LABELS quick)
endforeach()
CMAKE

echo "Configuring a project of many test executables:"
for discover in gtest_discover_tests assay_discover_tests; do
  for count in 100 1000; do
    build=$folder/$discover-$count
    cmake -S "$folder" -B "$build" -G Ninja -DCMAKE_PREFIX_PATH="$prefix" -DDISCOVER="$discover" \
      -DCOUNT="$count" >/dev/null
    printf '%-22s %5d  ' "$discover" "$count"
    for _ in 1 2 3; do time cmake "$build" >/dev/null; done 2>&1 | sort -n | sed -n 1p
  done
done
