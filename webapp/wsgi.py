import os

from django.core.wsgi import get_wsgi_application

from webapp.storage import strays

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "webapp.settings")
application = get_wsgi_application()
strays.start_sweeping()
