name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    env:
      # Incremental state would fill the cache, and a fresh checkout gains little from it.
      CARGO_INCREMENTAL: "0"
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt && rustup default 1.95
      - name: Cache the downloads and the compiled dependencies
        uses: actions/cache@v5
        with:
          path: |
            ~/.cache/pip
            ~/.cargo/registry
            ~/.npm
            target/debug
            target/release
            target/x86_64-unknown-linux-gnu
          key: >-
            ci-${{ hashFiles('Cargo.lock', 'Cargo.toml', '.cargo/config.toml', '.ci/requirements.txt', '.ci/node/package-lock.json', '.github/workflows/ci.yml') }}
      - name: Install actionlint
        run: |
          go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
          echo "$(go env GOPATH)/bin" >> "$GITHUB_PATH"
      - run: .ci/run
