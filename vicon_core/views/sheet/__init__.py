"""The views of any sheet, each written against the capabilities that it needs."""
