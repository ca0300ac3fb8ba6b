name: Test and bundle

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python scripts/run.py test
      - run: python scripts/run.py check
        if: runner.os == 'Linux'
      - run: python scripts/run.py wheel-test
      - run: python scripts/run.py bundle
      # The test hides Python with bwrap, which needs a user namespace. Ubuntu 24.04 denies those.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
        if: runner.os == 'Linux'
      - run: python scripts/run.py bundle-test
        if: runner.os == 'Linux'
      - uses: actions/upload-artifact@v4
        with:
          name: bigram-lab-${{ runner.os }}
          path: |
            dist/*.tar.gz
            dist/*.zip
          if-no-files-found: error
