"""Makes a newer x86 processor stand for a laptop's, which has AVX2, and no AVX-512 or bf16."""

import os
from unittest.mock import patch

AVX2 = {
    "ATEN_CPU_CAPABILITY": "avx2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
}


def held_to_avx2():
    """For the processes that start within the block."""
    return patch.dict(os.environ, AVX2)
