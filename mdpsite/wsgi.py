"""The application that `manage.py runserver` serves. Deployments use mdpsite.asgi."""

from django.core.wsgi import get_wsgi_application

application = get_wsgi_application()
