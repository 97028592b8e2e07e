"""Lays a picture that has transparency on a ground."""

import numpy as np

_MOST_INKS = 8
_INKED_SHARE = 0.9


def without_alpha(pixels: np.ndarray, premultiplied: bool = False, drawings: bool = True) -> np.ndarray:
    """Grey or RGB, in which what was hidden has no effect.

    A photograph is laid on its own mean colour. A drawing, whose shapes are in its transparency, is laid
    on white, or on black if its ink is light.
    """
    if pixels.ndim != 3 or pixels.shape[2] not in (1, 2, 4):
        return pixels
    if pixels.shape[2] == 1:
        return pixels[..., 0]
    colour, alpha = pixels[..., :-1], pixels[..., -1:]
    if not alpha.max() > 0:
        return np.zeros(pixels.shape[:2], pixels.dtype)
    if alpha.min() < alpha.max():
        opacity = alpha.astype(np.float32) / np.float32(alpha.max())
        shown = np.where(opacity > 0, colour, 0) * (np.float32(1) if premultiplied else opacity)
        ground = (shown.sum((0, 1), float) / opacity.sum(dtype=float)).astype(np.float32)
        if drawings and _is_drawing(colour[opacity[..., 0] > (0.99 if premultiplied else 0.5)]):
            white = float(max(alpha.max(), shown.max()))
            ground[:] = white if ground.mean() < 0.6 * white else 0
        blended = shown + (1 - opacity) * ground
        if pixels.dtype.kind in "ui":
            blended = blended.round().clip(max=np.iinfo(pixels.dtype).max)
        colour = blended.astype(pixels.dtype)
    return without_alpha(colour)


def _is_drawing(visible: np.ndarray) -> bool:
    counts = np.unique(visible[:: 1 + len(visible) // 4096], axis=0, return_counts=True)[1]
    return bool(np.sort(counts)[-_MOST_INKS:].sum() >= _INKED_SHARE * counts.sum())
