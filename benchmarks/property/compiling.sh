#!/bin/bash
# Times the compilation of a file with one test: plain, with Assay and with RapidCheck.
# usage: compiling.sh COMPILER [FLAG...]
set -euo pipefail
cd "$(dirname "$0")/compile"

object=$(mktemp)
trap 'rm -f "$object"' EXIT
compile=$(printf '%q ' "$@")
hyperfine --warmup 1 --runs "${RUNS:-5}" --parameter-list file plain,assay,rapidcheck \
  --command-name '{file}' "$compile -std=c++20 -O0 -c -o '$object' {file}.cpp"
