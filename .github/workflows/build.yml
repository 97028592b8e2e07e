name: Tests and bundles

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.15"]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: packaging/qt-libraries
      - run: python -m pip install --constraint constraints.txt --editable ".[dev]"
      - run: python -m pytest --numprocesses 2
      - if: runner.os == 'Linux' && matrix.python == '3.11'
        run: make lint check-wheel

  lowest-versions:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: packaging/qt-libraries
      - run: python -m pip install uv
      - run: uv pip compile pyproject.toml --resolution lowest-direct --only-binary ":all:" -o lowest.txt
      - run: uv pip install --system --constraint lowest.txt --editable ".[dev]"
      - run: python -m pytest --numprocesses 2

  wheels-exist:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        platform:
          - aarch64-apple-darwin
          - x86_64-apple-darwin
          - x86_64-pc-windows-msvc
          - x86_64-manylinux_2_28
          - aarch64-manylinux_2_39
    env:
      MACOSX_DEPLOYMENT_TARGET: "13.0"
    steps:
      - uses: actions/checkout@v4
      - run: pipx install uv
      - run: >-
          uv pip compile pyproject.toml --only-binary ":all:"
          --python-version 3.13 --python-platform ${{ matrix.platform }}

  bundle:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: packaging/qt-libraries
      - run: python packaging/build.py
      - run: dist/vicon-explorer/vicon figures --out figures
      # An archive keeps the executable bits, which an artifact would lose.
      - run: tar -czf "vicon-explorer-$RUNNER_OS.tar.gz" -C dist .
      - uses: actions/upload-artifact@v4
        with:
          name: vicon-explorer-${{ runner.os }}
          path: vicon-explorer-*.tar.gz
