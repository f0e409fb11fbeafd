"""Celery's command line. `celery --app` would look for the app in the current folder first."""

import sys

from webapp.services.loading import loading

with loading():
    from tasks.app import app

    app.loader.import_default_modules()
sys.exit(app.start(sys.argv[1:]))
