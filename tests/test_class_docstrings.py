"""A reader who starts from a public class is led to the files that do its work."""

import re

import pytest

from discrim_ref.models import MODELS, model_class
from tests.support import ROOT


@pytest.mark.parametrize("name", MODELS)
def test_each_class_names_its_reference_and_its_engine(name):
    text = model_class(name).__doc__
    files = re.findall(r"(?:maths|fast)/[\w/]+\.py", text)
    assert files[0].startswith("maths/") and "fast/" in text
    assert all((ROOT / "discrim_ref" / file).exists() for file in files)
