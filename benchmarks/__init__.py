"""Speed, measured side by side with baselines and peers. `make bench` runs it all."""
