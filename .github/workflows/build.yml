# Builds and tests on Linux, Windows and macOS. A tag such as v0.1.0 also makes a release with the
# downloads, and publishes the browser studio on GitHub Pages. docs/reference/building.md says what to set up.
# This file is checked with actionlint, and has not yet run on GitHub.
name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  # Only Debian can download the dependencies' sources, so this job hands them to the others, with
  # the digests of what the command has to write.
  linux:
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      options: --init --shm-size 2g
    timeout-minutes: 90
    steps:
      - name: Install what the actions need
        run: |
          apt-get update
          apt-get install -y --no-install-recommends bzip2 ca-certificates curl file git
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Build the browser studio, the JavaScript package and the Windows zip
        run: scripts/windows -DMARIONETTE_WERROR=ON
      - name: Test, under Wine too
        run: |
          git config --global --add safe.directory "$PWD"
          xargs apt-get install -y --no-install-recommends <scripts/packages/wine.txt
          scripts/test
      - name: Make the Debian package
        run: |
          cpack --config build/CPackConfig.cmake -B build/package
          cp build/package/*.deb dist/
      - name: Prepare the other systems' inputs
        run: |
          mkdir handover
          tar --dereference -czf handover/sources.tar.gz build-sources
          tests/ports/write_all.sh written "$PWD/build/marionette"
          find written -type f -exec sha256sum {} + >handover/written.sha256
      - uses: actions/upload-artifact@v4
        with:
          name: handover
          path: handover
      - uses: actions/upload-artifact@v4
        with:
          name: downloads-linux
          path: dist/marionette*
          if-no-files-found: error
      - uses: actions/upload-pages-artifact@v3
        with:
          path: dist/site

  windows:
    needs: linux
    runs-on: windows-2022
    timeout-minutes: 30
    defaults:
      run:
        shell: msys2 {0}
    steps:
      - name: Keep line ends as they are
        shell: bash
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          install: unzip
          pacboy: cmake:p gcc:p ninja:p
      - uses: actions/download-artifact@v4
      - name: Build
        run: |
          tar -xzf handover/sources.tar.gz
          cmake -S . -B build -G Ninja -DMARIONETTE_TESTS=OFF -DMARIONETTE_INSTALL=OFF
          cmake --build build --target all port-tests
      - name: Test this build
        run: |
          for test in build/tests/ports/*_test.exe; do "$test"; done
          tests/ports/write_all.sh written "$PWD/build/marionette.exe"
          sha256sum --check --quiet handover/written.sha256
      - name: Test the zip that is released
        run: |
          rm -r written
          unzip -q downloads-linux/*-windows-x64.zip -d unpacked
          tests/ports/write_all.sh written "$PWD/unpacked/marionette.exe"
          sha256sum --check --quiet handover/written.sha256

  macos:
    needs: linux
    runs-on: macos-15
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
      - name: Build
        run: |
          tar -xzf handover/sources.tar.gz
          cmake -S . -B build -DMARIONETTE_TESTS=OFF -DMARIONETTE_INSTALL=OFF \
            -DCMAKE_OSX_DEPLOYMENT_TARGET=11.0
          cmake --build build --parallel 3 --target all port-tests
      - name: Test
        run: |
          for test in build/tests/ports/*_test; do "$test"; done
          tests/ports/write_all.sh written "$PWD/build/marionette"
          shasum --algorithm 256 --check --quiet handover/written.sha256
      - name: Pack
        run: |
          name=marionette-$(build/marionette --version | cut -d ' ' -f 2)-macos-arm64
          mkdir "$name"
          cp -R build/marionette build/NOTICES.txt downloads-linux/marionette-studio.html \
            LICENSE players "$name"
          cmake -DFOLDER="$name/manual" -P cmake/manual.cmake
          tar -czf "$name.tar.gz" "$name"
      - uses: actions/upload-artifact@v4
        with:
          name: downloads-macos
          path: marionette-*-macos-arm64.tar.gz
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [linux, windows, macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: downloads-*
          merge-multiple: true
          path: downloads
      - name: Attach the downloads, to a new release unless the tag has one
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --generate-notes
          gh release upload "$GITHUB_REF_NAME" downloads/* --clobber

  site:
    needs: release
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.publish.outputs.page_url }}
    steps:
      - id: publish
        uses: actions/deploy-pages@v4
