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
  - Start: index.md
  - Label your data: labelling.md
  - How good is it?: accuracy.md
  - Use it from Python: python.md
  - Models and strategies: methods.md
  - Long documents and highlights: long-documents.md
  - Run a highlighting study: study.md
  - Write a plugin: plugins.md
  - Run benchmarks: benchmarks.md
  - Labels needed: labels-needed.md
  - Speed: speed.md
  - Results: results.md
  - The active-learning paper: active-learning-paper.md
  - The Hierarchical BERT paper: hbm-paper.md
  - Large pools: scale.md
  - Several machines: cluster.md
  - File formats and limits: formats.md
  - Architecture: architecture.md
  - API reference: api.md
  - Contributing: contributing.md
