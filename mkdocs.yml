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
  - alkit: index.md
  - Start:
      - Tutorial: start/tutorial.md
      - Label your data: start/labelling.md
      - How good is it?: accuracy.md
      - Use it from Python: start/python.md
      - Projects in Python and notebooks: start/notebook.md
      - When something goes wrong: trouble.md
  - Label:
      - Label with others: guides/teams.md
      - Add and update texts: guides/updating.md
      - Several labels a text: guides/multi-label.md
      - Screen records for a review: guides/screening.md
      - Machine labels: guides/machine-labels.md
      - Long documents and highlights: guides/long-documents.md
  - Use the model:
      - Act on predictions: guides/automating.md
      - Count the classes: guides/counting.md
      - Route tickets: guides/tickets.md
      - Export a model: guides/export.md
      - Several machines: guides/cluster.md
  - Research and extend:
      - Run benchmarks: guides/benchmarks.md
      - Write a plugin: guides/plugins.md
      - Run a highlighting study: guides/study.md
      - Contributing: guides/contributing.md
      - Architecture: architecture.md
  - Reference:
      - Glossary: reference/glossary.md
      - Commands: reference/commands.md
      - Projects: reference/projects.md
      - File formats: reference/formats.md
      - Models and strategies: reference/methods.md
      - Specs and run settings: reference/settings.md
      - API reference: reference/api.md
  - Evidence:
      - Results: evidence/results.md
      - Labels needed: evidence/labels-needed.md
      - Strategies compared: evidence/strategies.md
      - Screening: evidence/screening.md
      - Several labels a text: evidence/multi-label.md
      - The multi-label audit: evidence/multi-label-audit.md
      - Speed: evidence/speed.md
      - Large pools: evidence/scale.md
      - The active-learning paper: evidence/active-learning-paper.md
      - The Hierarchical BERT paper: evidence/hbm-paper.md
