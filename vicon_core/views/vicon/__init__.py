"""The views that only VICON and its variants have."""
