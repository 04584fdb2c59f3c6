import json

REPORT = {"score": 0.5, "metrics": {"is_correct": 0.5}, "htmls": ["<p>"], "convos": [[]]}


def test_its_report_is_said_to_have_no_grades(write, write_rows, tmp_path, refusal, reasons):
    message = refusal(write("simpleqa_m_allresults.json", json.dumps(REPORT, indent=2)))
    assert "no grade for each question" in message
    assert "--pass-mark" not in message
    write_rows("m.jsonl", [{"correct": True, "confidence": 90}])
    assert reasons(tmp_path) == ["simple-evals' report, which has no grade for each question"]
