import json

from support.study import OneFile, create_study, expected_gold, run_study


def test_a_whole_study_in_the_window_exports_its_gold(window, tmp_path):
    gold = tmp_path / "gold.jsonl"
    run_study(window, OneFile(create_study(tmp_path)), gold)
    assert [json.loads(line) for line in gold.read_text().splitlines()] == expected_gold()
