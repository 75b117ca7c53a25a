"""Pictures and sound inside a report."""

import base64

from pydantic import JsonValue

Views = dict[str, JsonValue]


def data_uri(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"
