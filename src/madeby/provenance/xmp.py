"""The simple properties of an XMP packet."""

import re
from xml.etree import ElementTree

IPTC = "{http://iptc.org/std/Iptc4xmpExt/2008-02-29/}"
DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"
PHOTOSHOP = "{http://ns.adobe.com/photoshop/1.0/}"
TC260 = "{http://www.tc260.org.cn/ns/AIGC/1.0/}"
_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"


def read_xmp(packet: bytes) -> dict[str, str]:
    """Properties by `{namespace}name`. Raises ValueError if the packet is malformed."""
    # Only the root element is parsed: real wrappers are often malformed, and no DTD gets in.
    start = re.search(rb"<(x:x[am]pmeta|rdf:RDF)\b", packet)
    if not start:
        return {}
    body, end_tag, _ = packet[start.start() :].partition(b"</" + start[1] + b">")
    try:
        root = ElementTree.fromstring((body + end_tag).decode(errors="replace"))
    except ElementTree.ParseError as error:
        raise ValueError(f"malformed XMP: {error}") from error
    properties: dict[str, str] = {}
    # Deeper descriptions belong to other files, such as those once pasted into this one.
    inside = "" if root.tag == f"{_RDF}RDF" else f"{_RDF}RDF/"
    for description in root.iterfind(f"{inside}{_RDF}Description"):
        properties |= description.attrib
        for child in description:
            properties[child.tag] = child.get(f"{_RDF}resource") or "".join(child.itertext())
    return {name: value.strip() for name, value in properties.items()}
