"""Page objects and an API client for saved drafts and shared diagrams."""

from playwright.sync_api import expect

from tests.browser.app_page import (
    download_file,
    get_button,
    get_field,
)

BLOCK_STORAGE = """for (const name of ["localStorage", "sessionStorage", "indexedDB"])
  Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError") } })"""


def open_my_diagrams(page):
    get_button(page, "Menu").click()
    page.get_by_role("menuitem", name="My diagrams").click()
    return page.get_by_role("dialog").get_by_role("listitem")


def expect_save_state(page, label):
    expect(page.get_by_role("banner").get_by_role("img", name=label)).to_be_visible()


def expect_on_server(page):
    expect_save_state(page, "Saved. Kept on the server")


def expect_discount(page, text):
    expect(get_field(page, "Discount")).to_have_value(text)


class SharedDiagram:
    """A diagram on the server, accessed through the API with its edit key."""

    def __init__(self, api, model=None):
        self.api = api
        model = model or api.get("/api/examples/student-mdp/").json()["model"]
        created = api.post("/api/diagrams/", json={"model": model}).json()
        self.key = created["edit_key"]
        self.view_link = f"/d/{created['id']}"
        self.path = f"/api/diagrams/{created['id']}/"

    @property
    def edit_link(self):
        return f"{self.view_link}#key={self.key}"

    def send_request(self, method, subpath="", **options):
        headers = {"Authorization": f"Bearer {self.key}"}
        return self.api.request(method, self.path + subpath, headers=headers, **options)

    def fetch_current(self):
        return self.api.get(self.path).json()

    def update_model(self, **changes):
        current = self.fetch_current()
        body = {"model": current["model"] | changes, "revision": current["revision"]}
        self.send_request("PUT", json=body).raise_for_status()

    def open_as_owner(self, page):
        page.goto(self.edit_link)
        expect_on_server(page)


def import_file(page, content):
    file = {"name": "backup.json", "mimeType": "application/json", "buffer": content}
    page.get_by_role("dialog").locator("input[type=file]").set_input_files(file)
    return page.get_by_role("dialog").get_by_role("status")


def export_all(page):
    return download_file(page, "Export all")


def store_example(api, name, frozen=False, **changes):
    model = api.get(f"/api/examples/{name}/").json()["model"] | changes
    return api.post("/api/diagrams/", json={"model": model, "frozen": frozen}).json()


def confirm_action(page, action_label, warning):
    get_button(page, action_label).click()
    expect(page.get_by_role("group", name=action_label)).to_contain_text(warning)
    get_button(page, f"Yes, {action_label.lower()}").click()
    expect(page.get_by_role("group", name=action_label)).to_have_count(0)
