"""Data that is no image, such as a sound or a map measured in an animal."""

from .content import Content


class Recording(Content):
    """An array of any numbers. Its model knows what they mean."""
