"""Real weights for the other back ends, made once on a machine and kept with its models.

Nobody's YOLO or `.pth` checkpoint can be relied on to download, so the tests make their own.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from filelock import FileLock
from PIL import Image, ImageDraw

from reid_engine.folders import model_dir
from reid_engine.models.sources import locate

SIDE = 64


def drawn_pet(seed, size=(320, 320)):
    """A spotted oval, which the tiny YOLO knows as a dog, and its box."""
    generator = np.random.default_rng(seed)
    picture = Image.new("RGB", size, tuple(generator.integers(170, 256, 3)))
    extent = generator.uniform(0.4, 0.7, 2)
    start = generator.uniform(0.03, 0.97 - extent)
    box = (*start, *(start + extent))
    draw = ImageDraw.Draw(picture)
    draw.ellipse(list(np.multiply(box, size * 2)), fill=tuple(generator.integers(0, 120, 3)))
    for spot in generator.uniform(0.25, 0.75, (6, 2)):
        centre = (start + spot * extent) * size
        draw.circle(list(centre), min(size) / 30, fill=tuple(generator.integers(0, 256, 3)))
    return np.asarray(picture), tuple(map(float, box))


def yolo_weights():
    return _made("tiny-yolo.pt")


def sam_checkpoint():
    return _made("sam_vit_b.pth")


def tiny_clip():
    return _made("tiny-clip")


def _made(name):
    path = model_dir() / "tests" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{path}.lock"), tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        if not path.exists():
            # In another process: on macOS torch must stay out of one that has FAISS.
            subprocess.run([sys.executable, "-P", __file__, Path(scratch) / name], check=True)
            (Path(scratch) / name).rename(path)
    return path


def _train_yolo(path):
    import torch

    import reid_engine.models.modules.yolo  # noqa: F401  Turns the telemetry off first.

    # isort: split
    from ultralytics.cfg import get_cfg
    from ultralytics.nn.tasks import DetectionModel

    torch.manual_seed(0)
    torch.set_num_threads(1)
    layers = [[-1, 1, "Conv", [width, 3, 2]] for width in (8, 16, 32, 32)]
    layers += [[-1, 1, "C2f", [32, True]], [-1, 1, "SPPF", [32, 3]]]
    head = [[[5], 1, "Detect", ["nc"]]]
    model = DetectionModel({"nc": 1, "backbone": layers, "head": head}, verbose=False)
    model.names, model.args = {0: "dog"}, get_cfg()
    for layer in model.modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.momentum = 0.1
    steps, count = 200, 16
    optimiser = torch.optim.AdamW(model.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=steps)
    for step in range(steps):
        seeds = range(10_000 + step * count, 10_000 + (step + 1) * count)
        pictures, boxes = zip(
            *(drawn_pet(seed, (2 * SIDE, 2 * SIDE)) for seed in seeds), strict=True
        )
        corners = torch.tensor(boxes).view(-1, 2, 2)
        large = torch.tensor(np.stack(pictures)).permute(0, 3, 1, 2) / 255
        loss, _ = model(
            {
                "img": torch.nn.functional.avg_pool2d(large, 2),
                "batch_idx": torch.arange(count),
                "cls": torch.zeros(count, 1),
                "bboxes": torch.cat([corners.mean(1), corners[:, 1] - corners[:, 0]], 1),
            }
        )
        optimiser.zero_grad()
        loss.sum().backward()
        optimiser.step()
        schedule.step()
    model.criterion = None
    torch.save({"model": model.eval(), "train_args": {"imgsz": SIDE}}, path)


# From the names of transformers' SAM to those of the original, in order.
_SAM_NAMES = [
    (r"^vision_encoder\.layers", "image_encoder.blocks"),
    (r"^vision_encoder", "image_encoder"),
    (r"patch_embed\.projection", "patch_embed.proj"),
    (r"neck\.conv1", "neck.0"),
    (r"neck\.layer_norm1", "neck.1"),
    (r"neck\.conv2", "neck.2"),
    (r"neck\.layer_norm2", "neck.3"),
    (r"mask_embed\.conv1", "mask_downscaling.0"),
    (r"mask_embed\.layer_norm1", "mask_downscaling.1"),
    (r"mask_embed\.conv2", "mask_downscaling.3"),
    (r"mask_embed\.layer_norm2", "mask_downscaling.4"),
    (r"mask_embed\.conv3", "mask_downscaling.6"),
    (r"upscale_conv1", "output_upscaling.0"),
    (r"upscale_layer_norm", "output_upscaling.1"),
    (r"upscale_conv2", "output_upscaling.3"),
    (r"layer_norm", "norm"),
    (r"\.point_embed\.", ".point_embeddings."),
    (r"(mlps\.\d|prediction_head)\.layers\.0", r"\1.layers.1"),
    (r"proj_in", "layers.0"),
    (r"proj_out", "layers.2"),
    (r".*\.positional_embedding", "prompt_encoder.pe_layer.positional_encoding_gaussian_matrix"),
]


def _convert_sam(path):
    import torch
    from safetensors.torch import load_file

    state = {}
    for name, tensor in load_file(locate("facebook/sam-vit-base") / "model.safetensors").items():
        for pattern, replacement in _SAM_NAMES:
            name = re.sub(pattern, replacement, name)
        state[name] = tensor
    torch.save(state, path)


def _save_clip(path):
    from transformers import CLIPConfig, CLIPImageProcessor, CLIPModel, set_seed

    set_seed(0)
    tiny = {"hidden_size": 16, "intermediate_size": 16}
    tiny |= {"num_hidden_layers": 1, "num_attention_heads": 2}
    CLIPModel(CLIPConfig(text_config=tiny, vision_config=tiny)).save_pretrained(path)
    CLIPImageProcessor().save_pretrained(path)


if __name__ == "__main__":
    target = Path(sys.argv[1])
    {".pt": _train_yolo, ".pth": _convert_sam, "": _save_clip}[target.suffix](target)
