# Runs the tests, and publishes dist/ to GitHub Pages if they pass.
# In the repository's settings, the source of Pages must be "GitHub Actions".
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions: {}

# One at a time, and a deployment that has begun is finished.
concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          cache: npm
      # Building wasm-bindgen takes longer than building Ajar.
      - uses: actions/cache@v5
        with:
          path: ~/.cache/ajar
          key: tools-${{ runner.os }}-${{ hashFiles('Cargo.lock') }}
          restore-keys: tools-${{ runner.os }}-
      - run: npm test
      - id: pages
        uses: actions/configure-pages@v6
      # The tests have built the wasm. This builds the page again, now that its address is known.
      - run: npm run build
        env:
          AJAR_PUBLIC_URL: ${{ steps.pages.outputs.base_url }}/
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist

  deploy:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
