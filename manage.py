#!/usr/bin/env python
"""Django's command line."""

import os

if __name__ == "__main__":
    from django.core.management import execute_from_command_line

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mdpsite.settings")
    execute_from_command_line()
