"""Makes cases of the reference models that convert to ONNX, at two input sizes where they allow it.

seed_onnx_models.py OUT
"""

import sys
from pathlib import Path

import numpy as np
from seed_run_models import MODELS, REFERENCE, run_paddle

SECOND_INPUTS = {
    "ppocr_v2_cls": "x=3,3,32,100",
    "ppocr_v3_rec": "x=2,3,48,168",
    "ppocr_v4_det": "x=2,3,96,160",
    "ppocr_v4_rec": "x=2,3,48,168",
    "ppocr_v5_det": "x=2,3,96,160",
    "ppocr_v5_rec": "x=2,3,48,168",
    "slanet": "x=2,3,200,264",
}

if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    # LAC ends in `viterbi_decode`, which has no rule.
    for name in sorted(MODELS.keys() - {"lac"}):
        run_paddle(name, Path(sys.argv[1], name))
    # The trained detector finds nothing in noise, so it gets two parts of its text image.
    image, parts = (
        np.load(REFERENCE / "models/ppocr_v3_det/x.npy"),
        Path(sys.argv[1], "parts.npy"),
    )
    np.save(parts, np.concatenate([image[..., :96, :160], image[..., -96:, -160:]]))
    SECOND_INPUTS["ppocr_v3_det"] = f"x={parts}"
    MODELS.update(SECOND_INPUTS)
    for name in SECOND_INPUTS:
        run_paddle(name, Path(sys.argv[1], f"{name}_second"))
