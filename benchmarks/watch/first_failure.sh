#!/bin/bash
# first_failure.sh PREFIX WORK: in a suite that takes a minute, the time from the link until a quick
# test's failure is printed, by `assay watch` and by ctest. Fails if Assay takes a second.
set -euo pipefail
prefix=$1 work=$2
mkdir -p "$work/source"
cd "$work"
cat >source/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.22)
project(Minute CXX)
find_package(Assay REQUIRED)
enable_testing()
add_library(code code.cpp)
assay_add_unit_tests(tests SOURCES tests.cpp LIBRARIES code)
END
{
  printf '%s\n' '#include <gtest/gtest.h>' '#include <unistd.h>' 'int answer();'
  for i in {1..40}; do echo "TEST(Slow, Case$i) { sleep(3); }"; done
  for i in {1..500}; do echo "TEST(Quick, Case$i) {}"; done
  echo 'TEST(Quick, Last) { EXPECT_EQ(answer(), 42); }'
} >source/tests.cpp

save() {
  echo "int answer() { return $1; }" >source/.new
  mv source/.new source/code.cpp
}

# Reads lines until one matches, and prints the milliseconds since the link.
time_until() {
  grep -q -m 1 -- "$1"
  echo $(($(date +%s%3N) - $(date -r build/tests +%s%3N)))
}

save 42
cmake -S source -B build -G Ninja -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
exec 3< <(exec "$prefix/bin/assay" watch -B build -j2 2>&1)
watch=$!
trap 'kill "$watch" 2>/dev/null || true' EXIT
grep -q -m 1 'waiting for a save' <&3
save 41
own=$(time_until 'Which is: 41' <&3)
kill "$watch"
cat <&3 >/dev/null

save 40
peer=$(time_until 'Which is: 40' < <(ctest --test-dir build -j2 --output-on-failure 2>&1))
echo "from the link to the failure: assay watch $own ms, ctest $peer ms"
((own < 1000))
