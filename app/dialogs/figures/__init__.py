"""The dialogs that export and compose figures."""
