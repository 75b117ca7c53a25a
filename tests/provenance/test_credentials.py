import io
import threading
import wave
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from signing import Authority

from madeby.provenance.claims import declaration
from madeby.provenance.credentials import check_credentials
from madeby.verdict import decide

AI, EDITED, CAMERA = (
    "trainedAlgorithmicMedia",
    "compositeWithTrainedAlgorithmicMedia",
    "digitalCapture",
)
KNOWN, STRANGER = Authority("Known Maker"), Authority("Known Maker")


def blank(image_format="JPEG", **options):
    Image.new("RGB", (32, 32), "teal").save(file := io.BytesIO(), image_format, **options)
    return file.getvalue()


def signed(source_type=None, content=None, by=KNOWN, **options):
    return by.sign(content or blank(), "image/jpeg", source_type, **options)


def check(content, anchors=KNOWN.pem):
    [evidence] = check_credentials(content, None, anchors)
    return evidence


def altered(content):
    return content[:-4] + bytes([content[-4] ^ 1]) + content[-3:]


@pytest.mark.parametrize(
    ("source_type", "supports"),
    [(AI, "ai"), (EDITED, "mixed"), (CAMERA, "human"), ("algorithmicMedia", None)],
)
def test_a_trusted_claim_is_verified(source_type, supports):
    evidence = check(signed(source_type))
    assert (evidence.kind, evidence.supports) == ("verified", supports)
    assert evidence.details["signer"] == "Known Maker"


@pytest.mark.parametrize(("source_type", "supports"), [(AI, "ai"), (CAMERA, None)])
def test_a_stranger_under_a_trusted_name_can_accuse_but_never_clear(source_type, supports):
    evidence = check(signed(source_type, by=STRANGER))
    assert (evidence.kind, evidence.supports) == ("declared", supports)
    assert "not on the trust list" in evidence.summary


def test_a_missing_trust_list_is_named_and_an_earlier_one_does_not_linger():
    content = signed(AI)
    assert check(content).kind == "verified"
    evidence = check(content, anchors=None)
    assert evidence.kind == "declared"
    assert "madeby models download" in evidence.summary


@pytest.mark.parametrize("source_type", [AI, CAMERA])
def test_a_changed_file_is_tampered_and_counts_for_nothing(source_type):
    evidence = check(altered(signed(source_type)))
    assert (evidence.kind, evidence.leans, evidence.details["status"]) == ("note", None, "tampered")
    assert decide([evidence]).verdict == "inconclusive"


@pytest.mark.parametrize(
    ("first", "edit", "supports"),
    [(AI, None, "ai"), (CAMERA, None, "human"), (CAMERA, EDITED, "mixed"), (CAMERA, AI, "mixed")],
)
def test_an_edit_inherits_from_its_earlier_version(first, edit, supports):
    evidence = check(signed(content=signed(first), edit=edit))
    assert (evidence.kind, evidence.supports) == ("verified", supports)
    roles = [step["role"] for step in evidence.details["chain"]]
    assert roles == ["This file", "Earlier version of step 1"]


def test_a_trusted_editor_does_not_vouch_for_a_strangers_camera():
    evidence = check(signed(content=signed(CAMERA, by=STRANGER)))
    assert (evidence.kind, evidence.supports) == ("declared", None)


def test_an_editors_word_that_an_ingredient_was_trusted_is_checked_again():
    twice = signed(content=signed(CAMERA, by=STRANGER), by=STRANGER)
    assert {step["status"] for step in check(twice).details["chain"]} == {"unknown signer"}


def test_a_capture_changed_before_a_signed_edit_is_not_cleared():
    evidence = check(signed(content=altered(signed(CAMERA))))
    assert evidence.supports is None
    assert "ingredient's own credentials are broken" in evidence.summary


@pytest.mark.parametrize(
    ("relationship", "part", "supports"),
    [("componentOf", AI, "mixed"), ("componentOf", None, None), ("inputTo", AI, "human")],
)
def test_ingredients_of_a_photograph(relationship, part, supports):
    ingredient = signed(part) if part else blank()
    content = signed(content=signed(CAMERA), ingredients=[(relationship, ingredient)])
    assert check(content).supports == supports


def test_a_trusted_camera_against_a_declaration_of_ai_is_inconclusive():
    evidence = [check(signed(CAMERA)), declaration("iptc_source_type", "ai", "a label")]
    assert decide(evidence).verdict == "inconclusive"


def test_sound_on_disk(tmp_path):
    with wave.open(file := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(1600))
    path = tmp_path / "clip"
    path.write_bytes(KNOWN.sign(file.getvalue(), "audio/wav", AI))
    assert (check(path).kind, check(path).supports) == ("verified", "ai")


@pytest.mark.parametrize("content", [blank(), blank("PNG"), blank("PDF"), b"OggS" + bytes(99)])
def test_no_credentials_give_no_evidence(content):
    assert check_credentials(content, None, KNOWN.pem) == []


def test_malformed_credentials_are_not_taken_for_none():
    evidence = check(signed(AI).replace(b"instanceID", b"\xff" * 10))
    assert (evidence.kind, evidence.details["status"]) == ("note", "unreadable")


def test_remote_credentials_are_reported_and_not_fetched():
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/manifest"
        xmp = (
            '<x:xmpmeta xmlns:x="adobe:ns:meta/">'
            '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
            '<rdf:Description xmlns:dcterms="http://purl.org/dc/terms/" '
            f'dcterms:provenance="{address}"/></rdf:RDF></x:xmpmeta>'
        )
        evidence = check(blank(xmp=xmp.encode()))
        server.shutdown()
    assert evidence.details == {"status": "remote", "address": address}
    assert requests == []


GENERATED = signed(AI)


@given(st.integers(0, len(GENERATED) - 1), st.integers(1, 255))
def test_no_changed_byte_turns_a_claim_around(position, change):
    content = bytearray(GENERATED)
    content[position] ^= change
    for evidence in check_credentials(bytes(content), "image/jpeg", KNOWN.pem):
        assert evidence.supports in ("ai", "inconclusive")
