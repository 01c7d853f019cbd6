"""A browser, through Pyodide and the scripts in page/."""
