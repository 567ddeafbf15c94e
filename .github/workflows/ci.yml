name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        targets: [test check-windows docs rust-tutorial, packages, windows, arm, macos, drivers]
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup toolchain install --profile minimal --component rustfmt,clippy "$RUSTUP_TOOLCHAIN"
      - run: make ${{ matrix.targets }}
      - if: matrix.targets == 'packages'
        run: make old-linux
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.targets }}
          path: |
            build/packages
            build/site
          if-no-files-found: ignore

  visual-cpp:
    runs-on: windows-2025
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install --profile minimal $env:RUSTUP_TOOLCHAIN
      - run: cmake -S . -B build/cmake
      - run: cmake --build build/cmake --config Release
      - run: cmake --install build/cmake --prefix build/installed
      - uses: actions/upload-artifact@v4
        with:
          name: visual-cpp
          path: build/installed

  xcode:
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install --profile minimal "$RUSTUP_TOOLCHAIN"
      - run: make demo
      - run: make pkg
      - uses: actions/upload-artifact@v4
        with:
          name: xcode
          path: build/packages
