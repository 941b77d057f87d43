"""Tools for those who write and translate the book."""
