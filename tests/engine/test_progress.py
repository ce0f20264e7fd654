from engine.progress import checkpoint, held_at, portion


def test_a_portion_scales_its_stage():
    seen = []
    for fraction in (0, 0.5, 1):
        portion(seen.append, 0.5, 1)(fraction)
    assert seen == [0.5, 0.75, 1]


def test_a_held_stage_calls_back_every_time_without_moving():
    seen = []
    for fraction in (0, 0.5, 1):
        held_at(seen.append, 0.25)(fraction)
    checkpoint(seen.append, 0.25)()
    assert seen == [0.25] * 4
