"""The int8 graphs against the same checkpoints in transformers."""

import numpy as np
import pytest
from samples import AI_ESSAY, photograph, spoken

from madeby.image import backbone as picture
from madeby.image.sample import Sample
from madeby.models.language_model import BASE, START_TOKEN, STATE_LAYERS, tokenizer
from madeby.speech import backbone as speech
from madeby.speech.decode import decode
from madeby.text.states import reader

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")


def load(source):
    return transformers.AutoModel.from_pretrained(source.repository, dtype=torch.float32)


def likeness(ours, states, layers, norm):
    theirs = torch.cat([norm(states[n][0], states[n].shape[-1:]) for n in layers], -1)
    return torch.cosine_similarity(torch.tensor(ours), theirs[-len(ours) :]).mean().item()


@torch.no_grad()
def test_language_model():
    tokens = tokenizer().encode(AI_ESSAY).ids[:60]
    states = load(BASE)(torch.tensor([[START_TOKEN, *tokens]]), output_hidden_states=True)
    norm = torch.nn.functional.rms_norm
    assert likeness(reader()(tokens), states.hidden_states, STATE_LAYERS, norm) > 0.97


@torch.no_grad()
def test_picture_encoder():
    view = Sample.of(photograph()).view
    pixels = (view / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    batch = torch.tensor(pixels).float().permute(2, 0, 1)[None]
    states = load(picture.DINO)(batch, output_hidden_states=True).hidden_states
    norm = torch.nn.functional.layer_norm
    assert likeness(picture.patch_states(view), states, picture.LAYERS, norm) > 0.97


@torch.no_grad()
def test_speech_encoder():
    window = decode(spoken()).samples[:32_000]
    sound = window / window.std() * 0.05
    extractor = transformers.WhisperFeatureExtractor()
    mel = extractor(sound, sampling_rate=16_000, padding=False, return_tensors="pt").input_features
    assert speech.log_mel(window) == pytest.approx(mel[0].numpy(), abs=0.01)

    encoder = load(speech.WHISPER).encoder
    gelu = torch.nn.functional.gelu
    x = gelu(encoder.conv2(gelu(encoder.conv1(mel)))).mT + encoder.embed_positions.weight[:100]
    means = []
    for layer in encoder.layers[: max(speech.LAYERS)]:
        x = layer(x, None)
        means.append(torch.nn.functional.layer_norm(x[0], x.shape[-1:]).mean(0))
    ours = np.split(speech.features_of(window), 2)[0]
    assert torch.cosine_similarity(torch.tensor(ours), torch.cat(means), 0) > 0.99
