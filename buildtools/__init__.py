"""Builds the kernel, for pip and for scripts/build_kernel.py."""
