import io
import subprocess
import sys
import zlib
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms, ImageOps

from reid_engine.media.errors import Cause, MediaError
from reid_engine.media.photo import check_photo, encode_jpeg, load_photo
from tests.limits.pictures import png

FORMATS = ["JPEG", "PNG", "HEIF", "AVIF", "WEBP", "TIFF", "GIF", "BMP"]
QUARTERS = np.array([[(220, 30, 30), (30, 200, 30)], [(30, 30, 220), (240, 240, 240)]], np.uint8)
PICTURE = QUARTERS.repeat(32, axis=0).repeat(48, axis=1)


def saved(picture, format_name, **options):
    file = io.BytesIO()
    image = picture if isinstance(picture, Image.Image) else Image.fromarray(picture)
    image.save(file, format_name, **options)
    return file


def difference(a, b):
    assert np.shape(a) == np.shape(b)
    return np.abs(np.asarray(a, float) - np.asarray(b, float)).mean()


def cause_of(data, read=load_photo):
    with pytest.raises(MediaError) as caught:
        read(io.BytesIO(data))
    return caught.value.cause


@pytest.mark.parametrize("format_name", FORMATS)
def test_the_content_decides_the_format(format_name, tmp_path):
    path = tmp_path / "photo.jpg"
    path.write_bytes(saved(PICTURE, format_name).getvalue())
    check_photo(path)
    assert difference(load_photo(path), PICTURE) < 6


@pytest.mark.parametrize("format_name", ["JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_is_applied_once(format_name, orientation):
    tagged = Image.fromarray(PICTURE)
    exif = tagged.getexif()
    exif[0x0112] = orientation
    file = saved(PICTURE, format_name, exif=exif.tobytes())
    assert difference(load_photo(file), ImageOps.exif_transpose(tagged)) < 6


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGBA", "CMYK"])
def test_every_mode_becomes_rgb(mode):
    image = Image.fromarray(PICTURE).convert(mode)
    assert difference(load_photo(saved(image, "TIFF")), image.convert("RGB")) == 0


def test_sixteen_bits_are_scaled_and_not_clipped():
    grey = np.full((8, 8), 128 * 257, np.uint16)
    assert (load_photo(saved(grey, "PNG")) == 128).all()


def test_transparent_parts_are_white():
    assert (load_photo(saved(Image.new("RGBA", (8, 8), (200, 0, 0, 0)), "PNG")) == 255).all()


def test_a_colour_profile_is_applied():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"????").replace(b"bXYZ", b"rXYZ").replace(b"????", b"bXYZ")
    loaded = load_photo(saved(PICTURE, "PNG", icc_profile=swapped))
    assert difference(loaded, PICTURE[..., ::-1]) < 1


def test_broken_metadata_does_not_lose_the_photo():
    file = saved(PICTURE, "PNG", icc_profile=b"not a profile", exif=b"Exif\0\0not EXIF")
    assert difference(load_photo(file), PICTURE) == 0


def test_a_large_photo_is_shrunk_without_seams():
    ramp = np.linspace(0, 255, 3001).astype(np.uint8)[:, None].repeat(2003, axis=1)
    loaded = load_photo(saved(ramp, "BMP"), 300)
    assert loaded.shape == (300, 200, 3)
    assert np.abs(loaded[:, 100, 0] - np.linspace(0, 255, 300)).max() < 3


def test_empty_files_and_other_files_are_named_as_such():
    assert cause_of(b"", check_photo) == Cause.EMPTY
    assert cause_of(b"<html>Not found</html>", check_photo) == Cause.UNREADABLE
    assert cause_of(b"%!PS-Adobe-3.0 EPSF-3.0\n", check_photo) == Cause.UNREADABLE


@pytest.mark.parametrize("format_name", FORMATS)
@pytest.mark.parametrize("share", [0.02, 0.5, 0.9])
def test_a_cut_off_file_is_refused(format_name, share):
    noise = np.random.default_rng(0).integers(0, 256, (96, 96, 3), np.uint8)
    data = saved(noise, format_name).getvalue()
    assert cause_of(data[: int(len(data) * share)]) == Cause.CUT_OFF


def test_a_photo_with_megabytes_of_metadata_is_read():
    """As a phone's portrait is, with its depth map."""
    segments = (b"\xff\xe4" + (60_002).to_bytes(2) + bytes(60_000)) * 50
    whole = saved(PICTURE, "JPEG").getvalue()
    assert difference(load_photo(io.BytesIO(whole[:2] + segments + whole[2:])), PICTURE) < 6


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.sampled_from(FORMATS), st.lists(st.tuples(st.integers(0, 600), st.integers(0, 255))))
def test_damage_gives_pixels_or_a_media_error(samples, format_name, damage):
    data = bytearray(samples[format_name])
    for position, value in damage:
        data[position % len(data)] = value
    with suppress(MediaError):
        pixels = load_photo(io.BytesIO(data), 64)
        assert pixels.dtype == np.uint8
        assert pixels.shape[2] == 3


