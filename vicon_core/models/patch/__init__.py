"""The sparse-coding family: linear codes for image patches."""
