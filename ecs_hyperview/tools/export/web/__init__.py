"""Exports a game as a page, on Pyodide: Python compiled to WebAssembly."""
