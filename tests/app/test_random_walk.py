"""Seeded walks over the documents' commands, with no widgets, checked against a plain account of what was done."""

import random
from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent

from app.services.services import Services
from app.tokens.document.deal_commands import DealCommands
from app.tokens.document.deal_document import DealDocument
from app.zones.document.map_document import MapDocument
from app.zones.document.zone_commands import ZoneCommands
from engine import MapSettings, ZoneType
from engine.storage.drafts import DraftFolder
from engine.storage.library import MapLibrary
from tests.support import rounds

SMALL = MapSettings(10, 100, types=(ZoneType("Land", 3, 5, 100, 100), ZoneType("Sea", 0, 9, 100, 100)))


class Window:
    """One window's document."""

    def __init__(self, kind, folders, qapp):
        self._kind, self._folders, self._qapp = kind, folders, qapp
        self._open()

    def _open(self):
        self.services = Services(self._folders)
        self.document, self.failures = self._kind(self.services), []
        self.services.jobs.failed.connect(lambda *failure: self.failures.append(failure))
        self.settle()

    def settle(self):
        while self.services.jobs.running:
            self._qapp.processEvents()
        self.document.autosave_and_wait()
        assert self.failures == []

    def close(self):
        self.document.autosave_and_wait()
        self.services.close()
        self.services.deleteLater()
        self._qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def restart(self):
        self.close()
        self._open()


def holds_land(zone_map, other):
    """Whether the other map has each zone that this one has locked or kept."""
    wanted = zone_map.locked | zone_map.kept
    return wanted <= other.locked | other.kept and all(
        ((zone_map.grid == n) == (other.grid == n)).all() for n in wanted
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_no_hand_made_map_is_lost_and_what_is_saved_is_what_is_shown(seed, folders, qapp):
    dice, library, drafts = random.Random(seed), MapLibrary(folders.data), DraftFolder(folders.drafts)
    windows = [Window(MapDocument, folders, qapp) for _ in range(2)]
    for number, window in enumerate(windows):
        window.document.seed.type_in(f"first {number}")
        window.document.use_preset(SMALL)
        window.settle()
        window.restart()
    # Edited maps that the user moved on from. Each must stay on disk until it is opened again or deleted.
    must_stay, checks = set(), 0

    def saved():
        return {entry.id: library.load(entry.id)[0] for entry in library.entries()}

    for turn in range(30 + rounds(40)):
        window = dice.choice(windows)
        document, hand = window.document, ZoneCommands(window.document)
        document.library.refresh()
        window.settle()
        before, saved_before, form = document.result.zone_map, saved(), document.form
        command = dice.choice(
            ["erase", "paint", "lock", "generate", "form", "undo", "undo", "redo", "save", "save as new"] * 2
            + ["open saved", "open draft", "delete", "restart"] * 2
        )
        plots = [(dice.randrange(10), dice.randrange(10)) for _ in range(3)]
        match command:
            case "erase" | "paint":
                hand.paint(plots, 0 if command == "erase" else SMALL.types[1])
            case "lock":
                hand.set_locked(frozenset([dice.choice(before.zones).id]), dice.random() < 0.7)
            case "generate":
                document.seed.type_in(f"{seed} {turn}")
                document.generate()
            case "form":
                document.edit_form(replace(form, layout=dice.choice(["focus", "scattered"])))
            case "undo" | "redo":
                document.step(-1 if command == "undo" else 1)
            case "save" | "save as new":
                document.save(as_new=command != "save")
            case "open saved" if saved_before:
                document.open_saved(dice.choice(sorted(saved_before)))
            case "open draft" if drafts.entries():
                document.open_draft(dice.choice(sorted(entry.id for entry in drafts.entries())))
            case "delete" if saved_before:
                document.library.delete([document.library.entries[dice.choice(sorted(saved_before))]])
            case "restart":
                window.restart()
                window.document.library.open()  # By itself it waits for the first paint.
        window.settle()
        document, saved_after = window.document, saved()
        shown = document.result.zone_map
        on_disk = {*saved_after.values(), *(drafts.load(entry.id).zone_map for entry in drafts.entries())}

        if command in ("form", "save", "save as new", "delete", "restart"):
            assert shown == before, command
        if command == "restart":
            assert document.form == form
        if command.startswith("save"):
            assert saved_after[document.saved_id] == shown
            assert {
                n: each for n, each in saved_before.items() if n != document.saved_id
            }.items() <= saved_after.items()
        assert document.is_saved <= (saved_after.get(document.saved_id) == shown)
        assert not shown.is_handmade or shown in on_disk, command

        is_moving_on = command in ("generate", "open saved", "open draft")
        if is_moving_on and before.edited:
            must_stay.add(before)
        elif is_moving_on and before.is_handmade:
            assert any(holds_land(before, each) for each in on_disk), command
        given_up = set(saved_before.values()) - set(saved_after.values())
        must_stay -= {shown, *given_up} if is_moving_on else {before, shown, *given_up}
        assert must_stay <= on_disk, command
        checks += len(must_stay)
    for window in windows:
        window.close()
    assert checks


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_the_deal_comes_back_as_it_was_left_and_undo_retraces_it(seed, folders, qapp):
    dice, window = random.Random(seed), Window(DealDocument, folders, qapp)

    def state():
        shown = window.document.result
        return window.document.form, shown and (shown.dealt, shown.ticks)

    for turn in range(20 + rounds(20)):
        document, before = window.document, state()
        command = dice.choice(["generate", "tick", "tick", "limit", "difference", "veto", "pin", "restart"])
        match command:
            case "generate":
                document.seed.type_in(str(turn))
                document.generate()
            case "tick" if document.result:
                document.toggle_tick(dice.choice(sorted(document.result.dealt.mansions)), 0)
            case "limit":
                limits = document.form.limits ^ {dice.choice(["FL", "NY"])}
                document.edit_form(replace(document.form, limits=limits))
            case "veto":
                DealCommands(document).veto(dice.choice(["TX", "OR", "NY"]))
            case "pin":
                DealCommands(document).pin(dice.choice(["OH", "FL"]))
            case "difference":
                document.edit_form(replace(document.form, difference=dice.choice([None, 20, 30])))
            case "restart":
                window.restart()
        window.settle()
        after = state()
        assert after == before or command != "restart"
        if after != before:
            for by, expected in ((-1, before), (1, after)):
                document.step(by)
                window.settle()
                assert state() == expected
    window.close()
