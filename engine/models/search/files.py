"""Where a search model's files are: in a folder, or in the standard Hugging Face cache."""

from contextlib import suppress
from pathlib import Path

from huggingface_hub import constants

DEFAULT = "Xenova/all-MiniLM-L6-v2"
TOKENIZER, POOLING = "tokenizer.json", "1_Pooling/config.json"
INCOMPLETE = "has no tokenizer.json beside an ONNX model, such as onnx/model.onnx."
# Publishers name the file in these ways. The small ones come first.
WEIGHTS = (
    "onnx/model_quantized.onnx",
    "onnx/model_quint8_avx2.onnx",
    "onnx/model.onnx",
    "model_quantized.onnx",
    "model.onnx",
)


def folder_of(name: str) -> Path | None:
    """It reads the cache's documented layout, as the library's own lookup is slow to import."""
    if Path(name).is_absolute():
        return Path(name)
    cached = Path(constants.HF_HUB_CACHE, f"models--{name.replace('/', '--')}")
    with suppress(OSError):
        return cached / "snapshots" / (cached / "refs" / "main").read_text().strip()
    return None


def weights_in(folder: Path | None) -> Path | None:
    """None unless the folder holds a whole model."""
    if folder is None or not (folder / TOKENIZER).is_file():
        return None
    return next((folder / name for name in WEIGHTS if (folder / name).is_file()), None)


def is_on_this_machine(name: str) -> bool:
    return weights_in(folder_of(name)) is not None
