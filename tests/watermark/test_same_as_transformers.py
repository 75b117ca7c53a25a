import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

from madeby.watermark.draws import CpuDraws
from madeby.watermark.generate import watermarking_config
from madeby.watermark.green_list import GreenList
from madeby.watermark.key import GreenListSettings, SynthIDSettings
from madeby.watermark.synthid import SynthID
from madeby.watermark.torch_draws import TorchDraws

SEEDS = st.integers(-(2**63), 2**64 - 1)


@given(seed=SEEDS, size=st.integers(2, 700), share=st.floats(0.01, 0.99))
def test_numpy_draws_what_pytorch_draws(seed, size, share):
    ours, theirs, count = CpuDraws(), TorchDraws("cpu"), max(1, int(size * share))
    items = list(range(size))
    assert ours.bits(seed, size).tolist() == theirs.bits(seed, size).tolist()
    assert ours.shuffled(seed, size, count).tolist() == theirs.shuffled(seed, size, count).tolist()
    assert ours.picks(seed, size, count, items) == theirs.picks(seed, size, count, items)


@pytest.mark.parametrize(
    ("seeding", "secret", "width", "ratio", "vocab_size"),
    [
        ("lefthash", 15485863, 1, 0.25, 50257),
        ("lefthash", 2**63 - 25, 3, 0.5, 151936),
        ("lefthash", -12345, 1, 0.1, 1000),
        ("selfhash", 15485863, 1, 0.25, 49152),
        ("selfhash", 2**63 - 25, 4, 0.33, 50257),
    ],
)
def test_green_counts(seeding, secret, width, ratio, vocab_size):
    shared = {"hashing_key": secret, "context_width": width, "greenlist_ratio": ratio}
    detector = transformers.WatermarkDetector(
        transformers.GPT2Config(vocab_size=vocab_size, bos_token_id=0, eos_token_id=0),
        "cpu",
        transformers.WatermarkingConfig(seeding_scheme=seeding, **shared),
    )
    ids = np.tile(np.random.default_rng(0).integers(0, vocab_size, 80), 2)
    ours = GreenList(GreenListSettings(scheme=seeding, **shared), vocab_size, CpuDraws()).coins(ids)

    theirs = detector(torch.tensor(ids)[None], return_dict=True)
    assert (ours.heads.sum(), len(ours.heads)) == (
        theirs.num_green_tokens[0],
        theirs.num_tokens_scored[0],
    )
    contexts = (ids[: end + (seeding == "selfhash")] for end in ours.position[:80])
    green_lists = (detector.processor._get_greenlist_ids(torch.tensor(c)) for c in contexts)
    assert ours.heads[:80].tolist() == [
        ids[end] in green for end, green in zip(ours.position, green_lists, strict=False)
    ]


def test_repeats_are_left_out_as_transformers_leaves_them_out():
    ids = np.random.default_rng(0).integers(1, 15, 400)
    detector = transformers.WatermarkDetector(
        transformers.GPT2Config(), "cpu", transformers.WatermarkingConfig(), True
    )
    theirs = detector(torch.tensor(ids)[None], return_dict=True)
    settings = GreenListSettings(scheme="lefthash", hashing_key=15485863)
    ours = GreenList(settings, 50257, CpuDraws()).coins(ids).count(0, len(ids))
    assert ours == (theirs.num_green_tokens[0], theirs.num_tokens_scored[0])
    assert ours[1] < 200


@pytest.mark.parametrize(
    ("length", "size", "seed", "history"), [(5, 2**16, 0, 1024), (2, 1009, 2**40 + 3, 5)]
)
def test_g_values_and_repeated_contexts(length, size, seed, history):
    shared = {
        "ngram_len": length,
        "keys": [654, -400, 2**62, 123],
        "sampling_table_size": size,
        "sampling_table_seed": seed,
        "context_history_size": history,
    }
    theirs = transformers.SynthIDTextWatermarkLogitsProcessor(**shared, device="cpu")
    ids = np.random.default_rng(0).choice([0, 17, 4242, 50256], 300)
    fresh = theirs.compute_context_repetition_mask(torch.tensor(ids)[None])[0]
    g_values = theirs.compute_g_values(torch.tensor(ids)[None])[0][fresh]

    ours = SynthID(SynthIDSettings(scheme="synthid", **shared), CpuDraws()).coins(ids)
    assert 0 < fresh.sum() < len(fresh)
    assert ours.heads.reshape(-1, 4).tolist() == g_values.bool().tolist()
    assert (np.unique(ours.position) - length + 1).tolist() == fresh.nonzero()[:, 0].tolist()


def test_a_key_makes_generate_write_what_its_own_config_writes(scheme, keys, marked, write):
    assert write(watermarking_config(keys[scheme])) == marked(scheme)
    assert write(None, tokens=20) not in marked(scheme)
