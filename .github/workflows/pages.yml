# Publishes the static site. In a fork, first set Settings > Pages > Source to "GitHub Actions".
# To choose its tokenizers, set the repository variable SITE_TOKENIZERS, such as "gpt2 xlm-r".
name: Publish the site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency:
  group: pages
  cancel-in-progress: true

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v7
        with:
          node-version: "22"
      - run: make site
        env:
          ARGS: ${{ vars.SITE_TOKENIZERS }}
          PIP_FLAGS: --constraint .ci/constraints.txt
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - id: deploy
        uses: actions/deploy-pages@v5
