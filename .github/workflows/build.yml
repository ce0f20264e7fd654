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
          # A bundle needs the C library that it was built with, or a newer one. The container holds that at
          # glibc 2.35, whichever Ubuntu the runner has. PySide6's wheels need 2.34.
          - os: ubuntu-latest
            container: ubuntu:22.04
          - os: windows-latest
          - os: macos-latest
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    # A run takes about 30 minutes, and a slow runner may take twice that.
    timeout-minutes: 90
    steps:
      # The runner's ready-made Python needs a newer C library. With a folder of its own, setup-python fetches
      # the one for this Ubuntu. The package python3 is too old to use, but brings the libraries that Python needs.
      - name: Prepare the container
        if: runner.os == 'Linux'
        run: |
          apt-get update -qq
          DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends ca-certificates git python3
          git config --global --add safe.directory "$PWD"
          git config --global --add safe.directory "$PWD/.git"
          printf '%s\n' AGENT_TOOLSDIRECTORY=/opt/hostedtoolcache LANG=C.UTF-8 >>"$GITHUB_ENV"
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"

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
