"""How it works: a model's `Explanation`, drawn as one slide for each step."""
