"""Scripts that check the rendered layout for overlaps and small text."""

from pathlib import Path

FIND_OVERLAPS = Path(__file__).with_name("overlaps.js").read_text()
FIND_SMALL_TEXT = Path(__file__).with_name("small_text.js").read_text()
WAIT_FOR_LAYOUT = """document.fonts.ready.then(() =>
  new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))))"""
