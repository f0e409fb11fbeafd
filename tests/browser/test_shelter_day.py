"""A shelter's day, through the real workers: its table, its phone, and a heap of photos."""

import io
import re
from datetime import date
from zipfile import ZipFile

from PIL import ExifTags, Image
from playwright.sync_api import expect

from tests.browser.test_reunions import follow, report, write
from tests.browser.visitor import DESKTOP, PHONE, as_file, pattern
from tests.harness.mail import text_of
from tests.harness.sites import wait_for

LAST_YEAR = date.today().year - 1
TABLE = f"""Animals in care

Animal ID;Species;Intake Type;Intake Date;Breed;Photo;Finder's phone
D-101;Dog;Stray;{date.today()};Labrador mix;one.jpg;202 555 0188
D-102;Dog;Brought by the mayor;03/05/{LAST_YEAR};Terrier;two.jpg;202 555 0189
C-103;Kitten;Owner Surrender;03/06/{LAST_YEAR};Shorthair;;202 555 0190
"""
# Playwright cannot read the body of a request that holds a file.
NOTE_CAPTURE_TIMES = """() => {
    const send = XMLHttpRequest.prototype.send;
    XMLHttpRequest.prototype.send = function (body) {
        if (body.get("path") === "IMG_9.jpg") sessionStorage.taken = body.get("taken");
        send.call(this, body);
    };
}"""


def photos_of(shared_data, dog):
    return sorted((shared_data / "pets" / "dog" / dog).iterdir())


def zipped(files):
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for name, photo in files.items():
            archive.writestr(name, photo)
    return {"name": "photos.zip", "mimeType": "application/zip", "buffer": content.getvalue()}


def found_a_shelter(visit, mail, address, screen):
    staff = visit(screen)
    staff.page.goto("/organisations/new/")
    staff.page.get_by_label("Your email address").fill(address)
    staff.press("Email me a code")
    code = re.search(r"[A-Z0-9]{4}-[A-Z0-9]{4}", text_of(mail.wait_for(address)))[0]
    staff.page.get_by_label("Code").fill(code)
    staff.page.get_by_label("Code").press("Enter")
    staff.page.get_by_label("Name", exact=True).fill(f"Shelter of {address}")
    staff.page.get_by_label("Address").fill("Boise, Idaho")
    staff.press("Create")
    return staff


def open_tab(staff, name):
    staff.page.locator(".tabs").get_by_role("link", name=name).click()
    staff.page.wait_for_load_state()


def test_a_shelter_imports_its_table_and_returns_a_lost_dog(visit, site_mail, shared_data):
    own, taken_in, *_ = photos_of(shared_data, "k94keeps-35")
    to_guardian = "guardian.of.juniper@example.org"
    own_page = report(visit(), "I lost my pet", own, "Juniper", to_guardian, site_mail)

    staff = found_a_shelter(visit, site_mail, "office@example.org", DESKTOP)
    open_tab(staff, "Imports")
    table = {"name": "in care.csv", "mimeType": "text/csv", "buffer": TABLE.encode()}
    staff.page.get_by_label("The table").set_input_files(table)
    staff.press("Show the preview")
    staff.sees("Not stored: Finder's phone")
    staff.sees("photos that we do not have yet: one.jpg, two.jpg")
    staff.page.get_by_label("The month").check()
    staff.choose(zipped({"dogs/one.jpg": taken_in.read_bytes()}), pattern(61, name="two.jpg"))
    staff.sees("2 photos are added")
    expect(staff.page.get_by_label("The month")).to_be_checked()
    expect(staff.page.get_by_label("Brought by the mayor")).to_have_value("private")
    staff.inspect("import-preview")
    staff.press("Import the table")
    staff.settles_on("The table is imported")
    expect(staff.page.get_by_role("row", name="C-103")).to_be_visible()
    staff.inspect("import-result")

    staff.press("Review the matches")
    staff.page.wait_for_url("**/matches/")
    wait_for(lambda: "D-101" in staff.page.reload().text())
    staff.settles_on("Is this the same animal?")
    expect(staff.page.locator(".sides")).to_contain_text(re.compile("D-101.*Juniper", re.DOTALL))
    staff.page.keyboard.press("y")
    staff.press("Send to the guardian")
    guardian = follow(visit, site_mail.wait_for(to_guardian, "You have a message"))
    write(guardian, "That is her! I am on my way.")

    open_tab(staff, "Animals")
    staff.page.locator(".animals").get_by_role("link", name="D-101").click()
    staff.press("Return to this guardian")
    staff.sees("Home again")
    guardian.hears("Confirm the reunion")
    guardian.press("Confirm the reunion")
    guardian.sees("Home again")
    assert visit().page.goto(own_page).status == 404


