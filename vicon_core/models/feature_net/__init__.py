"""Kohonen's feature map and the elastic net: sheets that fold to fill a space of features."""
