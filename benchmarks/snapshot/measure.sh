#!/usr/bin/env bash
# Usage: measure.sh PREFIX WORK_FOLDER
# In what prepare.sh built, times the rewriting of inline snapshots and of snapshot files against
# running their tests, and the report of a mismatch in the large snapshot against `diff -u`.
set -euo pipefail
assay=$1/bin/assay
cd "$2"
files=$(find pristine -type f | wc -l)
export ASSAY_BUILD=0

hyperfine --ignore-failure --runs 5 --prepare 'cp -a pristine/. source/tests' \
  -n "run $((files * 20)) tests" "'$assay' run -B build -R Inline" \
  -n "run them and rewrite $files files" "'$assay' update -B build -R Inline"
[[ $(grep -rc 'R"(' source/tests | grep -c ':20$') == "$files" ]]

for count in 500 5000; do
  hyperfine --ignore-failure --runs 3 --prepare 'rm -rf source/snapshots/many' \
    -n "run $count tests" "'$assay' run -B build --suite many -R 'Many$count\.'" \
    -n "run them and write $count files" "'$assay' update -B build --suite many -R 'Many$count\.'"
  [[ $(find source/snapshots/many -type f | wc -l) == "$count" ]]
done

for value in one-line all-lines shuffled; do
  export VALUE=$PWD/$value
  hyperfine --ignore-failure --runs 5 \
    -n "assay run, $value" "'$assay' run -B build -R Large" -n "diff -u, $value" "diff -u stored $value"
  command time --quiet -f 'Largest process: %M KB' "$assay" run -B build -R Large >report || true
  echo "Report: $(wc -l <report) lines"
done
