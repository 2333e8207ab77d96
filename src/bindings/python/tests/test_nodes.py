import pytest

import coppice_html as c

SHOP = c.parse("""<ul id=shop>
<li class="item new" data-n=1><a href=/saw>Saw</a> <b>£9</b></li>
<!-- sold out -->
<li class=item hidden><a href=/axe>Axe &amp; <i>haft</i></a></li>
</ul>""")


def test_attributes():
    saw, axe = SHOP.select("li")
    assert (saw.name, saw.category, saw.classes, saw["DATA-N"]) == ("li", "element", ["item", "new"], "1")
    assert axe.attrs == {"class": "item", "hidden": ""}
    assert ("hidden" in axe, "hidden" in saw) == (True, False)
    assert (axe.get("hidden"), axe.get("id"), axe.get("id", 0)) == ("", None, 0)
    with pytest.raises(KeyError, match="id"):
        axe["id"]


def test_a_match_knows_its_place():
    haft = SHOP.select_one("i")
    assert [it.name for it in haft.ancestors] == ["a", "li", "ul", "body", "html", None]
    axe = haft.closest(".item")
    assert (axe, axe.line, axe.page) == (haft.parent.parent, 4, SHOP)
    assert axe.previous_element_sibling.next_element_sibling == axe == SHOP.at(axe.path)
    assert axe.previous_sibling.previous_sibling.data == " sold out "
    assert (axe.next_element_sibling, SHOP.root.parent, haft.closest("table")) == (None, None, None)
    assert axe.matches("#shop > li:last-of-type")
    with pytest.raises(IndexError):
        SHOP.at([9])


def test_a_match_selects_below_itself():
    saw, axe = SHOP.select(c.Selector("li"))
    assert (saw.select("li"), saw.select_one("i"), len(axe.select(":scope > a i"))) == ([], None, 1)
    assert [it.name or it.data for it in axe.walk()] == ["li", "a", "Axe & ", "i", "haft"]
    assert axe.children[0].to_inner_html() == "Axe &amp; <i>haft</i>"
    assert (
        saw.to_markdown(base="https://example.org").strip().endswith("[Saw](https://example.org/saw) **£9**")
    )


def test_fields_records_and_tables():
    fields = {"name": "a", "price": "b", "link": "a@href"}
    assert SHOP.records("li", fields, base="https://example.org/") == [
        {"name": "Saw", "price": "£9", "link": "https://example.org/saw"},
        {"name": "Axe & haft", "price": None, "link": "https://example.org/axe"},
    ]
    assert SHOP.select_one("li").field("@data-n") == "1"
    table = c.parse("<table><tr><th colspan=2>a<tr><td>b<td>c").select_one("table")
    assert table.table() == [["a", "a"], ["b", "c"]]
    with pytest.raises(c.TableError):
        SHOP.select_one("ul").table()


def test_nodes_and_selectors_are_values(round_trip):
    first, second = c.parse("<br><br>").select("br")
    assert len({first, second, first.parent.children[0]}) == 2
    assert second.previous_sibling == first
    assert round_trip(second).previous_sibling is None
    assert (repr(first), str(first)) == ("<Node '<br>'>", "<br>")
    assert repr(round_trip(c.Selector("a > b"))) == "Selector('a > b')"


def test_a_wrong_selector_is_refused():
    with pytest.raises(c.SelectorError, match="offset"):
        SHOP.select("li >")
    with pytest.raises(TypeError):
        SHOP.select(None)
