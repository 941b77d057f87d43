name: Test and publish

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
          cache: pip
          cache-dependency-path: constraints.txt
      - name: Install bubblewrap, and lend the runner's Chrome as chromium
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq bubblewrap fonts-droid-fallback  # one title in the bibliography is Chinese
          # Ubuntu 24.04 denies unprivileged programs the user namespaces that bubblewrap needs.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          sudo ln -sf "$(command -v google-chrome)" /usr/local/bin/chromium
      - run: bash .ci/run
      - name: Print the PDFs
        if: github.event_name != 'pull_request'
        run: .venv/bin/boosting build --pdf
      - uses: actions/upload-pages-artifact@v3
        if: github.event_name != 'pull_request'
        with:
          path: _build/html

  deploy:
    if: github.event_name != 'pull_request' && github.ref == 'refs/heads/main'
    needs: test
    runs-on: ubuntu-24.04
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
