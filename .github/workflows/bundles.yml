name: Bundles

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A Linux bundle runs on no older system than the one that built it.
          - os: ubuntu-22.04
            check: xvfb-run python packaging/check_install.py dist/review-app/review-app
          - os: windows-2025
            check: python packaging/check_install.py dist/review-app/review-app.exe
          - os: macos-15
            check: python packaging/check_install.py "dist/Annotation Review.app/Contents/MacOS/review-app"
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - name: Install what Qt and the check need
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y xvfb xdotool
          sudo "$(command -v python)" packaging/bootstrap.py libraries
      - run: python packaging/bootstrap.py bundle
      - run: ${{ matrix.check }}
      - uses: actions/upload-artifact@v4
        with:
          name: review-app-${{ runner.os }}
          path: dist/review-app-*
          if-no-files-found: error
