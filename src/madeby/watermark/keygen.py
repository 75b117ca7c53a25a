"""Make a key, with a fresh secret or from the settings of a transformers model."""

import secrets
from pathlib import Path
from typing import Any

from pydantic import JsonValue, TypeAdapter

from madeby.errors import ModelError, UsageError
from madeby.settings import Settings
from madeby.watermark.key import PUBLISHED_HASHING_KEY, Key, explained, read_secret_file
from madeby.watermark.tokens import load_tokenizer

_SYNTHID_LAYERS = 30
_NOT_PART_OF_THE_MARK = ("skip_first_ngram_calls", "debug_mode")


def fresh_settings(scheme: str) -> dict[str, Any]:
    if scheme == "synthid":
        return {
            "scheme": scheme,
            "ngram_len": 5,
            "keys": [secrets.randbits(32) for _ in range(_SYNTHID_LAYERS)],
            "sampling_table_seed": secrets.randbits(32),
        }
    return {
        "scheme": scheme,
        # Odd, so that multiplying by it gives every token a seed of its own.
        "hashing_key": secrets.randbits(63) | 1,
        "context_width": 4 if scheme == "selfhash" else 1,
    }


def transformers_settings(generation_config: Path) -> dict[str, Any]:
    settings = _read_object(generation_config).get("watermarking_config")
    if not isinstance(settings, dict):
        raise UsageError(f"{generation_config} has no `watermarking_config`.")
    if "ngram_len" in settings:
        kept = {name: settings[name] for name in settings if name not in _NOT_PART_OF_THE_MARK}
        return {"scheme": "synthid", **kept}
    scheme = settings.pop("seeding_scheme", "lefthash")
    return {"scheme": scheme, "hashing_key": PUBLISHED_HASHING_KEY, **settings}


def make_key(
    settings: dict[str, Any], tokenizer: str, *, vocab_size: int | None = None, device: str = "cpu"
) -> Key:
    """`tokenizer` is a model's name on Hugging Face, or its folder."""
    if Path(tokenizer).is_dir():
        tokenizer = str(Path(tokenizer).resolve())
    content = _model_file(tokenizer, "tokenizer.json").read_text("utf-8-sig", errors="replace")
    fields = {
        "watermark": settings,
        "device": device,
        "vocab_size": _model_vocab_size(tokenizer) if vocab_size is None else vocab_size,
        "tokenizer": tokenizer,
        "tokenizer_json": load_tokenizer(content, tokenizer).to_str(),
    }
    with explained("These watermark settings cannot work"):
        return Key.model_validate(fields)


def _model_vocab_size(model: str) -> object:
    """Models often pad their output layer, so this is not the tokenizer's size."""
    config = _read_object(_model_file(model, "config.json"))
    for section in (config.get("text_config"), config):
        if isinstance(section, dict) and "vocab_size" in section:
            return section["vocab_size"]
    raise UsageError(f"The config.json of {model} has no `vocab_size`: give --vocab-size.")


def local_folder(model: str) -> Path | None:
    """None for a model that comes from Hugging Face."""
    if Path(model).is_dir():
        return Path(model)
    offline = Settings.load().models
    return offline / Path(model).name if offline else None


def _model_file(model: str, filename: str) -> Path:
    folder = local_folder(model)
    if folder is None:
        from huggingface_hub import hf_hub_download

        try:
            return Path(hf_hub_download(model, filename))
        except Exception as error:  # The hub passes on its HTTP client's errors, of no one type.
            raise ModelError(
                f"{model} is not a folder, and Hugging Face did not give its {filename} "
                f"({type(error).__name__}). Check the name, the connection and your access."
            ) from error
    if not (folder / filename).is_file():
        raise UsageError(f"{folder} has no {filename}. transformers' `save_pretrained` writes it.")
    return folder / filename


def _read_object(path: Path) -> dict[str, JsonValue]:
    with explained(f"{path} is not a JSON object"):
        return TypeAdapter(dict[str, JsonValue]).validate_json(read_secret_file(path))