@pytest.fixture(scope="module")
def samples():
    return {name: saved(PICTURE, name).getvalue() for name in FORMATS}


def test_the_callers_file_stays_open_and_rewound():
    file = saved(PICTURE, "HEIF")
    load_photo(file)
    assert file.tell() == 0


def test_an_encoded_photo_carries_no_metadata():
    exif = Image.Exif()
    exif.get_ifd(0x8825)[2] = (52.0, 31.0, 12.0)
    sent = saved(PICTURE, "JPEG", exif=exif, comment="12 Elm Street")
    served = Image.open(io.BytesIO(encode_jpeg(load_photo(sent), 48)))
    assert served.size == (48, 32)
    assert [marker for marker, _ in served.applist] == ["APP0"]


def _huge_png(path):
    packer = zlib.compressobj(1)
    row = b"\0" + bytes([200, 100, 50, 255]) * 16320
    data = b"".join(packer.compress(row) for _ in range(12240)) + packer.flush()
    path.write_bytes(png(16320, 12240, data, depth=8, colour_type=6))


def _huge_jpeg(path):
    Image.new("RGB", (16320, 12240), (200, 100, 50)).save(path, "JPEG")


@pytest.mark.parametrize("write", [_huge_jpeg, _huge_png])
def test_200_megapixels_need_less_than_1500_megabytes(write, tmp_path):
    write(tmp_path / "huge")
    script = (
        "import pathlib, sys, threading, psutil; from reid_engine.media.photo import load_photo\n"
        "show = lambda: print(*load_photo(pathlib.Path(sys.argv[1]))[600, 800])\n"
        "loading, peak = threading.Thread(target=show), 0\n"
        "loading.start()\n"
        "while loading.is_alive():\n"
        "    peak = max(peak, psutil.Process().memory_info().rss); loading.join(0.01)\n"
        "print(peak)"
    )
    output = subprocess.check_output([sys.executable, "-c", script, tmp_path / "huge"])
    *colour, peak = map(int, output.split())
    assert difference(colour, (200, 100, 50)) < 3
    assert peak < 1.1e9  # The rest is for the models.


def test_every_shared_still_loads(shared_data):
    suffixes = {".jpg", ".heic", ".avif", ".webp", ".png", ".mpo"}
    stills = {p.name: p for p in shared_data.glob("formats/*/*") if p.suffix.lower() in suffixes}
    loaded = {name: load_photo(path, 200) for name, path in stills.items()}
    assert len(loaded) == 31
    for number in range(2, 9):
        assert difference(loaded[f"Portrait_{number}.jpg"], loaded["Portrait_1.jpg"]) < 3
    assert difference(loaded["pil_sample_cmyk.jpg"], loaded["pil_sample_rgb.jpg"]) < 12
    assert difference(loaded["transparent.webp"], loaded["transparent.png"]) < 3
    assert loaded["arrow.heic"].shape == (200, 150, 3)
    assert loaded["rot1mir0.avif"].shape == (134, 200, 3)
    assert 120 < loaded["L_16__128x128.png"].mean() < 135
