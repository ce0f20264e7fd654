import numpy as np
from PySide6.QtGui import QColor, QImage


def pixels_of(source):
    """0xRRGGBB for each pixel of an image or an image file."""
    image = (source if isinstance(source, QImage) else QImage(str(source))).convertToFormat(QImage.Format.Format_RGB32)
    assert not image.isNull()
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width()) & 0xFFFFFF


def plot_colours(zone_map, paper="#ffffff"):
    colours = {zone.id: zone_map.types_by_name()[zone.type].colour for zone in zone_map.zones} | {0: paper}
    return np.vectorize(lambda zone_id: rgb(colours[zone_id]))(zone_map.grid)


def rgb(colour):
    return QColor(colour).rgb() & 0xFFFFFF


def at_points(picture, points, cell):
    """The pixels at points on a map's paper."""
    xs, ys = (np.array(points) * cell).astype(int).T
    return picture[ys, xs]


def at_centres(picture, shape, cell):
    centres = [shape.centre(plot[::-1]) for plot in np.ndindex(shape.height, shape.width)]
    return at_points(picture, centres, cell).reshape(shape.height, shape.width)


def channels_of(source):
    """Red, green, blue and alpha for each pixel."""
    image = (source if isinstance(source, QImage) else QImage(str(source))).convertToFormat(
        QImage.Format.Format_RGBA8888
    )
    assert not image.isNull()
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4).astype(int)


def share_unlike(first, second, by=48):
    """Of the pixels that two pictures both have, the share that clearly differ."""
    # Premultiplied, as a clear pixel may have any colour.
    first, second = (
        np.dstack([each[..., :3] * each[..., 3:] / 255, each[..., 3]]) for each in map(channels_of, (first, second))
    )
    height, width = np.minimum(first.shape, second.shape)[:2]
    return (abs(first[:height, :width] - second[:height, :width]).max(axis=2) > by).mean()
