"""Runs one of Django's commands: `python -m webapp.services.command migrate`."""

from webapp.services.loading import loading

if __name__ == "__main__":
    with loading():
        import django
        from django.core.management import execute_from_command_line

        django.setup()
    execute_from_command_line()
