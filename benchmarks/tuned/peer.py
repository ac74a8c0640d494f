"""SetFit, trained as in its paper (Tunstall et al., 2022)."""

from tempfile import TemporaryDirectory

import torch
from datasets import Dataset
from setfit import SetFitModel, Trainer, TrainingArguments

from alkit_plugins._torch import hardware


def train(encoder, texts, labels, seed):
    """Returns the function that predicts."""
    model = SetFitModel.from_pretrained(encoder)
    if hardware.precision() == "bf16":  # SetFit has no switch for it on a CPU, and alkit uses it.
        body = model.model_body
        body.forward = torch.autocast(hardware.device().type, torch.bfloat16)(body.forward)
    with TemporaryDirectory() as scratch:
        arguments = TrainingArguments(
            scratch, num_iterations=20, seed=seed, save_strategy="no", report_to="none"
        )
        rows = Dataset.from_dict({"text": texts, "label": labels})
        Trainer(model=model, args=arguments, train_dataset=rows).train()
    return lambda texts: [str(label) for label in model.predict(texts)]
