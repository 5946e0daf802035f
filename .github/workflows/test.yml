name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    # The checks install Debian's Chromium. Ubuntu's is a snap.
    container:
      image: rust:1.95-bookworm
      # The tests look for processes that are left over, so something has to reap those that have ended.
      options: --init --shm-size=2g
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - name: Install the tools
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          rustup component add clippy llvm-tools rust-docs rustfmt
          apt-get update -qq
          apt-get install -y -qq python3-pip python3-venv
      - run: .ci/run

  # The other suites need Xvfb, ChromeDriver or Linux's view of processes, and the benchmarks need Unix.
  others:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - name: Keep the line ends of snapshots and fixtures
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - name: Install Rust
        run: |
          rustup toolchain install 1.95 --profile minimal --component rust-docs
          rustup default 1.95
      - name: Test the libraries and the pure crates
        run: >-
          cargo test --locked --workspace --exclude pagehand-benches --no-fail-fast
          --lib --bins --test={rules,reading,listing,all}
      - name: Test in the runner's Chrome
        if: ${{ !cancelled() }}
        run: >-
          cargo test --locked --workspace --exclude pagehand-benches --no-fail-fast
          --test={pages,fields,pointer,pointing,typing,safety,replay,sdk}
      - name: Check the program
        if: ${{ !cancelled() }}
        run: cargo run --locked --bin pagehand -- doctor
