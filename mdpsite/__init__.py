"""The web application: settings, URLs, the worker pool and the mdpboard command."""

__version__ = "0.1.0"
