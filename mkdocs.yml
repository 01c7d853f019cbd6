# `python3 scripts/manual.py` gathers the pages from docs/, and has Zensical build this site.
site_name: ecs_hyperview
docs_dir: build/manual-pages
site_dir: build/manual
use_directory_urls: false

validation:
  invalid_links: true
  invalid_link_anchors: true

theme:
  font: false
  features: [content.code.copy, navigation.footer, navigation.tabs, navigation.sections, search.highlight]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default}
    - {media: "(prefers-color-scheme: dark)", scheme: slate}

extra_css: [site.css]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            allow_inspection: false
            docstring_style: null
            filters: ["!^_"]
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_if_no_docstring: false
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false

nav:
  - Start:
      - index.md
      - tutorial.md
      - tutorial-tools.md
      - pygame-and-arcade.md
      - gallery.md
      - emberdeep.md
  - Guides:
      - guides/top-down.md
      - guides/platformer.md
      - guides/bullet-hell.md
      - guides/digging.md
      - guides/lights.md
      - guides/menu.md
      - guides/saving.md
      - guides/plugin.md
      - guides/shipping.md
  - Reference:
      - Basics: [systems.md, gobs.md, input.md, running.md, plugins.md]
      - Movement: [physics.md, damage.md, characters.md, walkers.md, rigid-bodies.md, paths.md]
      - Time: [timers.md, sequences.md]
      - Levels: [levels.md, maps.md, ldtk.md, prefabs.md, terrain.md, pathfinding.md]
      - Pictures and sound:
          - images.md
          - sheets.md
          - drawing.md
          - text-and-hud.md
          - fonts.md
          - particles.md
          - shapes.md
          - light-and-shaders.md
          - sound.md
      - Around the play: [menus.md, translation.md, options.md, progress.md, saving.md]
      - online.md
      - Determinism: [replays.md, rollback.md, checking.md, same-everywhere.md]
      - Tools: [reloading.md, inspector.md, testing.md]
      - Shipping: [web.md, shipping.md]
      - Inside: [performance.md, benchmark-results.md, kernel.md, solver.md, hyperview.md]
  - API:
      - api/scene.md
      - reference.md
      - api/functions.md
      - api/classes.md
      - api/ui.md
      - api/plugins.md
      - api/testing.md
