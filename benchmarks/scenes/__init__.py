"""The benchmarks, one subject a module. Every module here is run; `catalogue.py` has its form."""
