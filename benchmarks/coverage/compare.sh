#!/bin/bash
# compare.sh PREFIX YAML_CPP WORK: the coverage of yaml-cpp by `assay coverage`, and by ctest and gcovr
# in a build with no Assay. Both are built beforehand. Fails unless the totals are equal and Assay
# takes at most half the time.
set -euo pipefail
prefix=$1 library=$2 work=$3
jobs=$(nproc)

if [[ ! -d $work/source ]]; then
  mkdir -p "$work/source"
  cp -R "$library"/{include,src,test} "$work/source"
  cat >"$work/source/CMakeLists.txt" <<'END'
cmake_minimum_required(VERSION 3.22)
project(Yaml CXX)
find_package(GTest REQUIRED)
enable_testing()
file(GLOB sources src/*.cpp)
add_library(yaml ${sources})
target_include_directories(yaml PUBLIC include src)
file(GLOB tests test/*_test.cpp test/node/*_test.cpp test/integration/*_test.cpp)
list(FILTER tests EXCLUDE REGEX gen_emitter) # It is generated, and takes minutes to compile.
add_executable(yaml_tests ${tests})
target_include_directories(yaml_tests PRIVATE test)
target_link_libraries(yaml_tests PRIVATE yaml GTest::gmock_main)
if(PEER)
  include(GoogleTest)
  gtest_discover_tests(yaml_tests)
else()
  find_package(Assay REQUIRED)
  assay_discover_tests(yaml_tests)
endif()
END
fi
cd "$work"
cmake -S source -B peer -G Ninja -DPEER=ON -DCMAKE_CXX_FLAGS='--coverage -w' >/dev/null
cmake --build peer >/dev/null
cmake -S source -B own -G Ninja -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_CXX_FLAGS=-w >/dev/null
own="'$prefix/bin/assay' coverage -B own --cobertura own.xml"
peer="ctest --test-dir peer -j $jobs && gcovr -j $jobs -r source -f source/src -f source/include --xml peer.xml peer"
sh -c "$own" 2>/dev/null | tail -n 1

hyperfine --runs 2 --export-csv times.csv --prepare 'find peer -name "*.gcda" -delete' \
  -n 'assay coverage' "$own" -n 'ctest and gcovr' "$peer"
totals() {
  xmllint --nonet --xpath 'concat(/*/@lines-covered, " of ", /*/@lines-valid, " lines, ",
      /*/@branches-covered, " of ", /*/@branches-valid, " branches")' "$1"
}
echo "Assay: $(totals own.xml)"
echo "gcovr: $(totals peer.xml)"
[[ $(totals own.xml) == "$(totals peer.xml)" ]]
awk -F, 'NR == 2 { own = $2 } NR == 3 && own > $2 / 2 { print "over half the time"; exit 1 }' times.csv
