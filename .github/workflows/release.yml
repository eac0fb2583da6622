name: Release

# A tag such as v0.1.0 publishes a release. Run by hand, as in a fork, it leaves the same files on the run's page.
on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"
  SAM_CLI_TELEMETRY: "0"

jobs:
  lambda:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - name: The tag is the package's version
        if: github.ref_type == 'tag'
        run: grep --line-regexp --fixed-strings "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: pip install --requirement .ci/requirements.txt
      - run: python scripts/package --only lambda
      - name: Check the bundle's template
        run: |
          . .ci/loopback.env
          unzip -q dist/backlog-mcp-lambda.zip -d "$RUNNER_TEMP"
          sam validate --lint --template "$RUNNER_TEMP/backlog-mcp-lambda/template.yaml"
          python .ci/template.py "$RUNNER_TEMP/backlog-mcp-lambda/template.yaml"
      - uses: actions/upload-artifact@v6
        with:
          name: lambda
          path: dist/backlog-mcp-*
          if-no-files-found: error

  program:
    strategy:
      # One system's failure should not cost a fork the others' files.
      fail-fast: false
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-24.04 }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    env:
      TARGET: ${{ matrix.target }}
      # So that the program needs no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - name: Keep the line ends of the files that are compiled in
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - if: runner.os == 'Linux'
        run: grep -E '^(cargo-lambda|ziglang)=' .ci/requirements.txt | xargs pip install
      - run: python scripts/package --only program --target "$TARGET"
      - name: The packaged program runs
        run: |
          python -m zipfile --extract "dist/backlog-mcp-$TARGET.mcpb" target/unpacked
          chmod +x target/unpacked/backlog-mcp*
          target/unpacked/backlog-mcp demo
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: dist/backlog-mcp-*
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: [lambda, program]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - run: python3 scripts/package --only checksums
      - run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
