"""A tiny random model, so that transformers' own `generate()` can mark text in a moment."""

import re
from collections import Counter
from functools import cache
from pydoc_data.topics import topics

import pytest
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

from madeby.watermark.keygen import make_key, transformers_settings

CONFIGS = {
    "lefthash": transformers.WatermarkingConfig(hashing_key=982451653, bias=3.0),
    "selfhash": transformers.WatermarkingConfig(
        hashing_key=2**61 - 1, bias=3.0, seeding_scheme="selfhash", context_width=4
    ),
    "synthid": transformers.SynthIDTextWatermarkingConfig(
        ngram_len=5, keys=list(range(101, 1301, 40)), sampling_table_seed=7
    ),
}


@pytest.fixture(scope="session")
def human_words():
    return re.findall(r"\b[a-z]{2,}\b", " ".join(topics.values()))


@pytest.fixture(scope="session")
def model_folder(tmp_path_factory, human_words):
    """As in many real models, the output layer is larger than the tokenizer."""
    words = [word for word, _ in Counter(human_words).most_common(999)]
    vocabulary = {"[end]": 0} | {f"▁{word}": number for number, word in enumerate(words, 1)}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, unk_token="[end]"))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    folder = tmp_path_factory.mktemp("tiny-model")
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, eos_token="[end]"
    ).save_pretrained(folder)
    torch.manual_seed(0)
    config = transformers.GPT2Config(
        vocab_size=1008, n_embd=16, n_layer=1, n_head=1, bos_token_id=0, eos_token_id=0
    )
    transformers.GPT2LMHeadModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def write(model_folder):
    model = transformers.AutoModelForCausalLM.from_pretrained(model_folder)
    tokenizer = transformers.AutoTokenizer.from_pretrained(model_folder)

    def write(config, tokens=150):
        torch.manual_seed(1)
        ids = model.generate(
            **tokenizer("the value of the object", return_tensors="pt"),
            do_sample=True,
            min_new_tokens=tokens,
            max_new_tokens=tokens,
            pad_token_id=0,
            suppress_tokens=list(range(1000, 1008)),
            watermarking_config=config,
        )
        return tokenizer.decode(ids[0, 5:])

    return write


@pytest.fixture(scope="session")
def configs():
    return CONFIGS


@pytest.fixture(scope="session")
def keys(tmp_path_factory, model_folder):
    paths = {}
    for scheme, config in CONFIGS.items():
        folder = tmp_path_factory.mktemp(scheme)
        transformers.GenerationConfig(watermarking_config=config).save_pretrained(folder)
        settings = transformers_settings(folder / "generation_config.json")
        paths[scheme] = folder / f"{scheme}.key"
        make_key(settings, str(model_folder)).save(paths[scheme])
    return paths


@pytest.fixture(scope="session")
def marked(write):
    """Text that transformers marked, by scheme."""
    return cache(lambda scheme: write(CONFIGS[scheme]))


@pytest.fixture(params=CONFIGS)
def scheme(request):
    return request.param
