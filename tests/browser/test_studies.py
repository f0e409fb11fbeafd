"""A researcher's way from a heap of photos to a catalogue, through real workers and models."""

import re
from datetime import datetime

from PIL import Image
from playwright.sync_api import expect

from tests.harness.mail import text_of
from tests.media.slideshows import photos_of, slideshow
from tests.study_pages.herd import with_time
from webapp.ids import public_id

# Which of each dog's photos were taken on the first and the second day.
DOGS = {"collie": ("bcsave-01", 0, 2), "golden": ("bcsave-04", 1, 3), "merle": ("bcsave-25", 0, 2)}
# Large enough for the browser to shrink it on any other page.
CAMERA_WIDTH = 2400


def taken_on(day, path, name):
    picture = Image.open(path)
    picture = picture.resize((CAMERA_WIDTH, CAMERA_WIDTH * picture.height // picture.width))
    content = with_time(picture, datetime(2026, 5, day, 9, len(name)))
    return {"name": f"{name}-{day}.jpg", "mimeType": "image/jpeg", "buffer": content}


def test_from_a_heap_of_photos_to_a_catalogue(visit, site, site_mail, shared_data, tmp_path):
    ana = visit()
    page, address = ana.page, f"{public_id()}@example.org"

    def open_tab(name):
        page.get_by_label("This study").get_by_role("link", name=name).click()
        page.wait_for_load_state()

    def send(*files):
        with page.expect_navigation():
            ana.choose(*files)

    page.goto("/studies/")
    page.get_by_label("Your email address").fill(address)
    ana.press("Email me a code")
    letter = text_of(site_mail.wait_for(address))
    page.get_by_label("Code").fill(re.search(r"[A-Z0-9]{4}-[A-Z0-9]{4}", letter)[0])
    page.get_by_label("Code").press("Enter")
    ana.press("Set up a research team")
    page.get_by_label("Name", exact=True).fill("Village dogs team")
    ana.press("Create")
    page.get_by_label("Name of the study").fill("Village dogs")
    ana.press("Start the study")
    # As if begun before the site changed its encoder. Training embeds each crop eleven times.
    ana.settles_on("Photos and videos")
    site.sql("UPDATE studies_study SET encoder = 'timm/resnet18.a1_in1k'")

    clip = slideshow(tmp_path / "clip.mp4", photos_of(shared_data, "bcsave-01")[:1])
    send(
        {"name": "clip.mp4", "mimeType": "video/mp4", "buffer": clip.read_bytes()},
        *(
            taken_on(day, photos_of(shared_data, dog)[number], name)
            for name, (dog, *numbers) in DOGS.items()
            for day, number in enumerate(numbers, 1)
        ),
    )
    ana.sees("2026-05-02 09:05:00")
    ana.inspect("study-photos")
    ana.settles_on("Photos and videos")

    ana.press("golden-1.jpg")
    ana.press("Draw the boxes myself")
    page.locator(".drawing").scroll_into_view_if_needed()
    area = page.locator(".drawing").bounding_box()
    page.mouse.move(area["x"] + 0.9 * area["width"], area["y"] + 0.95 * area["height"])
    page.mouse.down()
    page.mouse.move(area["x"] + 0.1 * area["width"], area["y"] + 0.1 * area["height"])
    page.mouse.up()
    ana.press("Add a box without dragging")
    ana.inspect("study-draw")
    page.get_by_label("Remove this box").last.click()
    ana.press("Save and go on")
    ana.press("Stop here (1 done)")
    [drawn] = page.locator(".marked rect").all()
    assert round(float(drawn.get_attribute("width").rstrip("%"))) == 80
    ana.settles_on("The telling body part")

    open_tab("Review")
    ana.inspect("study-review")
    ana.press("Different")
    ana.sees("Set 1 crop apart")
    ana.press("Undo")
    ana.press("Move the threshold")
    page.get_by_role("slider").press("End")
    ana.sees("Crops in the largest: 1.")
    ana.press("Use this threshold")
    ana.sees("your choice")
    expect(page.locator(".network a").first).to_be_attached()
    ana.inspect("study-threshold")
    ana.press("Use the automatic one")

    open_tab("Timelines")
    ana.press("Label an animal")
    page.get_by_role("checkbox", name="merle-2.jpg").check()
    page.get_by_label("Name").fill("Pepper")
    ana.inspect("study-label")
    ana.press("Label them")
    ana.press("See the timelines")
    ana.sees("are left as unknown")
    ana.settles_on("Timelines")
    expect(page.locator("section").get_by_role("img", name=".jpg")).to_have_count(2)
    expect(page.get_by_role("img", name="merle-1.jpg")).to_be_visible()
    ana.inspect("study-timelines")

    open_tab("Identify")
    ana.press("Train on the catalogue")
    ana.sees("Trained on")
    cat = min((shared_data / "pets" / "cat").glob("*/*"))
    send(taken_on(9, photos_of(shared_data, "bcsave-25")[3], "again"), taken_on(9, cat, "cat"))
    ana.settles_on("Identify new photos")
    expect(page.locator("form", has_text="again-9.jpg")).to_contain_text("Known: Pepper")
    expect(page.locator("form", has_text="cat-9.jpg")).to_contain_text("A new individual")
    ana.inspect("study-identify")

    open_tab("Export")
    with page.expect_download() as download:
        ana.press("Download the .inp file")
    assert "/* Pepper */ 11 1;" in download.value.path().read_text()
    open_tab("Settings")
    ana.press("Delete this study")
    ana.press("Yes, delete it")
    ana.sees("have been deleted")
