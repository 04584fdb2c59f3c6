name: Calibration

on: [pull_request, merge_group]

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: calibration-${{ github.ref }}
  cancel-in-progress: true

jobs:
  compare:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: ./
        with:
          fail-on-regression: true
