import copy
import pickle

import pytest

import coppice_html as c
from coppice_html import Edit

BASE = c.parse("<H1>Hazel</H1>\n<P>Cut it in winter.</P>")
TITLED = BASE.rewrite("h1", Edit.set_attribute("id", "top"))
SPRING, AUTUMN = (BASE.rewrite("p", Edit.replace_in_text("winter", it)) for it in ("spring", "autumn"))


def test_a_diff_lists_applies_and_inverts(round_trip):
    diff = round_trip(c.diff(BASE, TITLED))
    assert list(diff) == [c.Change("attribute", (0, 1, 0), (0, 1, 0), "id", None, "top")]
    assert (diff.apply(BASE), diff.invert().apply(TITLED)) == (TITLED, BASE)
    assert repr(diff) == "<Diff of 1 change>"
    with pytest.raises(c.DiffError):
        diff.apply(TITLED)


def test_differences_can_be_ignored(round_trip):
    ignore = round_trip(c.Ignore(whitespace=True, attributes=["i*"]))
    assert eval(repr(ignore), {"Ignore": c.Ignore}) == ignore
    assert not c.diff(BASE, TITLED, ignore=ignore)
    assert not c.diff(BASE, SPRING, ignore=c.Ignore(selectors=["p"]))
    with pytest.raises(TypeError):
        c.Ignore(attributes="id")


def test_a_review_is_by_word():
    (line,) = c.review(BASE, SPRING)
    assert "winter" in line and "spring" in line
    assert c.parse(c.redline(BASE, SPRING)).field("main del") == "winter"


def test_a_clean_merge_keeps_the_spelling():
    merged = c.merge(BASE, TITLED, SPRING)
    assert merged.conflicts == ()
    assert merged.to_version().to_source() == '<H1 id="top">Hazel</H1>\n<P>Cut it in spring.</P>'


def test_a_conflict_is_data_and_can_be_settled(round_trip):
    merged = round_trip(c.merge(BASE, SPRING, AUTUMN))
    (conflict,) = merged.conflicts
    assert (conflict.base, conflict.ours, conflict.theirs) == ("winter.", "spring.", "autumn.")
    with pytest.raises(c.MergeError) as caught:
        merged.to_source()
    assert caught.value.conflicts == (conflict,)
    assert "<<<<<<<" in merged.to_source(markers=True)
    assert merged.resolve("theirs").to_version() == AUTUMN
    both = round_trip(merged.resolve(lambda it: c.Source(f"{it.ours} or {it.theirs}")))
    assert "in spring. or autumn." in both.to_source()
    with pytest.raises(ValueError, match="'mine'|\"mine\""):
        merged.resolve("mine")


def test_a_conflict_has_its_place_and_the_choice_of_both():
    base, ours, theirs = (c.parse(f"<ul>\n<li>😀{item}\n</ul>") for item in ("", "\n<li>elm", "\n<li>oak"))
    merged = c.merge(base, ours, theirs)
    (conflict,) = merged.conflicts
    assert ours.to_source()[slice(*conflict.ours_range)] == conflict.ours == "\n<li>elm"
    assert (conflict.before, conflict.after) == ("<ul>\n<li>😀", "\n</ul>")
    assert merged.resolve("both").to_source() == "<ul>\n<li>😀\n<li>elm\n<li>oak\n</ul>"


def branched():
    history = c.History(BASE)
    spring = history.commit(SPRING, "spring")
    assert history.undo() == BASE and history.undo() is None
    return history, spring, history.commit(TITLED)


def test_a_history_keeps_every_branch(tmp_path):
    history, spring, titled = branched()
    history.save(tmp_path / "a.history")
    copies = [c.History.load(tmp_path / "a.history"), pickle.loads(pickle.dumps(history)), copy.copy(history)]
    for it in [*copies, history]:
        first = it.parent(spring)
        assert (list(it), it.children(first), it.current_id) == (
            [first, spring, titled],
            [spring, titled],
            titled,
        )
        assert (it.label(spring), it[spring].to_source()) == ("spring", SPRING.to_source())
        assert (it.jump(first), it.can_undo, it.can_redo, it.redo()) == (BASE, False, True, TITLED)
    with pytest.raises(KeyError):
        history[99]
    (tmp_path / "a.history").write_bytes((tmp_path / "a.history").read_bytes()[:-1])
    with pytest.raises(c.HistoryError):
        c.History.load(tmp_path / "a.history")


