from app.services.history import History


def history_of(*steps, size=0):
    """A step is a letter for its group, and then its edits."""
    history = History(steps[0], lambda step: ord(step[0]), lambda steps: size * len(steps))
    for step in steps[1:]:
        history.add(step)
    return history


def test_an_undone_edit_that_is_replaced_is_gone():
    history = history_of("a", "a1", "a12")
    history.move(-2)
    history.add("a3")
    assert history.steps == ["a", "a3"]


def test_undone_groups_move_whole_to_before_the_current_group():
    history = history_of("a", "b", "b1", "b12", "c", "c1", "d")
    history.move(-4)
    history.add("e")
    assert history.steps == ["a", "c", "c1", "d", "b", "b1", "e"]


def test_a_merged_step_replaces_the_last_but_neither_the_first_nor_one_that_undo_reached():
    history = History("")
    for text in ("W", "Wo", "Wolf"):
        history.add(text, merge=True)
    assert history.steps == ["", "Wolf"]
    history.add("Wolf!")
    history.move(-1)
    history.add("Wolves", merge=True)
    assert history.steps == ["", "Wolf", "Wolves"]


def test_the_oldest_steps_go_when_memory_is_short():
    history = history_of("a", "b", "c", size=150_000_000)
    assert (history.steps, history.current) == (["b", "c"], "c")
