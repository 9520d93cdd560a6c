#!/bin/sh
# The real search model, from its hub into the standard cache, as a user gets it.
set -eu
uv run python -c "
from huggingface_hub import snapshot_download
from engine.models.search.files import DEFAULT, WEIGHTS
snapshot_download(DEFAULT, allow_patterns=['tokenizer.json', WEIGHTS[0]])"
