"""Adds the kernel to the build. All else is in pyproject.toml."""

from setuptools import setup

from buildtools.commands import BuildKernel, PlatformDistribution

setup(distclass=PlatformDistribution, cmdclass={"build_ext": BuildKernel}, ext_modules=[])
