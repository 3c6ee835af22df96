name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # Every check, with the system tests, on the Debian whose packages they use.
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      image: rust:1.94-bookworm
      # Browsers and PostgreSQL need more shared memory than Docker gives.
      options: --init --shm-size 2g
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: rustup component add clippy rustfmt
      - run: .ci/run
      - run: .ci/wine
      - uses: actions/upload-artifact@v4
        with:
          name: web
          path: target/web

  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo test --workspace --locked

  docker:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: docker build --tag pulsegrid .
      - run: docker run --detach --name server --publish 127.0.0.1:7878:7878 pulsegrid
      - name: Ask it for its health, the daily and the browser game
        run: |
          for path in healthz api/v1/daily play/pulsegrid.wasm; do
            curl --fail --silent --show-error --retry 20 --retry-delay 1 --retry-all-errors \
              --output /dev/null "http://127.0.0.1:7878/$path"
          done
      - if: always()
        run: docker logs server

  archives:
    needs: linux
    strategy:
      fail-fast: false
      matrix:
        # The programs need the builder's glibc or a later one, so Linux is an old one.
        system: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/download-artifact@v4
        with:
          name: web
          path: target/web
      - if: runner.os == 'Linux'
        run: sudo apt-get update -qq && sudo apt-get install -y -qq libasound2 libudev1
      - run: rustup update stable
      - run: python packaging/archive --web target/web
      - run: target/release/pulsegrid demo --seconds 8
      - uses: actions/upload-artifact@v4
        with:
          name: archive-${{ matrix.system }}
          path: |
            target/dist/*.tar.gz
            target/dist/*.zip
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [tests, docker, archives]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: archive-*
          merge-multiple: true
          path: archives
      - run: gh release create "$GITHUB_REF_NAME" archives/* --verify-tag --notes "CHANGELOG.md, in each archive, has the changes."
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
