name: Test and build

on: [push, pull_request]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  checks:
    name: Every check, and the release's files
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      # Since 24.04, Ubuntu keeps the browsers from making their sandboxes.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
        env:
          # Ubuntu has no packages of the names that Debian uses, but the runner has both browsers.
          CHROMIUM: google-chrome
          FIREFOX: firefox
      - run: .ci/release
        env:
          CHROMIUM: google-chrome
      - uses: actions/upload-artifact@v4
        with:
          name: linux-npm-and-checker
          path: dist

  systems:
    name: Test and build on ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: cargo test --locked --all-features
      - run: .ci/archive
        env:
          CARGO_TARGET_DIR: target
      - name: Checksums
        working-directory: dist
        run: openssl dgst -sha256 -r amerikaner-replay-* >SHA256SUMS
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: dist

  action:
    name: The action, as others use it
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: ./
        with:
          paths: fixtures/bots
          options: --require rules,hashes,bots
          # These games are no league, and would give no standings.
          against: ""
