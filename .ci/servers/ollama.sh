#!/bin/sh
# Ollama. Its test imports the SmolLM2 file that llama.sh has made, so no model is pulled.
set -eu
dir="${SERVERS_DIR:-$HOME/.cache/vocion-test-servers}"

[ -x "$dir/ollama/bin/ollama" ] ||
    micromamba create -q -y -p "$dir/ollama" -c conda-forge 'ollama=0.24.0=cpu*'
