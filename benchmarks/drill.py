"""Sends uploads while the site's parts fail in turn: `python -m benchmarks.drill [--uploads N]`.

The whole site lives on a small disk in memory, mounted where no other process sees it. That needs
Linux. It exits with 1 if anything was lost or doubled.
"""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import cycle
from pathlib import Path

import click
import numpy as np

from benchmarks.drill_parts import audit, faults
from benchmarks.drill_parts.senders import PATIENCE_SECONDS, Pair, Senders
from reid_engine.models.detector_choice import DETR
from tests.harness.mail import MailReceiver
from tests.harness.sites import Site, wait_for
from tests.harness.web import WebReceiver

PETS = Path(__file__).resolve().parents[2] / "shared" / "data" / "pets"
SENDERS = 8
_kill = partial(faults.kill_during_a_job, worker="vision")
_take_down = partial(_kill, down_seconds=faults.OUTAGE_SECONDS)
FAULTS = {
    "A file kills each vision worker that opens it": faults.kill_its_readers,
    "The vision worker is killed": partial(_kill, part="vision"),
    "The match worker is killed": partial(_kill, part="match", worker="match"),
    "The web server is killed": partial(faults.kill, part="web"),
    "Valkey is killed, and its data is gone": partial(_take_down, part="valkey"),
    "Postgres is killed": partial(_take_down, part="postgres"),
    "The disk is full": faults.fill_disk,
}


def send_through_faults(site: Site, senders: Senders, photos: list[Path], count: int) -> list[Pair]:
    """Each fault strikes while its share of the uploads is arriving."""
    spare, pairs = cycle(photos), []
    shares = np.array_split(range(count // 2), len(FAULTS))
    print("| Fault | Uploads | Requests sent again | Ready again after |\n|---|---|---|---|")
    with ThreadPoolExecutor(SENDERS) as pool:
        for (name, strike), numbers in zip(FAULTS.items(), shares, strict=True):
            asked, enough = len(senders.answers), len(senders.acknowledged) + len(numbers) // 4
            sending = [
                pool.submit(senders.pair_by_photo, next(spare))
                if number % 2
                else pool.submit(senders.pair_by_chip, number, next(spare), next(spare))
                for number in numbers
            ]
            wait_for(lambda enough=enough: len(senders.acknowledged) > enough, PATIENCE_SECONDS)
            start = time.monotonic()
            strike(site)
            wait_for(lambda: faults.is_healthy(site), PATIENCE_SECONDS)
            seconds = time.monotonic() - start
            pairs += [pair.result() for pair in sending]
            again = senders.setbacks(asked).total()
            print(f"| {name} | {2 * len(sending)} | {again} | {seconds:.0f} s |", flush=True)
    return pairs


def drill(site: Site, mail: MailReceiver, webhook: WebReceiver, count: int) -> list[str]:
    deadly_photo, *photos = np.random.default_rng(0).permutation(sorted(PETS.glob("*/*/*.jpg")))
    senders = Senders(site.url, site.run("create-key", "Drill").stdout.strip(), mail)
    hook = {"url": webhook.url("localhost"), "events": ["match.created"]}
    senders.api("POST", "webhooks/", json=hook)
    deadly = faults.send_deadly_file(site, senders, deadly_photo.read_bytes())
    pairs = send_through_faults(site, senders, photos, count)
    for confirming in senders.confirmations:
        confirming.result()
    wait_for(audit.has_caught_up, PATIENCE_SECONDS)
    problems = [
        *audit.reports(set(senders.acknowledged), deadly["report"]["id"]),
        *audit.matches(pairs, mail, webhook),
        *audit.files(site.data_dir),
    ]
    told = senders.api("GET", f"jobs/{deadly['job']['id']}/")["failed_uploads"]
    if [upload["problem"] for upload in told] != ["unprocessable"]:
        problems.append(f"The deadly file's sender was told {told}")
    if errors := senders.setbacks()[500]:
        problems.append(f"{errors} requests were answered with 500")
    print(f"\n{2 * len(pairs)} uploads, {len(pairs)} matches and {len(problems)} problems.")
    return problems


@click.command()
@click.option("--uploads", "count", default=500, show_default=True, type=click.IntRange(28, 2000))
@click.option("--disk", type=Path, hidden=True)
def main(count: int, disk: Path | None) -> None:
    if disk is None:
        as_user = ["--user", "--map-current-user", "--keep-caps"] if os.geteuid() else []
        again = ["unshare", "--mount", *as_user, sys.executable, "-m", __spec__.name]
        with tempfile.TemporaryDirectory() as name:
            sys.exit(subprocess.run([*again, f"--uploads={count}", f"--disk={name}"]).returncode)
    options = f"size={500 + count}m,mode=700"
    subprocess.run(["mount", "-t", "tmpfs", "-o", options, "small", disk], check=True)
    os.environ["HOMEWARD_DATA_DIR"] = str(disk)
    with MailReceiver() as mail, WebReceiver() as webhook:
        site = Site(
            disk, HOMEWARD_DETECTOR=DETR, EMAIL_URL=mail.url, HOMEWARD_TRUSTED_HOSTS="localhost"
        ).start()
        try:
            if problems := drill(site, mail, webhook, count):
                raise click.ClickException("\n".join(problems))
        except Exception:
            # They go with the disk.
            for log in disk.glob("logs/*.log"):
                notable = [line for line in log.open() if '"level": "info"' not in line]
                print(f"{log.name} ends with:\n", *notable[-5:], file=sys.stderr)
            raise
        finally:
            site.stop()


if __name__ == "__main__":
    main()
