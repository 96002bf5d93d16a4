from support.projects import write_photo


def test_labelling_without_the_models_extra_gives_one_line(pickset, tmp_path, monkeypatch):
    write_photo(tmp_path / "trip" / "a.jpg")
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    status, out, err = pickset("summarize", tmp_path / "trip")
    (line,) = err.splitlines()
    assert (status, out) == (1, "")
    assert 'pip install ".[models]"' in line
