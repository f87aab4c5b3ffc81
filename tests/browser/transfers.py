"""Drops files on the page, and pastes text into it."""

DISPATCH_TRANSFER_EVENT = """([type, text, name]) => {
  const data = new DataTransfer();
  if (name) data.items.add(new File([text], name));
  else data.setData("text/plain", text);
  const init = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
  document.body.dispatchEvent(new (name ? DragEvent : ClipboardEvent)(type, init));
}"""


def drop_file(page, name, text):
    page.evaluate(DISPATCH_TRANSFER_EVENT, ["drop", text, name])


def paste_text(page, text):
    page.evaluate(DISPATCH_TRANSFER_EVENT, ["paste", text, None])


def paste_into_table(page, text):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.get_by_role("grid").press("Control+v")
