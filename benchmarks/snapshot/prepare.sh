#!/usr/bin/env bash
# Usage: prepare.sh PREFIX WORK_FOLDER [FILES]
# Builds a project with 20 inline snapshots in each of FILES sources, one snapshot of 10 MB,
# and tables of 500 and 5,000 tests with a snapshot file each.
set -euo pipefail
prefix=$1 work=$2 files=${3:-50}
assay=$prefix/bin/assay

rm -rf "$work/source"
mkdir -p "$work/source/tests" "$work/source/snapshots/large"
cd "$work"

cat >source/CMakeLists.txt <<'CMAKE'
cmake_minimum_required(VERSION 3.22)
project(SnapshotBenchmark CXX)
find_package(Assay REQUIRED)
enable_testing()
assay_add_unit_tests(inline SOURCES inline.cpp)
assay_add_unit_tests(large SOURCES large.cpp)
assay_add_unit_tests(many SOURCES many.cpp)
CMAKE

cat >source/many.cpp <<'CPP'
#include <assay/snapshot.hpp>
struct Many500 : testing::TestWithParam<int> {};
struct Many5000 : testing::TestWithParam<int> {};
TEST_P(Many500, Differ) { EXPECT_SNAPSHOT_FILE(GetParam()); }
TEST_P(Many5000, Differ) { EXPECT_SNAPSHOT_FILE(GetParam()); }
INSTANTIATE_TEST_SUITE_P(, Many500, testing::Range(0, 500));
INSTANTIATE_TEST_SUITE_P(, Many5000, testing::Range(0, 5000));
CPP

cat >source/large.cpp <<'CPP'
#include <assay/snapshot.hpp>
#include <filesystem>
#include <fstream>
TEST(Large, Differs) {
  std::string text(std::filesystem::file_size(std::getenv("VALUE")), '\0');
  std::ifstream(std::getenv("VALUE")).read(text.data(), static_cast<std::streamsize>(text.size()));
  EXPECT_SNAPSHOT_FILE(text);
}
CPP

# One translation unit includes them all, which saves most of the compile.
echo '#include <assay/snapshot.hpp>' >source/inline.cpp
for ((file = 0; file < files; ++file)); do
  echo "#include \"tests/$file.hpp\"" >>source/inline.cpp
  for test in {1..20}; do
    printf 'TEST(Inline%d, Test%d) {\n  EXPECT_SNAPSHOT("file %d\\ntest %d", "old");\n}\n' \
      "$file" "$test" "$file" "$test"
  done >"source/tests/$file.hpp"
done
rm -rf pristine
cp -a source/tests pristine

seq -f 'line %09.0f of a snapshot that is large' 1 250000 >source/snapshots/large/large-differs-1.snap
cp source/snapshots/large/large-differs-1.snap stored
sed '125000s/large/changed/' stored >one-line
sed 's/large/changed/' stored >all-lines
shuf --random-source=stored stored >shuffled

cmake -S source -B build -G Ninja -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build build >/dev/null
"$assay" list -B build >/dev/null
