"""A throwaway certificate authority that signs files with C2PA."""

import io
from datetime import UTC, datetime, timedelta

import c2pa
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

IPTC_TYPES = "http://cv.iptc.org/newscodes/digitalsourcetype/"


class Authority:
    """`pem` is a trust list that holds only this authority."""

    def __init__(self, name="Test Signer"):
        root_key, self._key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
        root_name = f"{name} Root"
        self.pem = _certificate(root_name, root_key, root_name, root_key)
        self._certificate = _certificate(name, self._key, root_name, root_key)

    def sign(self, content, media_type, source_type=None, *, edit=None, ingredients=()):
        """Created as `source_type`, or else opened from `content` and edited as `edit`.

        `ingredients` are pairs of a relationship and a file of the same type.
        """
        action = {"action": "c2pa.created" if source_type else "c2pa.edited"}
        if source_type or edit:
            action["digitalSourceType"] = IPTC_TYPES + (source_type or edit)
        actions = [action] + [
            {"action": "c2pa.placed", "parameters": {"ingredientIds": [f"part{number}"]}}
            for number, (relationship, _) in enumerate(ingredients)
            if relationship == "componentOf"
        ]
        manifest = {
            "claim_generator_info": [{"name": "Test Studio"}],
            "assertions": [{"label": "c2pa.actions", "data": {"actions": actions}}],
        }
        settings = {
            "builder": {"thumbnail": {"enabled": False}},
            "verify": {"remote_manifest_fetch": False, "ocsp_fetch": False},
            "trust": {"anchors": [{"trust_anchors": self.pem, "trust_kind": "manifest"}]},
        }
        signed = io.BytesIO()
        with (
            c2pa.Context.from_dict(settings) as context,
            c2pa.Builder(manifest, context=context) as builder,
            c2pa.Signer.from_callback(
                self._signature, c2pa.C2paSigningAlg.ES256, self._certificate
            ) as signer,
        ):
            if not source_type:
                builder.set_intent(c2pa.C2paBuilderIntent.EDIT)
            for number, (relationship, part) in enumerate(ingredients):
                described = {"relationship": relationship, "label": f"part{number}"}
                builder.add_ingredient(described, media_type, io.BytesIO(part))
            builder.sign(signer, media_type, io.BytesIO(content), signed)
        return signed.getvalue()

    def _signature(self, message):
        return self._key.sign(message, ec.ECDSA(hashes.SHA256()))


def _certificate(subject, key, issuer, issuer_key):
    def name(text):
        fields = (NameOID.COMMON_NAME, NameOID.ORGANIZATION_NAME)
        return x509.Name([x509.NameAttribute(field, text) for field in fields])

    is_root, now = key is issuer_key, datetime.now(UTC)
    usage = x509.KeyUsage(not is_root, False, False, False, False, is_root, is_root, False, False)
    builder = (
        x509.CertificateBuilder(
            name(issuer),
            name(subject),
            key.public_key(),
            x509.random_serial_number(),
            now - timedelta(days=1),
            now + timedelta(days=30),
        )
        .add_extension(x509.BasicConstraints(is_root, None), True)
        .add_extension(usage, True)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False)
        .add_extension(
            x509.AuthorityKeyIdentifier.from_issuer_public_key(issuer_key.public_key()), False
        )
    )
    if not is_root:
        purpose = x509.ExtendedKeyUsage([ExtendedKeyUsageOID.EMAIL_PROTECTION])
        builder = builder.add_extension(purpose, False)
    certificate = builder.sign(issuer_key, hashes.SHA256())
    return certificate.public_bytes(serialization.Encoding.PEM).decode()
