"""The screens. This is the only package that imports Qt."""
