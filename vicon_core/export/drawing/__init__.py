"""Puts a plot on a page. Lengths here are in points, from the top left; `em` is the size of the type.

`page` finds a legible size, `arrangement` shares it among the panels, `panels`, `axes` and `keys` make
the marks, and `painting` hands those to matplotlib.
"""
