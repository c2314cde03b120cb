site_name: Stratalife
site_description: The whole history of a Game of Life as one figure in Blender
site_dir: dist/manual
theme:
  name: readthedocs
  highlightjs: false
exclude_docs: |
  *.py
  __pycache__/
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
nav:
  - index.md
  - tutorial.md
  - tutorial-overgrow.md
  - gallery.md
  - How to:
      - playing.md
      - starts.md
      - overgrow.md
      - your-object.md
      - surfaces.md
      - patterns.md
      - lineage.md
      - looks.md
      - presets.md
      - rendering.md
      - motion.md
      - films.md
      - delivery.md
      - export.md
      - printing.md
      - long-runs.md
      - lesson.md
  - Reference:
      - rules.md
      - settings.md
      - command-line.md
      - python.md
      - your-work.md
      - limits.md
      - speed.md
      - upgrading.md
      - glossary.md
  - Development:
      - architecture.md
      - contributing.md
