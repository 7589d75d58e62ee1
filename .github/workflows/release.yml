name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  app:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.system }}
    container: ${{ matrix.container }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          # In an old Ubuntu, since the app needs a C library no older than the one that it was built with.
          - { name: linux, system: ubuntu-24.04, container: "ubuntu:22.04" }
          - { name: windows, system: windows-2025 }
          - { name: macos-apple-silicon, system: macos-15 }
          - { name: macos-intel, system: macos-15-intel }
    env:
      DEBIAN_FRONTEND: noninteractive
      PACKED: packed/winkcam-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        if: runner.os != 'Linux'
        with:
          python-version: "3.12"
      - name: Give the container its tools
        if: runner.os == 'Linux'
        run: |
          apt-get update -qq
          apt-get install -qq --yes ca-certificates python-is-python3 python3-venv xauth xvfb xz-utils
      - name: See that the tag is the version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(python -c 'import winkcam; print(winkcam.__version__)')"
      - run: python .ci/build-app && mkdir packed

      - name: Test and pack for Linux
        if: runner.os == 'Linux'
        run: |
          xvfb-run --auto-servernum python .ci/check-app
          tar --create --xz --file "$PACKED.tar.xz" --directory dist winkcam
      - name: Test and pack for Windows
        if: runner.os == 'Windows'
        run: |
          python .ci/check-app
          python -m zipfile --create "$PACKED.zip" dist/winkcam
      # Only ditto keeps the links and the signature of an app.
      - name: Test and pack for macOS
        if: runner.os == 'macOS'
        run: |
          python .ci/check-app
          codesign --verify --deep dist/winkcam.app
          ditto -c -k --keepParent dist/winkcam.app "$PACKED.zip"

      - uses: actions/upload-artifact@v6
        with:
          name: winkcam-${{ matrix.name }}
          path: packed/*
          compression-level: 0
          if-no-files-found: error

  draft:
    name: Draft the release
    # With the apps that were built, also if one was not.
    if: ${{ !cancelled() && github.ref_type == 'tag' }}
    needs: app
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with:
          path: packed
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" packed/* --draft --verify-tag --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
