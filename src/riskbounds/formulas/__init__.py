"""Numbers that carry their limits, and an exact re-evaluation at them where floats cannot tell."""
