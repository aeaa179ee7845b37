# A GitHub Actions workflow that holds a driver to its baseline each night, in four shards.
# It assumes runners that have the driver and clgauge installed, and ci/known.txt in the repository.
name: OpenCL accuracy

on:
  schedule:
    - cron: "30 1 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  shard:
    runs-on: self-hosted
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      # The merge gives the verdict, and fails if a shard is missing or unfinished.
      - run: clgauge run --suite nightly --baseline ci/known.txt --shard ${{ matrix.shard }}/4 --out shard
        continue-on-error: true
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard

  verdict:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: clgauge merge shards/* --out tonight
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: tonight
