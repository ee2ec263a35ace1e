# The sets of tools and the systems that Assay is tested with. This is a part of ./dev.
# shellcheck shell=bash disable=SC2154  # ./dev sets the variables

readonly tool_sets=(debian newest gcc11 clang14 makefiles portable)
readonly systems=(windows arm i686 musl macos)
readonly conda_folder=${XDG_CACHE_HOME:-$HOME/.cache}/assay-dev

# need_conda NAME PACKAGE...: installs what Debian has no such version of in $conda_folder/NAME.
need_conda() {
  [[ ! -d $conda_folder/$1/conda-meta ]] || return 0
  command -v "$conda" >/dev/null ||
    fail "this set needs ${*:2} from conda-forge: install micromamba, or name conda or mamba in ASSAY_CONDA"
  step "Installing ${*:2}"
  "$conda" create -y -q -p "$conda_folder/$1" --override-channels -c conda-forge "${@:2}"
}

# test_tools NAME PRESET COMPILER CMAKE_PREFIX GTEST_PREFIX [ARGUMENT OF run_tests...]
# If `areas` is set, only the tests of those folders of integration/ are built and run.
test_tools() {
  local folder=build-$1 cmake=$4/bin/cmake ctest=$4/bin/ctest targets=(all) chosen=() package
  package=$(find "$5/lib" -maxdepth 3 -path '*/cmake/GTest')
  if [[ -n ${areas-} ]]; then
    read -ra targets <<<"${areas//|/_integration }_integration"
    chosen=(-L "^($areas)_integration$")
    local -x ASSAY_BUILD=0
  fi
  step "Building with the $1 set of tools"
  # conda-forge's GoogleTest needs the newer libstdc++ beside it, which only the run path leads to.
  "$cmake" --preset "$2" -B "$folder" --log-level=WARNING --no-warn-unused-cli \
    -DCMAKE_CXX_COMPILER="$3" -DCMAKE_CXX_FLAGS_RELEASE=-O0 -DGTest_DIR="$package" \
    -DCMAKE_EXE_LINKER_FLAGS=-Wl,--allow-shlib-undefined >/dev/null
  "$cmake" --build "$folder" --target "${targets[@]}"
  run_tests "$folder" "${@:6}" "${chosen[@]}"
}

# test_newest NAME PRESET [ARGUMENT OF run_tests...]
test_newest() {
  need "${test_packages[@]}"
  need_conda newest 'cmake=4' 'gtest=1.18'
  need_conda newest-catch2 'catch2=3'
  CATCH2_3_PREFIX=$conda_folder/newest-catch2 ASSAY_SAMPLE_GENERATOR='Ninja Multi-Config' \
    test_tools "$1" "$2" "clang++-$llvm" "$conda_folder/newest" "$conda_folder/newest" "${@:3}"
}

# test_old NAME PACKAGE COMPILER GTEST_VERSION
test_old() {
  need "${test_packages[@]}" "$2"
  need_conda cmake-3.22 'cmake=3.22'
  need_conda "gtest-$4" "gtest=$4" "gmock=$4"
  test_tools "$1" release "$3" "$conda_folder/cmake-3.22" "$conda_folder/gtest-$4"
}

# test_system NAME [CTEST ARGUMENT...]: the sample of integration/systems, in a cross build.
test_system() {
  need "${test_packages[@]}"
  case $1 in
    windows) need g++-mingw-w64-x86-64-posix wine wine64 ;;
    arm) need g++-aarch64-linux-gnu qemu-user ;;
    i686) need g++-i686-linux-gnu qemu-user ;;
    *) need_conda zig 'zig=0.15' ;;
  esac
  need_sources pugixml pcre2
  build_preset release
  step "Testing on $1"
  local -x ASSAY_SAMPLE_SYSTEM=$1 ZIG=$conda_folder/zig/bin/zig
  local -x WINEPREFIX=$PWD/.cache/wine WINEDEBUG=-all
  [[ $1 != windows || -d $WINEPREFIX ]] || wineboot --init 2>/dev/null
  # One at a time, since each further test would build its own copy of the sample.
  run_tests build-release -j 1 -R '^(Everywhere|OnWindows|ForMacos)\.' "${@:2}"
}

cmd_matrix() {
  local set only=(--all -L '^integration$')
  (($#)) || set -- "${tool_sets[@]}" "${systems[@]}"
  for set; do
    case $set in
      debian) test_preset release "${only[@]}" ;;
      newest) test_newest newest release "${only[@]}" ;;
      gcc11) test_old gcc11 g++-11 g++-11 1.10 ;;
      clang14) need libclang-rt-14-dev && test_old clang14 clang-14 clang++-14 1.11 ;;
      makefiles) ASSAY_SAMPLE_GENERATOR='Unix Makefiles' test_preset release "${only[@]}" ;;
      portable) test_preset portable "${only[@]}" ;;
      arm)
        test_system arm
        ASSAY_SAMPLE_SYSTEM=arm "$ctest" --test-dir build-release --output-on-failure -R '^CrossBuild\.'
        ;;
      windows | i686 | musl | macos) test_system "$set" ;;
      *) fail "no set is named '$set'; there are ${tool_sets[*]} ${systems[*]}" ;;
    esac
  done
}

# As much of the matrix as fits in CI.
short_matrix() {
  # One more build serves both the portable code and the newest tools.
  areas='running|property|structure|program|faults|systems' test_newest newest-portable portable \
    -E '^(Awkward|Debugger|Launcher|Reports|Sanitized)\.'
  test_system windows -E '^OnWindows\.|IsNotPacked'
  test_system arm
}