def test_a_save_appends_and_a_cut_loses_only_the_last(tmp_path):
    history, path = c.History(BASE), tmp_path / "a.history"
    history.save(path)
    first = path.read_bytes()
    history.commit(SPRING)
    history.save(path)
    assert path.read_bytes().startswith(first)
    loaded = c.History.load(path)
    assert (loaded.current, loaded.next_write()) == (SPRING, (True, b""))
    is_appended, everything = history.next_write()
    assert (is_appended, c.History.from_bytes(everything).current) == (False, SPRING)
    with pytest.warns(UserWarning, match="cut short"):
        cut = c.History.from_bytes(path.read_bytes()[:-1])
    assert (cut.current, cut.lost_bytes > 0, cut.next_write()[0]) == (BASE, True, False)


def test_two_copies_exchange_steps_and_know_who_wrote_what():
    here = c.History(c.parse("<p>é</p><p>b</p>"))
    there = copy.copy(here)
    ours = here.commit(here.current.rewrite("p:first-child", c.Edit.add_class("x")))
    theirs = there.commit(there.current.rewrite("p + p", c.Edit.set_text("new")))
    steps = there.steps_missing_from(here.summary())
    assert (here.receive(steps), here.receive(steps), here.heads) == ([theirs], [], [ours, theirs])
    assert here.label(here.merge(theirs)) == "Merge"
    assert [pair for pair in here.blame() if pair[1]] == [(' class="x"', ours), ("new", theirs)]


def test_a_history_merges_and_takes_back_a_step():
    history, spring, titled = branched()
    history.merge(spring)
    history.revert(titled)
    assert history.current == SPRING


def test_an_exception_in_a_chooser_changes_nothing():
    history = c.History(BASE)
    spring = history.commit(SPRING)
    history.undo()
    history.commit(AUTUMN)
    with pytest.raises(ZeroDivisionError):
        history.merge(spring, lambda _: 1 / 0)
    assert (len(history), history.current) == (3, AUTUMN)


def test_typing_is_spliced_by_characters_and_taken_back_exactly():
    history = c.History(c.parse("<p>🌳</p>"))
    first, second = (
        history.commit(history.current.splice((at, at), key)) for at, key in [(4, "<"), (5, ";")]
    )
    assert history.edits(second) == [(5, 5, ";")]
    assert history.current.follow_offset(history[0], 4, "after") == 6
    assert history.current.follow_offset(history[0], 4, "before") == 4
    history.revert(first)
    assert history.current.to_source() == "<p>🌳;</p>"
    with pytest.raises(ValueError, match="from 0 to 9"):
        history.current.splice((0, 10), "")


def test_a_fresh_parse_that_leaves_its_place_open_is_not_taken_back():
    history = c.History(c.parse("<p></p>"))
    first = history.commit(c.parse("<p><</p>"))
    history.commit(c.parse("<p><;</p>"))
    with pytest.raises(c.MergeError, match="as a splice"):
        history.revert(first)


def test_runs_data_and_limits_are_kept_in_the_bytes():
    history = c.History(c.parse("<p>"), byte_limit=1 << 20)
    for at, key in enumerate("ab cd", 3):
        step = history.commit_merging(history.current.splice((at, at), key), "Typing")
        if key == " ":
            history.end_run()
    history.set_data(step, b"caret")
    assert 0 < history.saved_cost(step) < history.cost(step)
    history.limit = 2

    loaded = c.History.from_bytes(history.to_bytes())
    assert (len(loaded), loaded.limit, loaded.byte_limit) == (2, 2, 1 << 20)
    assert (loaded.data(step), loaded.second_parent(step)) == (b"caret", None)
    assert loaded.undo().to_source() == "<p>ab "
