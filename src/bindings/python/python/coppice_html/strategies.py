"""A Hypothesis strategy for pages.

Each choice is one that Hypothesis makes, so it shrinks by whole elements and attributes, towards a short
text. The library's generator takes only a seed, which says nothing about what is smaller.
"""

from collections.abc import Mapping, Sequence
from html import escape
from typing import NamedTuple

from hypothesis import strategies as st

_WORDS = ("a", " ", "tea", "42", "\n", "\t", "&", "<", '"', "'", "\xa0", "é", "冬", "😀", "--", "*", "_")
_URLS = ("/a", "#b", "", "a b.png", "https://example.com/?a=1&b=2", "mailto:a@example.com", "javascript:f()")
_ATTRIBUTES: Mapping[str, Sequence[str]] = {
    "class": ("a", "a b", ""),
    "id": ("a", "b"),
    "title": _WORDS,
    "style": ("color: red", "display:none"),
    "hidden": ("",),
    "data-a": ("1", '{"a": 1}'),
    "onclick": ("f()",),
}
_OWN_ATTRIBUTES: Mapping[str, Mapping[str, Sequence[str]]] = {
    "a": {"href": _URLS, "rel": ("nofollow",), "target": ("_blank",)},
    "img": {"src": _URLS, "alt": _WORDS},
    "input": {"type": ("text", "checkbox"), "value": _WORDS, "checked": ("",)},
}
_VOID = ("br", "img", "input", "hr")
_INLINE = ("b", "a", "i", "span", "em", "strong", "code", "br", "img", "input")
_LINES = ("p", "h1", "h2", "pre")
_BLOCKS = (*_LINES, "div", "section", "blockquote", "nav", "ul", "ol", "table", "hr")
_CODE = ("script", "style")


class _Element(NamedTuple):
    name: str
    attributes: list[tuple[str, str]]
    children: "list[_Element | str]"


def pages(
    *, elements: Sequence[str] = (), attributes: Mapping[str, Sequence[str]] | None = None, depth: int = 4
) -> st.SearchStrategy[str]:
    """The source of the content of a `body`, which a browser reads without repair.

    `elements` are more names of inline elements, such as custom ones. `attributes` are more names with
    their values, for any element. `depth` bounds the nesting, apart from list items and table cells.
    """
    if isinstance(elements, str) or any(isinstance(it, str) for it in (attributes or {}).values()):
        raise TypeError("elements, and the values of an attribute, take a list of str, not a str")
    names = st.sampled_from([*elements, *_INLINE, *_BLOCKS, *_CODE])
    texts = st.sampled_from([*(escape(word, quote=False) for word in _WORDS), "<!--a-->"])

    # Any node may stand anywhere, so that a child can take its parent's place; `_written` makes it fit.
    @st.composite
    def nodes(draw: st.DrawFn, levels: int) -> _Element | str:
        if not draw(st.booleans()) or not levels:
            return draw(texts)
        name = draw(names)
        known = {**_OWN_ATTRIBUTES.get(name, {}), **_ATTRIBUTES, **(attributes or {})}
        keys = draw(st.lists(st.sampled_from(list(known)), max_size=2, unique=True))
        pairs = [(key, draw(st.sampled_from(known[key]))) for key in keys]
        return _Element(name, pairs, draw(st.lists(nodes(levels - 1), max_size=3)))

    return st.lists(nodes(depth), max_size=6).map(lambda top: "".join(_written(it, ()) for it in top))


def _written(node: _Element | str, barred: tuple[str, ...]) -> str:
    """The markup of `node`. An element whose name is `barred` where it stands gives only its content."""
    if isinstance(node, str):
        return node
    name = node.name
    if name in barred:
        return "".join(_written(child, barred) for child in node.children)
    start = "<" + name + "".join(f' {key}="{escape(value)}"' for key, value in node.attributes) + ">"
    if name in _VOID:
        return start
    if name in _LINES or name not in _BLOCKS:
        barred += (*_BLOCKS, name) if name == "a" else _BLOCKS
    parts = [_written(child, barred) for child in node.children]
    if name in _CODE:
        parts = [it for it in node.children if isinstance(it, str) and "<" not in it]
    elif name in ("ul", "ol"):
        parts = [f"<li>{part}</li>" for part in parts]
    elif name == "table":
        parts = ["<tbody><tr>", *(f"<td>{part}</td>" for part in parts), "</tr></tbody>"]
    return f"{start}{''.join(parts)}</{name}>"
