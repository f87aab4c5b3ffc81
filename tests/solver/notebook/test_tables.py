"""The HTML tables and figures of models and results."""

import numpy as np
from bs4 import BeautifulSoup
from scipy import sparse

import solver
from tests.solver.documents import load_example_model

STUDENT = load_example_model("student-mdp")


def parse_html(record):
    return BeautifulSoup(record._repr_html_(), "html.parser")


def get_table_rows(record):
    return [[cell.text for cell in row] for row in parse_html(record).select("tr")]


def test_results_and_models_render_as_html_tables():
    assert get_table_rows(solver.solve(STUDENT))[1] == ["Class 1", "6", "Study"]
    assert get_table_rows(solver.evaluate(STUDENT))[3] == ["Class 3", "7.384615", "96/13"]
    pub = ["Class 3", "Pub", "1", "Class 1 (0.2), Class 2 (0.4) and Class 3 (0.4)"]
    assert pub in get_table_rows(STUDENT)


def test_names_are_html_escaped():
    loop = {"from": "<b>", "action": "<b>", "to": "<b>", "reward": 1}
    header = {"format": "mdp", "version": 1, "title": "<b>", "discount": 1}
    model = solver.Model.from_document(
        header | {"states": [{"name": "<b>"}], "transitions": [loop]}
    )
    result = solver.solve(model)
    assert get_table_rows(result)[1] == ["<b>", "inf", "<b>"]
    assert "Note:" in parse_html(result).text
    assert not parse_html(result).b
    assert not parse_html(model).b
    assert result.figures()["q"].layout.xaxis.ticktext == ("&lt;b&gt;",)


def test_large_table_is_truncated_to_30_rows():
    model = solver.Model.from_arrays([sparse.eye_array(1000)], np.ones(1000), 0.5)
    result = solver.solve(model)
    for record in model, result:
        assert len(get_table_rows(record)) == 1 + 30
        assert "970 more rows" in parse_html(record).text
    np.testing.assert_allclose(result.figures()["values"].data[0].y, 2)


def test_figures_contain_values_and_optimal_actions():
    figures = solver.solve(STUDENT).figures()
    assert figures["values"].data[0].y == (6, 8, 10, 6, 0)
    others, best = figures["q"].data
    assert best.y == (6, 8, 10, 6)
    assert dict(zip(others.hovertext, others.y, strict=True))["Class 3: Pub"] == 9.4
