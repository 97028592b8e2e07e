"""Models of how the visual cortex organises itself, with their analyses and figures. No Qt."""

import lazy_loader

__version__ = "0.2.0"

# The public names are in __init__.pyi. Each is imported on first use, so `vicon --help` pays for none.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
