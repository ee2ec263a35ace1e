# shellcheck shell=bash disable=SC2034
# What both sides of the fuzzing benchmark share. The caller's first argument is the work folder.
project=$(cd "$(dirname "${BASH_SOURCE[0]}")/project" && pwd)
meters=$1/meters
clang='clang++-16'
read -ra seeds <<<"${SEEDS:-1 2 3}"
read -ra parser_names <<<"${PARSERS:-json toml rapidjson stb}"

puzzle_names() {
  sed -n 's/^  PUZZLE(\([a-z_0-9]*\),.*/\1/p' "$project/puzzles.hpp" | grep -E "${PUZZLES-}"
}

# Calls a command with each of the seeds, of which there is an odd number, and prints the median of the
# seconds that it prints. One that prints nothing has not solved its puzzle, which is written "inf".
median_of_seeds() {
  local seed seconds all=() middle=$((${#seeds[@]} / 2 + 1)) misses=0
  for seed in "${seeds[@]}"; do
    seconds=$("$@" "$seed")
    all+=("${seconds:-inf}")
    [[ -n $seconds ]] || ((++misses < middle)) || break
  done
  printf '%s\n' "${all[@]}" | sort -g | sed -n "${middle}p"
}

# branches_covered PARSER CORPUS: how many branches of the library the corpus takes, by llvm-cov.
branches_covered() {
  local meter=$meters/$1
  mkdir -p "$meters"
  # The counters are mapped from their file, so that those of every fork add up.
  [[ -x $meter ]] || "$clang" -std=c++20 -w -fprofile-instr-generate -fcoverage-mapping \
    --no-system-header-prefix={nlohmann,toml++,rapidjson,stb}/ \
    -mllvm -runtime-counter-relocation -o "$meter" "$project"/parser_{"$1",replay}.cpp
  rm -f "$meter.profraw"
  LLVM_PROFILE_FILE="$meter%c.profraw" "$meter" "$2" 2>"$meter.log"
  llvm-profdata-16 merge -o "$meter.profdata" "$meter.profraw"
  llvm-cov-16 report "$meter" -instr-profile="$meter.profdata" -ignore-filename-regex='/parser_' |
    awk '$1 == "TOTAL" { print $(NF - 2) - $(NF - 1) }'
}
