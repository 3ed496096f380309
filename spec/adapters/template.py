"""The smallest adapter. Copy it, and call your own code from OPERATIONS (SPEC 9.1 and 9.3).

Run it with:  discrim-ref check -- python3 template.py
"""

import json
import sys


class Refusal(Exception):
    """Input that your code rejects on purpose. The argument is a code of SPEC 1.3."""


def bayes_rule(priors, likelihoods):
    joint = [prior * likelihood for prior, likelihood in zip(priors, likelihoods)]
    if sum(joint) == 0:
        raise Refusal("unseen-value")
    return {"posteriors": [term / sum(joint) for term in joint]}


# Add, say, "lda": a function of X, y, params and queries that returns {"proba": ..., ...}.
OPERATIONS = {"bayes-rule": bayes_rule}


def answer(request):
    if request["op"] not in OPERATIONS:
        return {"unsupported": "not written yet"}
    try:
        outputs = OPERATIONS[request["op"]](**request["input"])
    except Refusal as refusal:
        return {"error": str(refusal)}
    except NotImplementedError as error:  # Raise this for a parameter that you do not have.
        return {"unsupported": str(error)}
    except Exception as error:
        return {"crash": repr(error)}
    return {"output": {name: outputs.get(name, "unsupported") for name in request["want"]}}


if __name__ == "__main__":
    for line in sys.stdin:
        request = json.loads(line)
        print(json.dumps({"id": request["id"], **answer(request)}), flush=True)
