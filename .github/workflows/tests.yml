name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    name: Linux, with every check
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: .ci/run
      # Apart from the rest, since any library's new release can fail it.
      - run: python -m pip install uv && .ci/check-platforms

  others:
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        # The two kinds of Mac get different versions of cryptography.
        system: [macos-15, macos-15-intel, windows-2025]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: python -m pip install uv
      - run: uv sync
      # A runner has no webcam or loudspeaker, but the report explains much that goes wrong below.
      - run: uv run winkcam doctor --listen 127.0.0.1
        continue-on-error: true
      # The runners come with Google Chrome, and set CI, under which the browser tests may not skip.
      - run: uv run pytest
