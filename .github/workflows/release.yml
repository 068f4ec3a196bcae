name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          # The oldest image, so that the program runs on older systems too.
          - { os: ubuntu-22.04, name: linux-x86_64, files: "tornado libtornado_capi.so libtornado_capi.a" }
          - { os: macos-latest, name: macos-arm64, files: "tornado libtornado_capi.dylib libtornado_capi.a" }
          - { os: windows-latest, name: windows-x86_64, files: "tornado.exe tornado_capi.dll tornado_capi.dll.lib tornado_capi.lib" }
    runs-on: ${{ matrix.os }}
    env:
      NAME: tornado-${{ matrix.name }}
      FILES: ${{ matrix.files }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: rustup update stable --no-self-update
      - name: Build the program and the C library
        run: cargo build --release --locked
      - name: Check that the hashes are those of every other system
        run: cargo test --release --locked --package tornado-sim --test pinned
      - name: Build the wheel, and compare its hash with the program's
        run: |
          pip install maturin
          maturin build --release --manifest-path bindings/python/Cargo.toml --out dist
          pip install dist/*.whl
          hash=$(python -c 'from tornado_sim import *; w = World(Scene.open("suburb")); w.run(500); print(w.hash, end="")')
          target/release/tornado run suburb --ticks 500 --json | grep "$hash"
      - name: Pack
        run: |
          mkdir "$NAME"
          for file in $FILES; do cp "target/release/$file" "$NAME"; done
          cp -r README.md LICENSE-* docs crates/tornado-capi/include bindings/csharp "$NAME"
          tar -czf "dist/$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.name }}
          path: dist

  # One build of the page serves every system.
  page:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update
      - run: scripts/page --build && tar -czf tornado-page.tar.gz -C target page
      - uses: actions/upload-artifact@v5
        with:
          name: page
          path: tornado-page.tar.gz

  draft:
    if: github.ref_type == 'tag'
    needs: [build, page]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
