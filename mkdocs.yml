site_name: alkit
site_description: Active learning for text
theme:
  name: material
  font: false
  features: [content.code.copy]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
markdown_extensions:
  - pymdownx.snippets:
      base_path: !relative $config_dir
      check_paths: true
  - pymdownx.superfences
  - toc:
      permalink: true
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            heading_level: 3
            members_order: source
            merge_init_into_class: true
            show_root_heading: true
            show_source: false
validation:
  anchors: warn
nav:
  - Start:
      - alkit: index.md
      - Label your data: start/labelling.md
      - Use it from Python: start/python.md
  - Guides:
      - How good is it?: accuracy.md
      - Route tickets: guides/tickets.md
      - Export a model: guides/export.md
      - Screen records for a review: guides/screening.md
      - Act on predictions: guides/automating.md
      - Count the classes: guides/counting.md
      - Several labels a text: guides/multi-label.md
      - Long documents and highlights: guides/long-documents.md
      - Run a highlighting study: guides/study.md
      - Machine labels: guides/machine-labels.md
      - Write a plugin: guides/plugins.md
      - Run benchmarks: guides/benchmarks.md
      - Several machines: guides/cluster.md
      - Contributing: guides/contributing.md
  - Reference:
      - Commands: reference/commands.md
      - Models and strategies: reference/methods.md
      - File formats and limits: reference/formats.md
      - API reference: reference/api.md
      - Architecture: architecture.md
  - Evidence:
      - Results: evidence/results.md
      - Labels needed: evidence/labels-needed.md
      - Screening: evidence/screening.md
      - Strategies compared: evidence/strategies.md
      - The multi-label audit: evidence/multi-label-audit.md
      - Speed: evidence/speed.md
      - Large pools: evidence/scale.md
      - The active-learning paper: evidence/active-learning-paper.md
      - The Hierarchical BERT paper: evidence/hbm-paper.md
