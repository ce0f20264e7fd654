"""How many tokens each group has, and the rule that they were dealt by."""

from PySide6.QtWidgets import QWidget

from app.widgets.controls import STRETCH, label, row
from app.widgets.dialogs import Dialog
from app.widgets.tables import Column, SortableTable
from engine.text.phrases import cut_short
from engine.tokens.deal import Deal
from engine.tokens.formats.reports import spread_line
from engine.tokens.games.token_types import Words, capitalised
from engine.tokens.profiles.profile import COMBINED

_LONGEST_TITLE = 18


def totals_title(words: Words) -> str:
    return f"{capitalised(words.group.one)} totals"


def show_group_totals(parent: QWidget, dealt: Deal) -> None:
    words = dealt.settings.game.words
    titles = [cut_short(capitalised(token.noun.many), _LONGEST_TITLE) for token in dealt.settings.types]
    columns = [Column(capitalised(words.group.one)), *(Column(each, is_number=True, sample=each) for each in titles)]
    dialog = Dialog(parent, totals_title(words))
    table = SortableTable(totals_title(words), f"The tokens in each {words.group.one}’s {words.region.many}", columns)
    table.show_rows([(group, group, *totals) for group, totals in dealt.group_totals().items()])
    close = row(STRETCH, dialog.stay_button("Close", dialog.accept, is_default=True))
    width = max(400, 200 + sum(table.fontMetrics().horizontalAdvance(title) + 12 for title in titles))
    dialog.open_with(table, label(_rule(dealt), "soft", wrap=True), close, grow=table, width=width, height=380)


def _rule(dealt: Deal) -> str:
    settings, words = dealt.settings, dealt.settings.game.words
    together = "Both tokens together" if len(settings.types) == 2 else "All tokens together"
    is_combined = settings.profile.balance == COMBINED
    whose = together if is_combined else "Each token’s totals"
    rule = f"{whose} may differ by up to {settings.group_difference}."
    if settings.group_difference >= (sum if is_combined else max)(settings.counts):
        rule = f"The {words.group.many} are not balanced in this deal: their totals may differ by any number."
    if dealt.spread:
        rule = f"This deal is stacked, so its {words.group.many} are not balanced. {spread_line(dealt)}."
    if words == Words():
        return f"{rule} A state with two storms counts in both."
    if any(region.groups[1:] for region in settings.game.regions):
        return f"{rule} {capitalised(words.region.many)} with several {words.group.many} count in each of them."
    return rule
