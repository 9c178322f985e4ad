# Runs .ci/run: formatting, lints and every test. The release workflow calls this one for a tag.
name: ci

on:
  push:
    # Dependabot's branches are checked as pull requests.
    branches-ignore: ["dependabot/**"]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    # The tests run Debian 12's OpenStack packages. The Rust is the oldest that Cargo.toml allows.
    container:
      image: rust:1.95-bookworm
      # An init reaps the servers that the tests stop, and Chromium needs more shared memory than the default.
      options: --init --shm-size 1g
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
          generate-run-shell: false
      - run: rustup component add clippy rustfmt
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run
