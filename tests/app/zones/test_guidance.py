"""What the Zone map tab tells someone who has not read the manual."""

from app.zones.library.captions import draft_caption


def test_a_draft_is_listed_by_its_title(user):
    user.erase(1)
    user.zones.document.flush()
    (entry,) = user.zones.document.keeper.entries
    assert draft_caption(entry)[0] == user.map.title
