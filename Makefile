PYTHON ?= python3
# The uv on PATH, or else a private one that the rule below installs.
UV := $(or $(shell command -v uv 2>/dev/null),.uv/bin/uv)

# A site is many Python processes, and each would compile all that it imports again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: up test lint test-wheel messages schema bench install

up: install
	@exec .venv/bin/homeward up $(if $(PORT),--port $(PORT))

test: install
	.venv/bin/pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder

# mypy loads the settings, which would otherwise touch the real data folder.
lint: install
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/lint-imports --no-logo
	HOMEWARD_DATA_DIR=.data .venv/bin/mypy

# Installs the wheel outside the checkout, without the development packages, and runs the main job.
test-wheel: install
	set -e; place=$$(mktemp -d); trap 'rm -rf "$$place"' EXIT; \
	$(UV) build --quiet --out-dir "$$place"; \
	UV_PROJECT_ENVIRONMENT="$$place/venv" $(UV) sync --quiet --frozen --no-dev --no-install-project; \
	$(UV) pip install --quiet --python "$$place/venv" "$$place"/*.whl; \
	INSTALLED_HOMEWARD="$$place/venv/bin/homeward" .venv/bin/pytest tests/services/installed.py

# Only the table goes to the standard output. `make bench FEATURES="starts tables"` runs some of it.
bench: install
	@.venv/bin/python -m benchmarks.breadth $(FEATURES)

# Brings the catalogues up to date with the source, and compiles them. Needs GNU gettext.
messages: install
	HOMEWARD_DATA_DIR=.data .venv/bin/python manage.py makemessages --all \
		--extension html,txt,py --ignore tests --ignore test-results --no-location --no-obsolete
	set -e; for po in webapp/locale/*/LC_MESSAGES/django.po; do \
		msgfmt --check --statistics --verbose --output-file "$${po%.po}.mo" "$$po"; \
	done

# After a change to the API. A test compares the two.
schema: install
	HOMEWARD_DATA_DIR=.data .venv/bin/python manage.py spectacular --validate --fail-on-warn \
		--format openapi-json --file docs/openapi.json

install: .venv/installed

# Only after a change, so that later starts need no network.
.venv/installed: pyproject.toml uv.lock | $(UV)
	UV_COMPILE_BYTECODE=$${UV_COMPILE_BYTECODE:-1} $(UV) sync --frozen --inexact
	@touch $@

.uv/bin/uv:
	$(PYTHON) -m venv .uv
	.uv/bin/pip install --quiet --disable-pip-version-check uv
