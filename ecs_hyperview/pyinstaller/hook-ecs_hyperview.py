"""What a frozen game needs that PyInstaller cannot find by following imports."""

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

datas = collect_data_files("font_roboto")
# pyglet picks its platform's modules by name at run time.
hiddenimports = ["font_roboto", *collect_submodules("pyglet", on_error="ignore")]
