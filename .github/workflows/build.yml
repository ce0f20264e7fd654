name: Test and build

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
        include:
          # A bundle needs the C library that it was built with, or a newer one. Debian 12 holds that at glibc 2.36,
          # whichever Ubuntu the runner has.
          - os: ubuntu-latest
            container: python:3.11-bookworm
          - os: windows-latest
          - os: macos-latest
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    # A run takes about 30 minutes, and a slow runner may take twice that.
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        if: runner.os != 'Linux'
        with:
          python-version: "3.11"

      - name: Let git read a checkout that the container's user does not own
        if: runner.os == 'Linux'
        run: |
          git config --global --add safe.directory "$PWD"
          git config --global --add safe.directory "$PWD/.git"
      - name: Lint, test, build and smoke-test
        if: runner.os == 'Linux'
        run: bash .ci/run
      - name: Install the .deb and smoke-test it
        if: runner.os == 'Linux'
        run: |
          apt-get install -y ./dist/groundplan_*.deb
          xvfb-run --auto-servernum .venv/bin/python -m resources.installers.smoke_test /usr/bin/groundplan

      - name: Install NSIS
        if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress
      - name: Test
        if: runner.os != 'Linux'
        run: python run.py test
      - name: Build and smoke-test
        if: runner.os != 'Linux'
        run: python run.py build

      - name: Run the installer and smoke-test it
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          Start-Process (Get-Item dist\groundplan-*-setup.exe).FullName -ArgumentList /S -Wait
          .venv\Scripts\python -m resources.installers.smoke_test "$env:LOCALAPPDATA\Programs\Groundplan\groundplan.exe"
      - name: Mount the .dmg and smoke-test it
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/groundplan-*.dmg -mountpoint "$RUNNER_TEMP/image"
          .venv/bin/python -m resources.installers.smoke_test "$RUNNER_TEMP/image/Groundplan.app/Contents/MacOS/groundplan"

      - uses: actions/upload-artifact@v4
        with:
          name: groundplan-${{ runner.os }}
          if-no-files-found: error
          path: |
            dist/*.deb
            dist/*.tar.xz
            dist/*-setup.exe
            dist/*.dmg
