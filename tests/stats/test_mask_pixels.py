import json

import numpy as np
import pytest
from pycocotools import mask as coco

from review_app.stats.masks import mask_pixels


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(20))
def test_the_pixels_are_those_that_were_encoded(seed):
    picture = np.random.default_rng(seed).random((7, 9)) < seed / 19
    runs = coco.encode(np.asfortranarray(picture, dtype=np.uint8))
    left, top, pixels = mask_pixels(json.dumps({"size": runs["size"], "counts": runs["counts"].decode()}))
    again = np.zeros_like(picture)
    again[top : top + pixels.shape[0], left : left + pixels.shape[1]] = pixels
    assert np.array_equal(again, picture)
