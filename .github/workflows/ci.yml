name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: '17 3 * * 1'

permissions:
  contents: read

jobs:
  dev:
    name: ./dev ${{ matrix.command }}
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    env:
      ASSAY_CONDA: conda # It comes with the runner.
    strategy:
      fail-fast: false
      matrix:
        command: ${{ fromJSON(github.event_name == 'schedule' && '["matrix", "sanitize", "coverage", "stress"]' || '["ci", "demo"]') }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: ~/.cache/ccache
          key: ccache-${{ matrix.command }}-${{ github.sha }}
          restore-keys: ccache-${{ matrix.command }}-
      - run: ./dev ${{ matrix.command }}

  # Assay's own tests need Linux. Elsewhere the sample for all systems must give its verdicts.
  native:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: MSVC, runner: windows-2022 }
          - { name: macOS, runner: macos-15 }
    steps:
      - uses: actions/checkout@v4
      - run: cmake -DFOLDER=build-native -P integration/systems/native.cmake
