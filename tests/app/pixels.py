import numpy as np
from PySide6.QtGui import QColor, QImage


def pixels_of(source):
    """0xRRGGBB for each pixel of an image or an image file."""
    image = (source if isinstance(source, QImage) else QImage(str(source))).convertToFormat(QImage.Format.Format_RGB32)
    assert not image.isNull()
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width()) & 0xFFFFFF


def plot_colours(zone_map, paper="#ffffff"):
    colours = {zone.id: zone_map.types_by_name()[zone.type].colour for zone in zone_map.zones} | {0: paper}
    return np.vectorize(lambda zone_id: QColor(colours[zone_id]).rgb() & 0xFFFFFF)(zone_map.grid)
