"""A network as a folder that the transformers library loads with no code of alkit's.

Of that library's classifiers, only DistilBERT's has alkit's head. BERT and RoBERTa have the same
layers under other names, so they are written as a DistilBERT of their own size.
"""

import copy
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from alkit import AlkitError
from alkit_plugins._torch.checkpoints import quiet
from alkit_plugins._torch.encoder import Encoder

FAMILIES = ("bert", "distilbert", "roberta", "xlm-roberta")
_NAMES = {
    "attention.q_lin": "query",
    "attention.k_lin": "key",
    "attention.v_lin": "value",
    "attention.out_lin": "mix",
    "sa_layer_norm": "mix_norm",
    "ffn.lin1": "widen",
    "ffn.lin2": "narrow",
    "output_layer_norm": "norm",
}


def require_stock(encoder: Encoder) -> None:
    config = encoder.model.config
    if config.model_type not in FAMILIES or not encoder.blocks:
        raise AlkitError(
            f'a network of the type "{config.model_type}" cannot be exported. Use a BERT, '
            'DistilBERT or RoBERTa checkpoint, as the model "distilbert" does.'
        )


def write_network(folder: Path, encoder: Encoder, neck: nn.Module, head: nn.Linear) -> None:
    """`neck` is the linear layer before the head's ReLU."""
    from transformers import DistilBertConfig, DistilBertForSequenceClassification

    require_stock(encoder)
    own, tables = encoder.model.config, encoder.model.embeddings
    # Every text is of the first token type, and RoBERTa's kin skip their first positions.
    positions = tables.position_embeddings.weight[-encoder.max_tokens :]
    if hasattr(tables, "token_type_embeddings"):
        positions = positions + tables.token_type_embeddings.weight[0]
    layers = {"pre_classifier": neck, "classifier": head}
    layers["distilbert.embeddings.word_embeddings"] = tables.word_embeddings
    layers["distilbert.embeddings.LayerNorm"] = tables.LayerNorm
    for number, block in enumerate(encoder.blocks):
        for name, part in _NAMES.items():
            layers[f"distilbert.transformer.layer.{number}.{name}"] = getattr(block, part)
    weights: dict[str, Tensor] = {"distilbert.embeddings.position_embeddings.weight": positions}
    for name, layer in layers.items():
        weights |= layer.state_dict(prefix=f"{name}.")
    config = DistilBertConfig(
        vocab_size=tables.word_embeddings.num_embeddings,
        max_position_embeddings=encoder.max_tokens,
        n_layers=len(encoder.blocks),
        n_heads=own.num_attention_heads,
        dim=encoder.width,
        hidden_dim=encoder.blocks[0].widen.out_features,
        activation=getattr(own, "hidden_act", None) or own.activation,
        pad_token_id=own.pad_token_id,
        num_labels=head.out_features,
    )
    with torch.device("meta"):
        stock = DistilBertForSequenceClassification(config)
    stock.load_state_dict({k: v.detach().cpu().float() for k, v in weights.items()}, assign=True)
    with quiet():
        stock.save_pretrained(folder)


def write_tokenizer(folder: Path, tokenizer: Any, limit: int, *, lowercase: bool = False) -> None:
    """All that it does goes into tokenizer.json, which a model's own class would rebuild."""
    from tokenizers import normalizers
    from transformers import PreTrainedTokenizerFast

    backend = copy.deepcopy(tokenizer.backend_tokenizer)
    if lowercase:
        steps = [normalizers.Lowercase(), backend.normalizer]
        backend.normalizer = normalizers.Sequence([step for step in steps if step is not None])
    backend.enable_truncation(limit)
    backend.enable_padding(pad_id=tokenizer.pad_token_id, pad_token=tokenizer.pad_token)
    PreTrainedTokenizerFast(
        tokenizer_object=backend,
        model_max_length=limit,
        model_input_names=["input_ids", "attention_mask"],
        split_special_tokens=True,
        **tokenizer.special_tokens_map,
    ).save_pretrained(folder)
