"""Write marked text through transformers. Needs the `generate` extra."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, LogitsProcessor
from transformers.generation.configuration_utils import BaseWatermarkingConfig

from madeby.errors import ModelError, UsageError
from madeby.watermark.keygen import local_folder
from madeby.watermark.mark import Mark

_TOP_K = 50
# Small models get stuck in loops, which are useless as text and cannot carry a mark.
_LOOP_TOKENS = 5


def watermarking_config(key: str | PathLike[str]) -> BaseWatermarkingConfig:
    """For `model.generate(..., do_sample=True, watermarking_config=watermarking_config(key))`.

    transformers' own configurations draw their random numbers on the model's device. This one
    draws them on the key's, so a CPU key marks alike wherever the model runs.
    """
    config = _KeyConfig(str(Path(key).absolute()))
    config.validate()
    return config


class _KeyConfig(BaseWatermarkingConfig):
    """Holds only the path, because transformers logs and saves its configurations."""

    def __init__(self, key_path: str) -> None:
        self.key_path = key_path

    def validate(self) -> None:
        Mark.open(Path(self.key_path))

    def construct_processor(self, vocab_size: int, device: object = None) -> LogitsProcessor:
        mark = Mark.open(Path(self.key_path))
        if vocab_size != mark.key.vocab_size:
            raise UsageError(
                f"The key {mark.name} is for a vocabulary of {mark.key.vocab_size:,} tokens, but "
                f"the model has {vocab_size:,}. Make a key for this model."
            )
        return _Marker(mark)


class _Marker(LogitsProcessor):
    """Gives the scores of transformers' processors, but hashes only tokens still in the running."""

    def __init__(self, mark: Mark) -> None:
        self._scheme = mark.scheme
        self._prompt_length: int | None = None

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> Any:
        if self._prompt_length is None:
            self._prompt_length = input_ids.shape[1]
        marked = scores.to("cpu", torch.float32, copy=True)
        for ids, row in zip(input_ids.cpu().numpy(), marked.numpy(), strict=True):
            self._scheme.mark(ids, self._prompt_length, row)
        return marked.to(scores)


def generate(
    key: Path,
    prompts: Sequence[str],
    *,
    model: str | None = None,
    max_tokens: int = 200,
    min_tokens: int = 0,
    temperature: float = 1.0,
    seed: int | None = None,
    dtype: str = "auto",
) -> list[str]:
    """One sampled, marked text for each prompt. The model defaults to the key's own."""
    mark = Mark.open(key)
    if not 0.01 <= temperature <= 100:
        raise UsageError("The temperature must be from 0.01 to 100: a mark needs sampled text.")
    if min_tokens > max_tokens:
        raise UsageError(f"At least {min_tokens:,} tokens cannot be at most {max_tokens:,}.")
    if not all(prompt.strip() for prompt in prompts):
        raise UsageError("The prompt is empty.")
    name = model or mark.key.tokenizer
    source = local_folder(name) or name
    try:
        tokenizer: Any = AutoTokenizer.from_pretrained(
            source, padding_side="left", trust_remote_code=False
        )
        network: Any = AutoModelForCausalLM.from_pretrained(
            source, dtype=dtype, trust_remote_code=False
        )
    except (OSError, ValueError) as error:
        raise ModelError(f"Could not load the model {name}: {error}") from error
    if not mark.tokenizer.get_vocab().items() <= tokenizer.get_vocab().items():
        raise UsageError(f"The key {mark.name} is for another tokenizer than that of {name}.")

    inputs = _encode(tokenizer, prompts)
    prompt_length = inputs["input_ids"].shape[1]
    limit = getattr(network.config.get_text_config(), "max_position_embeddings", None)
    if limit and prompt_length + max_tokens > limit:
        raise UsageError(
            f"{name} holds {limit:,} tokens: too few for a prompt of {prompt_length:,} "
            f"and {max_tokens:,} more."
        )
    device = "cuda" if torch.cuda.is_available() else "cpu"
    if seed is None:
        torch.seed()
    else:
        torch.manual_seed(seed)
    written = network.to(device).generate(
        **inputs.to(device),
        do_sample=True,
        top_k=_TOP_K,
        no_repeat_ngram_size=_LOOP_TOKENS,
        temperature=temperature,
        max_new_tokens=max_tokens,
        min_new_tokens=min_tokens,
        pad_token_id=tokenizer.pad_token_id,
        watermarking_config=watermarking_config(key),
    )
    return list(tokenizer.batch_decode(written[:, prompt_length:], skip_special_tokens=True))


def _encode(tokenizer: Any, prompts: Sequence[str]) -> Any:
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    if not tokenizer.chat_template:
        return tokenizer(list(prompts), padding=True, return_tensors="pt")
    chats = [[{"role": "user", "content": prompt}] for prompt in prompts]
    return tokenizer.apply_chat_template(
        chats, add_generation_prompt=True, padding=True, return_tensors="pt", return_dict=True
    )
