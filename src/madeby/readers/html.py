"""Web pages: what a visitor reads, without the site around it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from madeby.readers.blocks import Block, Role, points
from madeby.readers.encoding import decode

_LEFT_OUT = """
    script, style, noscript, template, title, svg, iframe, object, canvas, video, audio,
    button, select, textarea, dialog:not([open]), del, rt, rp, annotation, nav, aside,
    header:not(article *, main *), footer, [role=navigation], [role=banner], [role=contentinfo],
    [role=complementary], [role=doc-noteref], [role=doc-endnotes], div[title=header],
    div[title=footer], .sdfootnoteanc, div[id^=sdfootnote], [style*="mso-element:footnote"],
    [style*="mso-element:comment"], .MsoFootnoteReference, .MsoCommentReference
"""
_BLOCKS = frozenset(
    "address article blockquote body caption center dd details div dl dt fieldset figcaption "
    "figure form h1 h2 h3 h4 h5 h6 header hr li main ol p pre section summary table td th tr "
    "ul".split()
)
_ROLES: dict[str, Role] = {"blockquote": "quote", "li": "item"}
_WHITE_SPACE = re.compile(r"[ \t\r\n\f]+")
_PADDED_BREAK = re.compile(r" ?\n ?")
_CSS_NOISE = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.S)
_VISIBILITY = re.compile(r"(?<![\w-])(?:display|visibility)\s*:\s*([\w-]+)", re.I)
_MARGIN = re.compile(r"margin-left\s*:([^;]*)", re.I)
_KEEPS_LINES = re.compile(r"white-space\s*:\s*pre", re.I)
_MAX_CSS_RULES = 2000


def blocks(content: bytes) -> Iterator[Block]:
    return page_blocks(LexborHTMLParser(decode(content)))


def page_blocks(page: LexborHTMLParser, left_out: str = "") -> Iterator[Block]:
    hidden = _hidden(page) | {node.mem_id for node in page.css(left_out + _LEFT_OUT)}
    main = [node for node in page.css("main, [role=main]") if node.mem_id not in hidden]
    root = main[0] if len(main) == 1 and main[0].text().strip() else page.body
    parts: list[str] = []
    # A None node closes the block whose look comes with it.
    pending: list[tuple[LexborNode | None, Block, bool]] = [(None, Block(""), False)]
    pending.append((root, Block(""), False))
    while pending:
        node, look, keeps_lines = pending.pop()
        if node is not None and node.mem_id in hidden:
            continue
        tag = node.tag if node is not None else None
        if parts and (node is None or tag in _BLOCKS):
            text = "".join(parts)
            if not look.monospace:
                text = _PADDED_BREAK.sub("\n", re.sub("  +", " ", text))
            yield replace(look, text=text)
            parts = []
        if node is None:
            continue
        if node.is_text_node:
            text = node.text_content or ""
            parts.append(text if keeps_lines else _WHITE_SPACE.sub(" ", text))
        elif tag == "br":
            parts.append("\n")
        elif node.is_element_node:
            style = node.attributes.get("style") or ""
            keeps_lines = keeps_lines or tag == "pre" or bool(_KEEPS_LINES.search(style))
            if tag in _BLOCKS:
                look = _look(node, look, style)
                pending.append((None, look, keeps_lines))
            children = list(node.iter(include_text=True))
            pending += [(child, look, keeps_lines) for child in reversed(children)]


def _look(node: LexborNode, outer: Block, style: str) -> Block:
    role = _ROLES.get(node.tag or "", "prose") if outer.role in ("prose", "item") else "prose"
    if node.tag == "pre" and any(child.tag == "code" for child in node.iter()):
        role = "code"
    margin = _MARGIN.search(style)
    return Block(
        "",
        outer.role if role == "prose" else role,
        outer.monospace or node.tag == "pre",
        outer.indent + (points(margin[1]) if margin else 0),
    )


def _hidden(page: LexborHTMLParser) -> set[int]:
    """Later rules win, which is near enough to the cascade for showing and hiding."""
    rules = [("[hidden]", "display:none")]
    for sheet in page.css("style:not([media=print])"):
        rules += [rule for rule in _top_level_rules(sheet.text()) if _VISIBILITY.search(rule[1])]
    declared: list[tuple[LexborNode, str]] = []
    for selector, declarations in rules[:_MAX_CSS_RULES]:
        if "::" not in selector:
            with suppress(SelectolaxError):
                declared += [(node, declarations) for node in page.css(selector)]
    declared += [(node, node.attributes["style"] or "") for node in page.css("[style]")]
    is_hidden = {
        node.mem_id: not {"none", "hidden"}.isdisjoint(values)
        for node, declarations in declared
        # Pages hide their whole body until a script has run.
        if node.tag != "body" and (values := _VISIBILITY.findall(declarations.lower()))
    }
    return {node for node, hidden in is_hidden.items() if hidden}


def _top_level_rules(sheet: str) -> Iterator[tuple[str, str]]:
    """Rules under @media hold for some screens only, and are left out."""
    depth, selector = 0, ""
    pieces = re.split(r"([{}])", _CSS_NOISE.sub("", sheet))
    for before, brace in zip(pieces[::2], pieces[1::2], strict=False):
        if brace == "{" and depth == 0:
            selector = before.rpartition(";")[2].strip()
        elif brace == "}" and depth == 1 and not selector.startswith("@"):
            yield selector, before
        depth = max(0, depth + (1 if brace == "{" else -1))
