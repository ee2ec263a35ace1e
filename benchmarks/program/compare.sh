#!/usr/bin/env bash
# compare.sh PREFIX WORK [build | spawning | rows | transcripts]...
# Times the Assay that is installed in PREFIX against its peers, and prints the ratios.
set -euo pipefail

prefix=$1 work=$(realpath -m "$2")
shift 2
here=$(dirname "$(realpath "$0")")
assay=$prefix/bin/assay
export ASSAY_BUILD=0

build() {
  cmake -S "$here/project" -B "$work" -G Ninja -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
  cmake --build "$work" >/dev/null
}

# The seconds of a command's quickest run.
seconds() {
  hyperfine --shell=none --warmup 1 --runs "${RUNS:-5}" --style none \
    --export-csv "$work/times.csv" "$(printf '%q ' "$@")" >/dev/null
  awk -F, 'NR == 2 { print $(NF - 1) }' "$work/times.csv"
}

# show WHAT SECONDS PEER SECONDS
show() {
  awk -v what="$1" -v ours="$2" -v peer="$3" -v theirs="$4" 'BEGIN {
    printf "%-32s %9.3f ms   %-18s %9.3f ms   ratio %.2f\n",
      what, ours * 1000, peer, theirs * 1000, ours / theirs }'
}

spawning() {
  RESULT_FILE=$work/spawning.txt "$assay" run -B "$work" --suite spawning >/dev/null
  read -r ours bare <"$work/spawning.txt"
  show run_program "$ours" posix_spawn "$bare"
}

rows() {
  local count plain
  local -A table
  for count in 1000 10000; do
    table[$count]=$(seconds "$assay" run -B "$work" --suite "rows_$count")
    plain=$(seconds "$assay" run -B "$work" --suite "plain_$count")
    show "$count rows" "${table[$count]}" "$count tests" "$plain"
  done
  show "10000 rows" "${table[10000]}" "1000 rows" "${table[1000]}"
}

# No runner can beat "the shells alone": the same commands, with their output thrown away.
transcripts() {
  local set cram jobs
  for set in single tiny typical wordy; do
    cram=$(PATH=$work:$PATH seconds cram3 --quiet "$work/$set")
    sed -n 's/^  \$ //p' "$work/$set/1.t" >"$work/commands.sh"
    find "$work/$set" -name '*.t' -printf 'commands.sh\n' >"$work/scripts"
    for jobs in 1 "$(nproc)"; do
      show "transcripts, $set, -j $jobs" \
        "$(seconds "$assay" run -B "$work" -j "$jobs" --suite "$set")" cram "$cram"
      show "  the shells alone" \
        "$(cd "$work" && PATH=$work:$PATH seconds xargs -a scripts -n 1 -P "$jobs" sh)" cram "$cram"
    done
  done
}

[[ $# -gt 0 ]] || set -- build spawning rows transcripts
for step in "$@"; do
  case $step in
    build) build ;;
    spawning) spawning ;;
    rows) rows ;;
    transcripts) transcripts ;;
    *) echo "compare.sh: no step is named $step" >&2 && exit 2 ;;
  esac
done
