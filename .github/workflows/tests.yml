name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, windows-11-arm, macos-latest, macos-15-intel]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - name: Check files out as they are stored
        run: |
          git config --global core.symlinks true
          git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Install a display, OpenGL and Tiled
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq --no-install-recommends \
            xvfb xdotool x11-xkb-utils libxkbcommon0 libgl1 libglu1-mesa libegl1 \
            libgl1-mesa-dri libegl-mesa0 fontconfig fonts-dejavu-core tiled \
            fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji
      - name: Test
        run: python scripts/test.py
        env:
          # With CI set, a test that lacks Xvfb, OpenGL or Tiled fails. Without it, it skips.
          CI: ${{ runner.os == 'Linux' && 'true' || '' }}
          HYPERVIEW_KERNEL: compiled

  wheels:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.14"
      - run: python -m pip install packaging
      - run: python scripts/check_wheels.py
