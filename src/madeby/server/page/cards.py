"""A model card's Markdown, cut into the sections that How it works shows or folds."""

import re
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

_MARKDOWN = MarkdownIt("js-default").disable("image")
_ESSENTIAL = re.compile("accuracy|measured|result|limit", re.IGNORECASE)
_LEVELS_ABOVE = 2


class Section(NamedTuple):
    heading: str
    """Empty for what stands before the first heading."""
    body: Markup

    @property
    def essential(self) -> bool:
        return _ESSENTIAL.search(self.heading) is not None


def card_sections(card: str) -> list[Section]:
    """The card's title is dropped, and its `##` headings start the sections."""
    sections: list[tuple[str, list[Token]]] = [("", [])]
    tokens = iter(_MARKDOWN.parse(card))
    for token in tokens:
        if token.type == "heading_open" and token.tag in ("h1", "h2"):
            heading, _close = next(tokens), next(tokens)
            if token.tag == "h2":
                sections.append(("".join(part.content for part in heading.children or ()), []))
        else:
            sections[-1][1].append(_fitted(token))
    return [
        Section(heading, Markup(_MARKDOWN.renderer.render(body, _MARKDOWN.options, {})))
        for heading, body in sections
        if body
    ]


def _fitted(token: Token) -> Token:
    if token.type.startswith("heading_"):
        token.tag = f"h{min(6, int(token.tag[1]) + _LEVELS_ABOVE)}"
    elif token.type in ("table_open", "fence"):
        # These scroll sideways on a phone, which a keyboard can do only with the focus in them.
        token.attrSet("tabindex", "0")
    elif token.attrs.pop("style", None) == "text-align:right":
        token.attrSet("class", "number")
    return token
