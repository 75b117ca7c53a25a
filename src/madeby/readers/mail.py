"""E-mail: what the sender wrote, without quoted replies, signature or attachments."""

import re
from collections.abc import Iterator
from dataclasses import replace
from email import message_from_bytes, policy
from email.message import Message

from selectolax.lexbor import LexborHTMLParser

from madeby.errors import InputError
from madeby.readers.blocks import Block
from madeby.readers.encoding import decode, join_surrogates
from madeby.readers.html import page_blocks

_QUOTED_HTML = """
    .gmail_quote, .gmail_signature, blockquote[type=cite], .moz-cite-prefix, .moz-signature,
    .moz-forward-container, .yahoo_quoted, .protonmail_quote, #divRplyFwdMsg, #divRplyFwdMsg ~ *,
"""
_WROTE = r"^(?:On|Am|Le|El|Il|Op|Em) .{0,200}\d.{0,200}\n?.{0,200}:[ \t]*"
_QUOTED_LINES = re.compile(rf"(?:{_WROTE}\n+)?(?:^>.*\n?)+", re.M)
_REST_IS_NOT_THEIRS = re.compile(
    r"^-- $|^-{2,20} ?(?:Original|Forwarded) message ?-{2,}|^Begin forwarded message:"
    r"|^(?:_{10,80}\n+)?\*?(?:From|Von|De) ?:.*\n\*?(?:Sent|Date|Gesendet|Envoyé|Enviado)"
    r"|^On .{0,200}\d.{0,200}@.{0,200}\s?wrote:$",
    re.M | re.I,
)


def blocks(content: bytes) -> Iterator[Block]:
    message = message_from_bytes(content.removeprefix(b"\xef\xbb\xbf"), policy=policy.default)
    if message.get_content_type() in ("multipart/encrypted", "application/pkcs7-mime"):
        raise InputError("The e-mail is encrypted. Copy its text from your mail program.")
    # HTML comes first: it marks what is quoted, and a plain twin may be only a stub.
    body = message.get_body(("html", "plain"))
    own = [] if body is None else list(_until_quoted(_body_blocks(body)))
    if not any(block.text.strip() for block in own):
        raise InputError(
            "The e-mail holds no text by its sender. Quoted messages and attachments are not "
            "read: save them and scan those files."
        )
    return iter(own)


def _body_blocks(body: Message) -> Iterator[Block]:
    text = _text(body)
    if body.get_content_subtype() == "html":
        return page_blocks(LexborHTMLParser(text), _QUOTED_HTML)
    text = _QUOTED_LINES.sub("", text.replace("\r\n", "\n"))
    if str(body.get_param("format")).lower() == "flowed":
        space = "" if str(body.get_param("delsp")).lower() == "yes" else " "
        text = re.sub(r"(?<!^--) \n(?=.)", space, re.sub(r"(?m)^ ", "", text), flags=re.M)
    return iter([Block(text)])


def _text(body: Message) -> str:
    payload = body.get_payload(decode=True)
    assert isinstance(payload, bytes)
    charset = body.get_content_charset("ascii")
    try:
        # Mail programs say Latin-1 and mean Windows-1252.
        return join_surrogates(payload.decode("cp1252" if charset == "iso-8859-1" else charset))
    except (LookupError, ValueError):
        return decode(payload)


def _until_quoted(found: Iterator[Block]) -> Iterator[Block]:
    for block in found:
        if end := _REST_IS_NOT_THEIRS.search(block.text):
            yield replace(block, text=block.text[: end.start()])
            return
        yield block
