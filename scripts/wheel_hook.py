"""Build the page before a wheel is packed, so that installing it needs no Node."""

import subprocess
import sys
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PageBuildHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        subprocess.run([sys.executable, "-m", "mdpsite.frontend"], cwd=self.root, check=True)
        if version == "editable":
            # An editable install runs from the checkout, and rebuilds the page when it changes.
            build_data["dependencies"] = self.metadata.config["dependency-groups"]["page"]
