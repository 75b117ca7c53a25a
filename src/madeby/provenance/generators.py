"""Recognise the records that generators leave.

Each is known by its structure, never by a name: anyone's caption can mention a generator.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from sd_parsers.parsers import AUTOMATIC1111Parser, FooocusParser, InvokeAIParser, NovelAIParser

from madeby.provenance.claims import declaration
from madeby.provenance.metadata import Metadata, json_object
from madeby.provenance.xmp import DUBLIN_CORE, IPTC
from madeby.report import Evidence

_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_PARSERS = {
    "Fooocus": FooocusParser(),
    "Automatic1111": AUTOMATIC1111Parser(),
    "InvokeAI": InvokeAIParser(),
    "NovelAI": NovelAIParser(),
}
# The parsers' patterns for free text take quadratic time.
_MAX_FREE_TEXT = 16_000


class Record(NamedTuple):
    generator: str
    prompt: object = None
    model: object = None
    inpainted: bool = False
    """Only a masked part was generated; the rest may be anyone's work."""


def check_generators(metadata: Metadata) -> list[Evidence]:
    recognisers = (_comfyui, _swarm, _invokeai, _web_uis, _flux, _midjourney, _grok, _suno)
    record = next((found for each in recognisers if (found := each(metadata))), None)
    if record is None:
        return []
    return [
        declaration(
            "generator_metadata",
            "mixed" if record.inpainted else "ai",
            f"it holds metadata in the form that {record.generator} writes",
            generator=record.generator,
            model=record.model,
            prompt=record.prompt,
        )
    ]


def _web_uis(metadata: Metadata) -> Record | None:
    """Through sd-parsers' parsers. Its extractors are not used: they share state between calls."""
    text = {
        name: value if value.startswith("{") and json_object(value) else value[-_MAX_FREE_TEXT:]
        for name, value in metadata.text.items()
    }
    for generator, parser in _PARSERS.items():
        try:
            found = parser.parse(text)
            prompt, model = found.full_prompt, next((each.name for each in found.models), None)
        except Exception:  # Odd values get past its own ParserError.
            continue
        if "Fooocus" in str(found.metadata.get("Version")):
            generator = "Fooocus"
        return Record(generator, prompt, model, inpainted="Mask blur" in found.metadata)
    return None


def _invokeai(metadata: Metadata) -> Record | None:
    """The current form; sd-parsers reads the older ones, but needs fields that this may lack."""
    settings = json_object(metadata.text.get("invokeai_metadata"))
    if "positive_prompt" not in settings:
        return None
    model = json_object(settings.get("model"))
    return Record(
        "InvokeAI",
        settings["positive_prompt"],
        model.get("name") or model.get("model_name"),
        inpainted=str(settings.get("generation_mode")).endswith(("inpaint", "outpaint")),
    )


def _comfyui(metadata: Metadata) -> Record | None:
    """Read from the graph that ran. sd-parsers also wants the editor's, which APIs leave out."""
    nodes = {
        key: (str(node["class_type"]), json_object(node.get("inputs")))
        for key, node in json_object(metadata.text.get("prompt")).items()
        if isinstance(node, dict) and "class_type" in node
    }

    def inputs(*names: str) -> Iterator[Any]:
        return (given[name] for _, given in nodes.values() for name in names if name in given)

    # A graph that only crops or enlarges a photograph draws no noise.
    if not any(True for _ in inputs("seed", "noise_seed")):
        return None
    if not any(True for _ in inputs("steps", "sigmas", "prompt")):
        return None
    negative = {str(link[0]) for link in inputs("negative") if isinstance(link, list) and link}
    negative -= {str(link[0]) for link in inputs("positive") if isinstance(link, list) and link}
    prompts = [
        given[name]
        for key, (_, given) in nodes.items()
        for name in ("text", "text_g", "t5xxl", "prompt")
        if key not in negative and isinstance(given.get(name), str)
    ]
    return Record(
        "ComfyUI",
        ", ".join(dict.fromkeys(prompts)),
        next(inputs("ckpt_name", "unet_name"), None),
        inpainted=any("Inpaint" in kind or "NoiseMask" in kind for kind, _ in nodes.values()),
    )


def _swarm(metadata: Metadata) -> Record | None:
    settings = json_object(json_object(metadata.text.get("parameters")).get("sui_image_params"))
    return Record("SwarmUI", settings.get("prompt"), settings.get("model")) if settings else None


def _flux(metadata: Metadata) -> Record | None:
    exif = metadata.exif
    software = exif.get("Software", "")
    if exif.get("Make") != "Black Forest Labs" or not software.startswith("AI generated;"):
        return None
    return Record("FLUX", exif.get("ImageDescription"), exif.get("Model"), "inpaint" in software)


def _midjourney(metadata: Metadata) -> Record | None:
    caption = metadata.text.get("Description") or metadata.xmp.get(f"{DUBLIN_CORE}description", "")
    prompt, _, job = caption.strip().rpartition(" Job ID: ")
    has_flags = re.search(r" --[a-z]", prompt)
    if re.fullmatch(_UUID, job) and (has_flags or metadata.xmp.get(f"{IPTC}DigImageGUID") == job):
        return Record("Midjourney", prompt)
    return None


def _grok(metadata: Metadata) -> Record | None:
    exif = metadata.exif
    signed = re.fullmatch(r"Signature: [A-Za-z0-9+/=]{64,}", exif.get("ImageDescription", ""))
    return Record("Grok") if signed and re.fullmatch(_UUID, exif.get("Artist", "")) else None


def _suno(metadata: Metadata) -> Record | None:
    stamp = rf"made with suno; created=[^;]{{1,40}}; id={_UUID}"
    return Record("Suno") if re.match(stamp, metadata.text.get("comment", "")) else None
