"""Keeps the tests away from the user's own site. pytest loads this before Django's settings."""

import atexit
import gc
import os
import shutil
import tempfile

from webapp.services.addresses import socket_dir

# Otherwise the collector goes through every library that the tests import, again and again.
gc.set_threshold(50_000)
for name in (
    "DATABASE_URL",
    "BROKER_URL",
    "EMAIL_URL",
    "HOMEWARD_GATEWAY_URL",
    "HOMEWARD_BASE_URL",
    "HOMEWARD_DOMAIN",
    "HOMEWARD_BUCKET",
    "HOMEWARD_BACKUP_DIR",
    "HOMEWARD_SECRET_KEY",
):
    os.environ.pop(name, None)
# Left on "auto", the detector would depend on what this machine can download.
os.environ["HOMEWARD_DETECTOR"] = "facebook/detr-resnet-50"
# boto3 would otherwise ask the cloud's metadata address for keys or a region.
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
# Beside another test process, a model's idle threads would spin on the core that it needs.
if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ |= dict.fromkeys(
        ("HOMEWARD_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1"
    )
# No test reaches a real tile server.
os.environ["HOMEWARD_TILE_URL"] = ""
os.environ["HOMEWARD_DATA_DIR"] = tempfile.mkdtemp(prefix="homeward-tests-")
atexit.register(shutil.rmtree, os.environ["HOMEWARD_DATA_DIR"])
atexit.register(shutil.rmtree, socket_dir())
