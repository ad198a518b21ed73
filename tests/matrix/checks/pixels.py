from tests.matrix.checks import Chance, filled


def results(ops):
    """Frames of 7 x 11 pixels, so that each factor leaves a rim."""
    chance = Chance()
    for n_channels in (1, 3):
        frame = chance.edgy("B", 77 * n_channels, 0, 255)
        for factor in (2, 3, 5):
            out = filled("B", 46)
            ops.shrink(frame, out, (7 // factor, 11 // factor, n_channels, factor, 11 * n_channels))
            yield out
            ops.to_grey(out, out, 15)
            yield out
        yield ops.total(frame, 70), ops.squares(frame, 70, 0), ops.squares(frame, 70, 200)
        for centre, gain in ((128, 4096), (0, 131072), (255, 131072), (90, 1027)):
            levels = filled("b", 70)
            ops.to_levels(frame, levels, centre, gain)
            yield levels
