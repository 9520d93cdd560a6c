#!/bin/sh
# The real search model. `init` fetches it from its hub into the standard cache, as for a user.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
VOCION_CONFIG_DIR="$scratch/config" uv run vocion init "$scratch/workspace"
