"""Private: the kinds of feature that a window or an event is summarised by."""
