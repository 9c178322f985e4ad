# A tag such as v0.1.0 makes a release with the binaries and the chart, if CI passes on it.
#
# The image and the chart are pushed too if the repository has the variables REGISTRY (a host), REGISTRY_PATH (what
# follows it, up to /stagewatch) and REGISTRY_USERNAME, and the secret REGISTRY_PASSWORD.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  REGISTRY: ${{ vars.REGISTRY }}
  REGISTRY_USERNAME: ${{ vars.REGISTRY_USERNAME }}
  PREFIX: ${{ vars.REGISTRY }}/${{ vars.REGISTRY_PATH }}

jobs:
  ci:
    uses: ./.github/workflows/ci.yaml

  build:
    needs: ci
    strategy:
      matrix:
        include:
          - {arch: amd64, runner: ubuntu-24.04}
          - {arch: arm64, runner: ubuntu-24.04-arm}
    runs-on: ${{ matrix.runner }}
    env:
      ARCH: ${{ matrix.arch }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Build the image, and check that it runs and is the tag's version
        run: |
          docker build -f deploy/Containerfile -t stagewatch .
          test "$(docker run --rm stagewatch --version)" = "stagewatch ${GITHUB_REF_NAME#v}"
      - name: Pack the image's binary
        run: |
          name=stagewatch-${GITHUB_REF_NAME#v}-linux-$ARCH
          mkdir "$name"
          docker cp "$(docker create stagewatch):/usr/bin/stagewatch" "$name/"
          cp -r LICENSE README.md CHANGELOG.md deploy/systemd "$name/"
          tar czf "$name.tar.gz" "$name"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.arch }}
          path: "*.tar.gz"
      - name: Push the image
        if: vars.REGISTRY != ''
        env:
          PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
        run: |
          docker login "$REGISTRY" --username "$REGISTRY_USERNAME" --password-stdin <<<"$PASSWORD"
          docker tag stagewatch "$PREFIX/stagewatch:${GITHUB_REF_NAME#v}-$ARCH"
          docker push "$PREFIX/stagewatch:${GITHUB_REF_NAME#v}-$ARCH"

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Package the chart
        run: |
          if [[ -n $REGISTRY ]]; then
            sed -i "/# No image is published/d; s|localhost/stagewatch|$PREFIX/stagewatch|" deploy/helm/stagewatch/values.yaml
          fi
          helm package deploy/helm/stagewatch --destination dist
      - name: Push the image's index and the chart
        if: vars.REGISTRY != ''
        env:
          PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
        run: |
          image=$PREFIX/stagewatch:${GITHUB_REF_NAME#v}
          docker login "$REGISTRY" --username "$REGISTRY_USERNAME" --password-stdin <<<"$PASSWORD"
          docker buildx imagetools create --tag "$image" "$image-amd64" "$image-arm64"
          helm registry login "$REGISTRY" --username "$REGISTRY_USERNAME" --password-stdin <<<"$PASSWORD"
          helm push dist/*.tgz "oci://$PREFIX/charts"
      - name: Make the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          (cd dist && sha256sum -- *gz >SHA256SUMS)
          gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --notes "CHANGELOG.md says what has changed."
