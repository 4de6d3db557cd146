import subprocess
import sys

import numpy as np
import pytest

from mlcore.sentiment.findings import Thresholds, add_findings, decide
from mlcore.sentiment.outputs import COMPLAINT, LABELS, PLACE_OF, PROBLEM, URGENT, Label
from mlcore.sentiment.results import Analysis
from mlcore.sentiment.taxonomy import PROBLEMS


def analysis_of(logits):
    analysis, spans = Analysis("en", 0), [(row, row + 1) for row in range(len(logits))]
    add_findings(analysis, spans, logits, decide(logits, Thresholds()))
    return analysis


def clause_with(*labels):
    logits = np.full((1, len(LABELS)), -9.0)
    logits[0, [PLACE_OF[label] for label in labels]] = 3
    return logits


@pytest.mark.parametrize("mean", [-6, -3, 0])
def test_findings_agree_with_each_other(mean):
    analysis = analysis_of(np.random.default_rng(0).normal(mean, 3, (500, len(LABELS))))
    faulted = {(o.aspect, o.start) for o in analysis.opinions if o.polarity == "negative"}
    topics = {(t.topic, t.start) for t in analysis.topics if t.polarity == "negative"}
    assert analysis.problems
    for problem in analysis.problems:
        kind = PROBLEMS[problem.problem]
        assert any(start == problem.start and aspect != "overall" for aspect, start in faulted)
        if kind.topic:
            assert (kind.aspect, problem.start) in faulted
            assert (kind.topic, problem.start) in topics
    assert {u.start for u in analysis.urgent} <= {p.start for p in analysis.problems}
    assert {(t.polarity, t.start) for t in analysis.topics} <= {
        (o.polarity, o.start) for o in analysis.opinions
    }


def test_a_clause_that_does_not_complain_has_nothing_negative():
    analysis = analysis_of(clause_with(Label(PROBLEM, "insects"), Label(URGENT, "pests")))
    assert analysis == Analysis("en", 0)


def test_a_complaint_gets_its_likeliest_aspect():
    logits = clause_with(COMPLAINT)
    logits[0, PLACE_OF[Label("opinion", "overall")]] = -2
    [opinion] = analysis_of(logits).opinions
    assert (opinion.aspect, opinion.polarity) == ("overall", "negative")


def test_the_taxonomy_and_the_keywords_need_no_torch():
    modules = "mlcore.sentiment.taxonomy, mlcore.sentiment.results, mlcore.topics.vocabulary"
    code = f"import sys, {modules}; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
