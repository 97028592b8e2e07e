"""Files to pictures, and pictures to the brightness arrays that models learn from."""
