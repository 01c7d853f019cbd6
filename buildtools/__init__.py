"""Builds the kernel, for pip, scripts/build_kernel.py and the web export."""
