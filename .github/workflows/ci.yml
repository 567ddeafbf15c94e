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
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install --profile minimal --component rustfmt,clippy "$RUSTUP_TOOLCHAIN"
      - run: make test

  # Built on RHEL 8's glibc and libstdc++, the packages install on it and on anything newer.
  packages:
    runs-on: ubuntu-24.04
    container: almalinux:8
    steps:
      - run: dnf install -y epel-release dnf-plugins-core && dnf config-manager --set-enabled powertools
      - run: dnf install -y gcc-toolset-13-gcc-c++ make cmake git file rpm-build dpkg-dev
      - uses: actions/checkout@v4
      - run: curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal --default-toolchain "$RUSTUP_TOOLCHAIN"
      - run: PATH="$HOME/.cargo/bin:/opt/rh/gcc-toolset-13/root/usr/bin:$PATH" make packages
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: build/packages

  windows:
    runs-on: windows-2025
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install --profile minimal $env:RUSTUP_TOOLCHAIN
      - run: cmake -S . -B build/cmake
      - run: cmake --build build/cmake --config Release
      - run: cmake --install build/cmake --prefix build/installed
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: build/installed

  macos:
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install --profile minimal "$RUSTUP_TOOLCHAIN"
      - run: make demo
      - run: make pkg
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: build/packages
