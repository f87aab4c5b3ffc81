"""No rendered elements overlap in any gallery model."""

from itertools import count

import pytest
from playwright.sync_api import expect

from tests.browser.app_page import expect_values, switch_to_example
from tests.browser.layout import FIND_OVERLAPS

# A model from rules with more transitions than this opens as charts.
MAX_GENERATED_TRANSITIONS = 40
# Each model gets a unique example name, so that no cached response is used for it.
EXAMPLE_IDS = count()


@pytest.fixture(scope="module")
def graphs(server):
    """The gallery's models that open as a graph, by name. Templates are expanded."""
    api, models = server.client, {}
    for entry in api.get("/api/examples/").json():
        model = api.get(f"/api/examples/{entry['name']}/").json()["model"]
        if model["transitions"] and "grid" not in model:
            models[entry["name"]] = model
        elif entry["name"].startswith("template-"):
            expansion = api.post("/api/generate/", json={"model": model}).json()
            if expansion["transition_count"] <= MAX_GENERATED_TRANSITIONS:
                models[entry["name"]] = expansion["model"]
    return models


@pytest.fixture
def page(page):
    page.goto("/?panel=false")
    expect_values(page, {"Class 3": "7.38"})
    return page


def find_overlaps(page, model):
    """Open `model` as an example, and return its overlaps once values and fonts have loaded."""
    name = f"model-{next(EXAMPLE_IDS)}"
    entry = {"model": model | {"title": name}}
    page.route(f"**/api/examples/{name}/", lambda route: route.fulfill(json=entry))
    switch_to_example(page, name, title=name)
    expect(page.locator("main .state .value")).to_have_count(len(model["states"]))
    expect(page.locator("main .arrow")).to_have_count(len(model["transitions"]))
    page.evaluate("document.fonts.ready")
    return page.evaluate(FIND_OVERLAPS)


@pytest.mark.parametrize("layout", ["stored", "automatic"])
@pytest.mark.slow
def test_gallery_models_have_no_overlaps(page, graphs, layout):
    overlaps_by_model = {
        name: find_overlaps(page, model if layout == "stored" else {**model, "layout": {}})
        for name, model in graphs.items()
    }
    assert {"student-mdp", "template-walk"} < overlaps_by_model.keys()
    assert {name: pairs for name, pairs in overlaps_by_model.items() if pairs} == {}


def test_long_and_special_names_fit_and_deliberate_overlap_is_detected(page):
    names = ["s_{10}", "a_b & 50%", "状態その一です", "Очень длинное имя", "W" * 40, "<b>"]
    positions = {name: {"x": 260 * (i % 3), "y": 260 * (i // 3)} for i, name in enumerate(names)}
    model = {
        "format": "mdp",
        "version": 1,
        "discount": 0.9,
        "states": [{"name": name, "reward": -1000} for name in names],
        "transitions": [{"from": name, "action": name, "to": name} for name in names],
        "layout": {"states": positions, "notes": [{"text": "In the way", "at": positions["<b>"]}]},
    }
    assert {overlap.split(",")[0] for overlap in find_overlaps(page, model)} == {
        "Note In the way / State <b>"
    }
