"""Do highlights help people label? The user study of the Hierarchical BERT paper, section 6."""
