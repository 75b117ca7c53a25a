"""Work out a file's history from the manifest store that the C2PA library reports."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from madeby.provenance.claims import Origin, shown, source_type_origin

Json = dict[str, Any]
Status = Literal["trusted", "unknown signer", "expired", "bad certificate", "invalid", "tampered"]

_CERTIFICATE_CODES = ("signingCredential.", "claimSignature.outsideValidity")
# These are about a time stamp or a creator's identity, not about the content or its signer.
_SIDE_CODES = ("timeStamp.", "cawg.")
_LINK_WORDS = {"parentOf": "Earlier version of", "inputTo": "Input to"}
_TAMPER_CODES = (".mismatch", ".unknownBox", "assertion.missing", "assertion.undeclared")


@dataclass(frozen=True)
class Claim:
    origin: Origin
    generator: str
    trusted: bool
    """Whether every signature from the file back to this claim is trusted."""


@dataclass(frozen=True)
class Step:
    """One signed manifest."""

    signer: str
    software: str
    time: str
    actions: list[str]
    role: str
    """What it is to the step that took it in."""
    status: Status
    problems: list[str]
    statements: list[tuple[Origin, str]]
    """The origins that this manifest itself states, each with the software that it names."""

    @property
    def intact(self) -> bool:
        return self.status not in ("invalid", "tampered")


class Chain:
    """`steps` starts at the file's own manifest; `claim` is what the intact ones add up to."""

    def __init__(self, store: Json) -> None:
        self._manifests: Json = store["manifests"]
        results = store.get("validation_results", {})
        self._deltas = {
            delta["ingredientAssertionURI"].rpartition("/c2pa/")[2]: delta["validationDeltas"]
            for delta in results.get("ingredientDeltas", [])
        }
        self._claims: dict[str, Claim | None] = {}
        self.steps: list[Step] = []
        own = results.get("activeManifest", {})
        self.claim = self._visit(store["active_manifest"], "This file", [own])

    def _visit(self, label: str, role: str, results: list[Json]) -> Claim | None:
        if label in self._claims:
            return self._claims[label]
        self._claims[label] = None
        manifest = self._manifests[label]
        step = _step(manifest, role, results)
        self.steps.append(step)
        number, trusted = len(self.steps), step.status == "trusted"

        claims = [
            Claim(origin, agent or step.software, trusted) for origin, agent in step.statements
        ]
        has_parts = False
        for ingredient in manifest.get("ingredients", []):
            link = ingredient.get("relationship", "componentOf")
            words = f"{_LINK_WORDS.get(link, 'Part of')} step {number}"
            claim = self._visit_ingredient(label, ingredient, words)
            # An input, such as a reference picture, is not itself part of the result.
            if claim and link != "inputTo" and (link == "parentOf" or claim.origin != "human"):
                origin = claim.origin if link == "parentOf" else "mixed"
                claims.append(Claim(origin, claim.generator, claim.trusted and trusted))
            has_parts |= link == "componentOf" or (link == "parentOf" and claim is None)
        if has_parts:  # Something of unknown origin went in, so this is no plain capture.
            claims = [claim for claim in claims if claim.origin != "human"]
        if claims and step.intact:
            order = ["ai", "mixed", "human"]
            self._claims[label] = min(claims, key=lambda c: (order.index(c.origin), not c.trusted))
        return self._claims[label]

    def _visit_ingredient(self, label: str, ingredient: Json, role: str) -> Claim | None:
        if ingredient.get("active_manifest") not in self._manifests:
            return None
        # The editor records what it found on opening; the library adds only what differs now.
        results = [
            {"failure": ingredient.get("validation_status", [])},
            ingredient.get("validation_results", {}).get("activeManifest", {}),
            self._deltas.get(f"{label}/c2pa.assertions/{ingredient.get('label')}", {}),
        ]
        return self._visit(ingredient["active_manifest"], role, results)


def _step(manifest: Json, role: str, results: list[Json]) -> Step:
    def codes(outcome: str) -> set[str]:
        found = (status["code"] for result in results for status in result.get(outcome, []))
        return {code for code in found if not code.startswith(_SIDE_CODES)}

    signature = manifest.get("signature_info", {})
    software = _objects(manifest.get("claim_generator_info"))
    failures = codes("failure")
    return Step(
        signer=shown(signature.get("issuer") or signature.get("common_name")) or "no name",
        software=shown(software[0].get("name") if software else manifest.get("claim_generator")),
        time=shown(signature.get("time")),
        actions=list(dict.fromkeys(shown(action.get("action")) for action in _actions(manifest))),
        role=role,
        status=_status(failures, codes("success")),
        problems=sorted(map(shown, failures)),
        statements=list(_statements(manifest)),
    )


def _status(failures: set[str], successes: set[str]) -> Status:
    if any(code.endswith(_TAMPER_CODES) for code in failures):
        return "tampered"
    if any(not code.startswith(_CERTIFICATE_CODES) for code in failures):
        return "invalid"
    if failures & {"signingCredential.expired", "claimSignature.outsideValidity"}:
        return "expired"
    if failures - {"signingCredential.untrusted"}:
        return "bad certificate"
    trusted = not failures and "signingCredential.trusted" in successes
    return "trusted" if trusted else "unknown signer"


def _statements(manifest: Json) -> Iterator[tuple[Origin, str]]:
    for action in _actions(manifest):
        if origin := source_type_origin(str(action.get("digitalSourceType"))):
            agent = action.get("softwareAgent")
            name = shown(agent.get("name") if isinstance(agent, dict) else agent)
            if action.get("action") in ("c2pa.created", "c2pa.opened"):
                yield origin, name
            elif origin != "human":
                yield "mixed", name
    for data in _assertions(manifest, "c2pa.metadata", "stds.iptc"):
        origin = source_type_origin(str(data.get("Iptc4xmpExt:DigitalSourceType")))
        if origin and origin != "human":  # Editors copy metadata from unsigned files.
            yield origin, ""


def _actions(manifest: Json) -> Iterator[Json]:
    for data in _assertions(manifest, "c2pa.actions"):
        templates = {str(each.get("action")): each for each in _objects(data.get("templates"))}
        for action in _objects(data.get("actions")):
            yield templates.get("*", {}) | templates.get(str(action.get("action")), {}) | action


def _assertions(manifest: Json, *labels: str) -> list[Json]:
    assertions = manifest.get("assertions", [])
    return _objects([each.get("data") for each in assertions if each["label"].startswith(labels)])


def _objects(value: object) -> list[Json]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []
