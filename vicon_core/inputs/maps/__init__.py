"""Reads maps that were measured in animals, in the forms in which people keep them."""

from .choices import FORMS, KINDS, AmbiguousMapError, Form, Kind
from .reader import MapFile, read_map

__all__ = ["FORMS", "KINDS", "AmbiguousMapError", "Form", "Kind", "MapFile", "read_map"]
