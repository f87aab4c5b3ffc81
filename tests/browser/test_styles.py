"""Style sheets are global and lazy-loaded, so a class defined in two depends on load order."""

import re
from collections import defaultdict

from tests.servers import REPOSITORY_ROOT


def test_css_class_is_defined_in_one_style_sheet():
    sheets_by_class = defaultdict(set)
    for sheet in (REPOSITORY_ROOT / "frontend/src").rglob("*.css"):
        for name in re.findall(r"^(\.[\w-]+) \{", sheet.read_text("utf-8"), re.MULTILINE):
            sheets_by_class[name].add(sheet)
    assert ".button" in sheets_by_class
    assert {name: paths for name, paths in sheets_by_class.items() if len(paths) > 1} == {}
