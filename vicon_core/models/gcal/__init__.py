"""GCAL (Stevens, Law, Antolík and Bednar, 2013): a recurrent sheet with Hebbian learning."""
