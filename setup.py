"""Finds the packages, and adds the kernel to the build. All else is in pyproject.toml."""

from setuptools import setup

from buildtools.commands import BuildKernel, PlatformDistribution, packages

setup(
    packages=packages(),
    distclass=PlatformDistribution,
    cmdclass={"build_ext": BuildKernel},
    ext_modules=[],
)
