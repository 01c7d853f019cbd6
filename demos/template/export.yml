# Exports the game for Windows, macOS, Linux and the web, when you push a tag or ask on the Actions tab.
# First set the repository's variable HYPERVIEW to where pip finds the framework, such as git+https://...
name: Export

on:
  push:
    tags: ["*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  export:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: windows, os: windows-latest, target: desktop }
          - { name: macos, os: macos-latest, target: desktop }
          - { name: linux, os: ubuntu-22.04, target: desktop } # It runs on this and on newer systems.
          - { name: web, os: ubuntu-latest, target: web }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      HYPERVIEW: ${{ vars.HYPERVIEW }}
      TARGET: ${{ matrix.target }}
      NAME: ${{ matrix.name }}
    steps:
      - uses: actions/checkout@v4
        with:
          path: ${{ github.event.repository.name }}
      - uses: actions/setup-python@v5
        with:
          python-version: "3.14"
      - run: python -m pip install "ecs_hyperview[net,$TARGET] @ ${HYPERVIEW:?set the variable HYPERVIEW}"
      - run: hyperview export "$TARGET" "${GITHUB_REPOSITORY#*/}" --out "exported/$NAME"
      # An artifact forgets which files are programs, and a tar file does not.
      - if: matrix.name == 'linux' || matrix.name == 'macos'
        run: tar -czf "exported/$NAME.tar.gz" -C exported "$NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: exported/${{ matrix.name }}${{ (matrix.name == 'linux' || matrix.name == 'macos') && '.tar.gz' || '' }}
