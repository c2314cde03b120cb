name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # The stages of .ci/run that need only Linux and the package indexes.
  linux:
    strategy:
      fail-fast: false
      matrix:
        stage: [lint, blender_4_5, blender_4_2, blender_5_3]
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          # The last is the default python3.
          python-version: |
            3.13
            3.11
      - run: sudo .ci/run packages
      - run: .ci/run ${{ matrix.stage }}

  # Here Windows is the real one, where .ci/run has only Wine.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
        # Blender 4.5 and 5.3.
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python bootstrap.py test -q -m "not slow"