def take_in(volunteer, photo, kennel):
    volunteer.page.get_by_label("Take a photo").set_input_files(photo)
    volunteer.page.get_by_label("Kennel").fill(kennel)
    volunteer.press("Save, and next")
    volunteer.sees("Ready for the next animal")


def taken_at(photo, time, name):
    """Large enough that the browser shrinks it, and so drops its metadata."""
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{LAST_YEAR}:05:04 {time}"
    return as_file(Image.open(photo).resize((2400, 2400)), name, exif=exif)


def test_a_volunteer_works_through_an_outage_and_then_a_heap(visit, site_mail, shared_data):
    own, taken_in, *_ = photos_of(shared_data, "bcsave-46")
    guardian = visit()
    guardian.page.goto("/new/lost/")
    guardian.choose(own)
    guardian.page.get_by_text("Name, colour and more").click()
    guardian.page.get_by_label("Name", exact=True).fill("Marble")
    guardian.publish("Boise, Idaho")
    volunteer = found_a_shelter(visit, site_mail, "gym@example.org", PHONE)
    page = volunteer.page
    open_tab(volunteer, "Intake")
    volunteer.press("Save, and next")
    volunteer.sees("Take a photo of the animal first.")
    volunteer.sees("works with no connection too")

    page.context.set_offline(True)
    take_in(volunteer, taken_in, "B4")
    page.reload()
    take_in(volunteer, {"name": "notes.jpg", "mimeType": "image/jpeg", "buffer": b"no"}, "B5")
    volunteer.sees("not sent yet: 2")

    # Two tabs now send the same two animals.
    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    expect(other_tab.locator("[data-unsent] li")).to_have_count(2)
    page.context.set_offline(False)
    expect(page.get_by_role("link", name="Possible match for kennel B4")).to_be_in_viewport()
    volunteer.sees("Marble")
    volunteer.sees("notes.jpg is not a photo")
    expect(other_tab.get_by_text("notes.jpg is not a photo")).to_be_visible()
    other_tab.close()
    volunteer.inspect("intake-guardians")
    volunteer.press("Correct")
    volunteer.press("Remove this photo")
    take_in(volunteer, pattern(62), "B5")
    expect(page.locator(".arrived h3")).to_have_text(["Kennel B5", "Kennel B4"])
    page.reload()
    expect(page.locator(".arrived h3")).to_have_count(2)
    expect(page.locator("[data-unsent] li")).to_have_count(0)

    volunteer.press("Many photos, or a ZIP")
    first, second = (photos_of(shared_data, dog)[:2] for dog in ("bcsave-36", "rovereto-04"))
    folder = {f"A7/{photo.name}": photo.read_bytes() for photo in first} | {"notes.txt": "no"}
    loose = [
        taken_at(second[0], "10:00:00", "IMG_1.jpg"),
        taken_at(second[1], "10:00:04", "IMG_9.jpg"),
    ]
    page.wait_for_url("**/batches/")
    page.evaluate(NOTE_CAPTURE_TIMES)
    volunteer.choose(zipped(folder), *loose)
    volunteer.settles_on("We see 2 animals")
    assert page.evaluate("sessionStorage.taken") == f"{LAST_YEAR}-05-04T10:00:04"
    volunteer.sees("notes.txt is not a photo")
    expect(page.get_by_label("Animal number").last).to_have_value("A7")
    page.get_by_label("IMG_9.jpg").check()
    volunteer.inspect("intake-groups")
    volunteer.press("Move to a new group")
    volunteer.settles_on("We see 3 animals")
    page.get_by_label("IMG_1.jpg").check()
    page.get_by_label("IMG_9.jpg").check()
    volunteer.press("Join their groups")
    volunteer.press("List 2 animals")
    volunteer.settles_on("2 animals are listed")
    volunteer.press("See the animals")
    volunteer.sees("A7")
