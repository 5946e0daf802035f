# Builds what a release ships, and keeps it as artifacts. It publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, system: linux-x86_64, program: pagehand }
          - { os: ubuntu-24.04-arm, system: linux-aarch64, program: pagehand }
          - { os: macos-15, system: macos-aarch64, program: pagehand }
          - { os: windows-2025, system: windows-x86_64, program: pagehand.exe }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    env:
      SYSTEM: ${{ matrix.system }}
      PROGRAM: ${{ matrix.program }}
    steps:
      - name: Keep line ends, and the links that the licence files are
        run: |
          git config --global core.autocrlf false
          git config --global core.symlinks true
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install Rust and maturin
        run: |
          rustup toolchain install 1.95 --profile minimal
          rustup default 1.95
          python -m pip install "maturin>=1.9.4,<2"

      - name: Build the program
        run: |
          cargo build --locked --release --package pagehand-cli
          test "$("target/release/$PROGRAM" --version)" = "pagehand ${GITHUB_REF_NAME#v}"
          mkdir dist
          tar -czf "dist/pagehand-$GITHUB_REF_NAME-$SYSTEM.tar.gz" \
            README.md LICENSE-APACHE LICENSE-MIT -C target/release "$PROGRAM"

      - name: Build the wheel
        working-directory: bindings/python
        run: |
          maturin build --release --out ../../dist
          python -m pip install --no-index --find-links ../../dist pagehand
          python -I -c "import pagehand"

      # A package holds one system's native module, so its file is named after that system.
      - name: Build the npm package
        working-directory: bindings/node
        run: |
          npm ci
          npm pack
          mv "pagehand-${GITHUB_REF_NAME#v}.tgz" "../../dist/pagehand-npm-$GITHUB_REF_NAME-$SYSTEM.tgz"

      - uses: actions/upload-artifact@v4
        with:
          name: pagehand-${{ matrix.system }}
          path: dist
          if-no-files-found: error
