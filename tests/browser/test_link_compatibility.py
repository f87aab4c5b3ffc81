"""Each link parameter of version 1 is read from a link and written to the Share dialog's link."""

from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from tests.browser.app_page import get_button, get_field, get_state

# Every value differs from the default, since a link omits defaults.
QUERIES = {
    "display": {
        "tab": "model",
        "panel": "false",
        "matrix": "system",
        "roomy": "true",
        "values": "optimal",
        "state": "Class 2",
        "layers": "rewards.values.q.policy",
        "revealed": "Class+2=&Class+3=",
    },
    "table": {"main": "table"},
    "analysis": {
        "tab": "analyse",
        "analysis": "program",
        "scaled": "true",
        "t": "2",
        "weights": "uniform",
        "column": "occupation",
    },
    "iteration": {
        "tab": "iterate",
        "values": "optimal",
        "algorithm": "value_iteration",
        "lookahead": "true",
        "sweep": "1",
        "part": "2",
        "backups": "true",
        "order": "in_place",
        "depth": "4",
        "start": "1/2",
        "starts": "Class+2=20",
        "second": "7",
        "damped": "true",
        "reference": "Class 1",
        "charts": "contraction",
        "fit": "residuals",
    },
    "learning": {
        "tab": "learn",
        "algorithm": "td_lambda",
        "seed": "7",
        "episode": "3",
        "episodes": "20",
        "from": "Class 2",
        "anywhere": "true",
        "cutoff": "50",
        "alpha": "1/n",
        "epsilon": "0.25",
        "lambda": "0.5",
        "planning": "2",
        "initial": "1.5",
        "every": "true",
        "against": "monte_carlo.td",
        "leaps": "false",
        "curve": "start",
    },
}


@pytest.mark.parametrize("group", QUERIES)
def test_link_parameters_round_trip_through_share_dialog(page, group):
    page.goto(f"/examples/student-mdp?{urlencode(QUERIES[group])}")
    get_state(page, "Class 2").or_(page.get_by_role("main").get_by_role("grid")).wait_for()
    get_button(page, "Share").click()
    page.get_by_label("Open at this view").check()
    query = urlsplit(get_field(page, "View link").input_value()).query
    assert dict(parse_qsl(query)) == QUERIES[group]
