#!/usr/bin/env bash
# Times configuring again a project of many test executables, with gtest_discover_tests and with an
# installed Assay, as the best of three runs. Then times linking, and a build with nothing to do.
# usage: configure_cost.sh ASSAY_PREFIX WORK_FOLDER
set -euo pipefail
prefix=$1 folder=$2/many
TIMEFORMAT='%3R s'

best_of_three() { for _ in 1 2 3; do time "$@" >/dev/null; done 2>&1 | sort -n | sed -n 1p; }

rm -rf "$folder"
mkdir -p "$folder"
touch "$folder/test.cpp"
cat >"$folder/CMakeLists.txt" <<'CMAKE'
cmake_minimum_required(VERSION 3.22)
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
    best_of_three cmake "$build"
  done
done

relink() { rm "$build/test1" && ninja -C "$build" test1; }

echo "Building the project of 100:"
for discover in gtest_discover_tests assay_discover_tests; do
  build=$folder/$discover-100
  ninja -C "$build" >/dev/null
  printf '%-22s one link       ' "$discover"
  best_of_three relink
  printf '%-22s nothing to do  ' "$discover"
  best_of_three ninja -C "$build"
done
