#!/usr/bin/env bash
# Makes the pictures of the README, in docs/images/, from real runs.
#
# usage: tools/pictures.sh PREFIX FOLDER
#
# PREFIX holds an installed Assay, and FOLDER takes the two projects that are built. It needs
# chromium, Ninja and util-linux's script.
set -euo pipefail

if (($# != 2)); then
  echo "usage: $0 PREFIX FOLDER" >&2
  exit 2
fi
checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
mkdir -p "$2" "$checkout/docs/images"
prefix=$(realpath "$1")
folder=$(realpath "$2")
readonly checkout prefix folder images=$checkout/docs/images
export PATH=$prefix/bin:$PATH ASSAY_SEED=1

# build PROJECT
build() {
  cmake -S "$1" -B "$1/build" -G Ninja -DCMAKE_PREFIX_PATH="$prefix" --log-level=WARNING
  cmake --build "$1/build"
}

# expect_failure COMMAND...: both pictures show a failing test, which is exit status 1.
expect_failure() {
  local status=0
  "$@" || status=$?
  ((status == 1)) || {
    echo "$0: expected status 1, not $status, from: $*" >&2
    return 1
  }
}

# Draws what a terminal would show at the end of its input. The progress bar is gone by then.
terminal_to_svg() {
  awk '
    function escaped(text) {
      gsub(/&/, "\\&amp;", text); gsub(/</, "\\&lt;", text); gsub(/>/, "\\&gt;", text)
      return text
    }
    {
      if (match($0, /\033\[[0-9]+A/)) rows -= substr($0, RSTART + 2, RLENGTH - 3)
      sub(/\r$/, ""); sub(/.*(\r|\033\[[0-9]*[AJK])/, ""); gsub(/\033\[\?[0-9]+[hl]/, "")
      count = split($0, pieces, /\033\[/)
      line = escaped(pieces[1]); columns = length(pieces[1])
      for (i = 2; i <= count; i++) {
        end = index(pieces[i], "m")
        classes = "c" substr(pieces[i], 1, end - 1); gsub(/;/, " c", classes)
        text = substr(pieces[i], end + 1); columns += length(text)
        if (text != "") line = line "<tspan class=\"" classes "\">" escaped(text) "</tspan>"
      }
      lines[++rows] = line; widths[rows] = columns
    }
    END {
      for (row = 1; row <= rows; row++) {
        if (widths[row] > widest) widest = widths[row]
        body = body "<text x=\"14\" y=\"" (row * 17 + 8) "\" xml:space=\"preserve\">" lines[row] "</text>\n"
      }
      width = int(widest * 7.9) + 28; height = rows * 17 + 22
      printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\">\n",
        width, height, width, height
      print "<style>text{font:13px \"DejaVu Sans Mono\",Menlo,Consolas,monospace;fill:#d8dee4;white-space:pre}"
      print ".c1{font-weight:bold}.c2{fill:#8b949e}.c31{fill:#ff7b72}.c32{fill:#56d364}.c33{fill:#e3b341}"
      print ".c36{fill:#56d4dd}</style>"
      printf "<rect width=\"100%%\" height=\"100%%\" rx=\"6\" fill=\"#161b22\"/>\n%s</svg>\n", body
    }'
}

# The tests of the README, on the tutorial's trim with its bug put back.
picture_of_run() {
  local project=$folder/words
  mkdir -p "$project"
  rm -rf "$project/regressions" "$project/build/.assay"
  sed 's/while (/if (/' "$checkout/integration/docs/words/words.hpp" >"$project/words.hpp"
  awk '/^```/ { inside = ($0 == "```cpp"); next } inside' "$checkout/README.md" >"$project/words_test.cpp"
  awk '/^```/ { if (inside) exit; inside = ($0 == "```cmake"); next } inside' \
    "$checkout/docs/tutorial.md" >"$project/CMakeLists.txt"
  build "$project"
  (cd "$project" && expect_failure env -u NO_COLOR TERM=xterm \
    script -qec 'stty cols 100 rows 40; assay run' /dev/null </dev/null >"$folder/run.txt")
  local shown
  shown=$(<"$folder/run.txt")
  printf '$ \033[1massay run\033[0m\n%s\n' "${shown//"$folder"//src}" | terminal_to_svg >"$images/run.svg"
}

# The example project, after a change to a message that its snapshots hold.
picture_of_report() {
  local project=$folder/pantry page
  mkdir -p "$project"
  cp -rp "$checkout/examples/." "$project"
  sed -i 's/no such key/unknown key/' "$project/src/protocol.cpp"
  build "$project"
  expect_failure assay run -B "$project/build" --html "$folder/report.html"
  page=$(<"$folder/report.html")
  printf '%s\n' "${page//"$folder"//src}" >"$folder/report.html"
  # Chromium has no sandbox for root, and the page is our own.
  chromium --headless --no-sandbox --disable-gpu --disable-background-networking --hide-scrollbars \
    --disable-lcd-text \
    --user-data-dir="$folder/chromium" --window-size=1100,800 --screenshot="$images/report.png" \
    "file://$folder/report.html"
}

picture_of_run
picture_of_report
