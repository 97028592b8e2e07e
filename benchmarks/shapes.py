"""Experiments that nothing was tuned on: a preset and its changes."""

SHAPES = {
    "line of 400": ("stripes-1d-texture", {"network": 400}),
    "45×70, field 7": ("orientation-map", {"network": "45x70", "field": 7}),
    "30×30, field 31": ("orientation-map", {"field": 31, "neighbourhood": 15}),
    "130×40, three sources": ("stripes-2d-texture", {"network": "130x40", "sources": 3}),
    "orientation map, rotated and equalised": ("orientation-map", {"rotate": True, "equalise": True}),
}
