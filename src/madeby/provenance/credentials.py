"""C2PA Content Credentials in a picture, a recording or a PDF, checked offline."""

import io
import json
from functools import lru_cache
from pathlib import Path

import c2pa
from pydantic import JsonValue

from madeby.provenance.chain import Chain, Status, Step
from madeby.provenance.claims import ORIGIN_WORDS, details
from madeby.report import Evidence

_OFFLINE = {
    "verify": {"remote_manifest_fetch": False, "ocsp_fetch": False},
    "core": {"allowed_network_hosts": [], "decode_identity_assertions": False},
}
_DOUBTS: dict[Status, str] = {
    "trusted": "an earlier signer is not on the trust list",
    "unknown signer": "the signer is not on the trust list",
    "expired": "the certificate has expired",
    "bad certificate": "the certificate is revoked or not fit for C2PA",
}
_NO_LIST = "no trust list is installed (`madeby models download` gets one)"
_STEPS_SHOWN = 100


def check_credentials(
    content: bytes | Path, media_type: str | None, anchors: str | None
) -> list[Evidence]:
    """One piece of evidence, or none if the file has no credentials.

    Without `media_type`, the content tells it. `anchors` comes from `trust_list.load`.
    """
    stream = content.open("rb") if isinstance(content, Path) else io.BytesIO(content)
    try:
        with stream, c2pa.Reader(media_type, stream, context=_context(anchors)) as reader:
            chain = Chain(json.loads(reader.json()))
    except (c2pa.C2paError.ManifestNotFound, c2pa.C2paError.NotSupported):
        return []
    except (c2pa.C2paError, KeyError, RecursionError) as error:
        return [_unread(str(error))]
    return [_judge(chain, has_list=bool(anchors))]


@lru_cache(maxsize=4)
def _context(anchors: str | None) -> c2pa.Context:
    trust = {"anchors": [{"trust_anchors": anchors, "trust_kind": "manifest"}]} if anchors else {}
    return c2pa.Context.from_dict(_OFFLINE | {"trust": trust})


def _unread(error: str) -> Evidence:
    _, remote, address = error.partition("must fetch remote manifests from url ")
    if remote:
        return _note(
            "The file points to Content Credentials kept online; they were not fetched.",
            details(status="remote", address=address),
        )
    return _note(
        "The file could not be checked for Content Credentials: they or the file are malformed.",
        details(status="unreadable", problems=error),
    )


def _judge(chain: Chain, *, has_list: bool) -> Evidence:
    own, claim = chain.steps[0], chain.claim
    facts = details(
        status=own.status,
        signer=own.signer,
        generator=claim and claim.origin != "human" and claim.generator,
        problems=", ".join(own.problems),
    ) | {"chain": [_describe(*each) for each in enumerate(chain.steps[:_STEPS_SHOWN], 1)]}
    if own.status == "tampered":
        return _note(
            "The Content Credentials are broken: the file or its history changed after signing. "
            "That is no sign of AI.",
            facts,
        )
    if own.status == "invalid":
        return _note("The Content Credentials break the C2PA rules, so they do not count.", facts)

    verified = claim.trusted if claim else own.status == "trusted"
    says = f"say that {ORIGIN_WORDS[claim.origin]}" if claim else "make no claim about AI"
    if verified:
        summary = f"Content Credentials signed by {own.signer}, a trusted signer, {says}."
    else:
        summary = (
            f'The file\'s Content Credentials, signed as "{own.signer}", {says}. '
            f"They are intact but unverified: {_DOUBTS[own.status] if has_list else _NO_LIST}."
        )
    if not all(step.intact for step in chain.steps):
        summary += " An ingredient's own credentials are broken."
    origin = claim.origin if claim else None
    if origin == "human" and len(chain.steps) > 1:
        summary += " It was edited afterwards, with no AI declared."
    return Evidence(
        signal="c2pa",
        kind="verified" if verified else "declared",
        summary=summary,
        leans="ai" if origin == "mixed" else origin,
        supports=origin if verified or origin != "human" else None,
        details=facts,
    )


def _describe(number: int, step: Step) -> JsonValue:
    return details(
        step=number,
        role=step.role,
        software=step.software,
        actions=", ".join(action.removeprefix("c2pa.") for action in step.actions),
        says=", ".join(dict.fromkeys(ORIGIN_WORDS[origin] for origin, _ in step.statements)),
        time=step.time,
        signer=step.signer,
        status=step.status,
    )


def _note(summary: str, facts: dict[str, JsonValue]) -> Evidence:
    return Evidence(
        signal="c2pa", kind="note", summary=summary, supports="inconclusive", details=facts
    )
