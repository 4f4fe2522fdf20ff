"""How verification loads, records and runs torchvision."""

from __future__ import annotations

import runpy
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
import torchvision
from auglens_agreement import image_difference
from auglens_recorders import NumpyRecorder, Tape
from torchvision import tv_tensors
from torchvision.transforms import v2

NAME = f"torchvision {torchvision.__version__}, PyTorch {torch.__version__}"
CONVERSIONS = (v2.ToImage, v2.ToTensor, v2.PILToTensor)
NEEDS_BOXES = (v2.RandomIoUCrop, v2.SanitizeBoundingBoxes)


class Recorder(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
    """While it is entered, each of these transforms draws onto a tape of its own."""

    def __init__(self, transforms: list[Any], seed: int) -> None:
        super().__init__()
        self.transforms = transforms
        self.seed = seed
        self.tapes = [Tape() for _ in transforms]
        self.running: list[Tape] = []

    def __enter__(self) -> Any:
        def leave(*_: Any) -> None:
            self.running.pop()

        self.hooks = []
        for index, each in enumerate(self.transforms):
            self.hooks += [
                each.register_forward_pre_hook(
                    lambda *_, i=index: self.running.append(self.tapes[i])
                ),
                each.register_forward_hook(leave),
            ]
        torch.default_generator.manual_seed(self.seed)
        return super().__enter__()

    def __exit__(self, *details: object) -> None:
        for hook in self.hooks:
            hook.remove()
        super().__exit__(*details)

    def __torch_function__(
        self, function: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        kwargs = kwargs or {}
        if function is torch.Tensor.bmm:
            # Processors round this product differently, which decides between two nearest pixels.
            return sum(
                args[0][:, :, k, None] * args[1][:, None, k] for k in range(args[1].shape[1])
            )
        result = function(*args, **kwargs)
        if self.running:
            self.note(self.running[-1], function, args, kwargs, result)
        return result

    def note(self, tape: Tape, function: Any, args: Any, kwargs: Any, result: Any) -> None:
        if function is torch.rand:
            tape.extend(result.flatten().tolist())
        elif function is torch.Tensor.uniform_:
            low, high = map(float, args[1:])
            tape.append((result.item() - low) / (high - low) if high > low else 0)
        elif function is torch.randint:
            named = [kwargs[name] for name in ("low", "high") if name in kwargs]
            low, high = [0, *(each for each in args if isinstance(each, int)), *named][-2:]
            if high - low > 1:
                tape.pick(result.item() - low, high - low)
        elif function is torch.randperm:
            tape.order(result.tolist(), len(result))
        elif function is torch.multinomial:
            tape.weighted(result.item(), args[0].tolist())
        elif function is torch.Tensor.normal_:
            channels, height, width = result.shape
            noise = NumpyRecorder(self.seed, tape).noise().normal(0, 1, (height, width, channels))
            result.copy_(torch.from_numpy(noise).permute(2, 0, 1))


def is_container(transform: Any) -> bool:
    return isinstance(transform, (v2.Compose, v2.RandomApply, v2.RandomChoice, v2.RandomOrder))


def walk(transform: Any) -> Iterator[Any]:
    """Parents before their children."""
    yield transform
    for child in transform.transforms if is_container(transform) else []:
        yield from walk(child)


class Own:
    """Any module, class or function of the user's; it does nothing."""

    def __getattr__(self, name: str) -> Own:
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        is_applied = (
            args and isinstance(args[0], torch.Tensor) or hasattr(args and args[0], "getbands")
        )
        return args[0] if is_applied else v2.Identity()


def load(file: Path, own_types: Any = (), own_names: Any = ()) -> Any:
    """The export's `transform`, with its `augment` as an attribute."""
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", r"The transform `ToTensor\(\)` is deprecated")  # always
        module = runpy.run_path(str(file), {name.split(".")[0]: Own() for name in own_names})
    module["transform"].augment = module["augment"]
    return module["transform"]


def middle_box(size: Any) -> Any:
    height, width = size
    corners = [[width / 4, height / 4, width * 3 / 4, height * 3 / 4]]
    return tv_tensors.BoundingBoxes(corners, format="XYXY", canvas_size=(height, width))


def inputs_of(pipeline: Any, leaves: list[Any], image: Any) -> dict[int, tuple[Any, Any]]:
    """Runs the whole pipeline; for each leaf that ran, by its id(), what it got and made."""
    seen = {}

    def before(leaf: Any, given: Any) -> None:
        seen[id(leaf)] = (copied(given[0]), None)

    def after(leaf: Any, given: Any, result: Any) -> None:
        seen[id(leaf)] = (seen[id(leaf)][0], copied(result[0] if len(given) > 1 else result))

    hooks = [leaf.register_forward_pre_hook(before) for leaf in leaves]
    hooks += [leaf.register_forward_hook(after) for leaf in leaves]
    needs_boxes = any(isinstance(leaf, NEEDS_BOXES) for leaf in leaves)
    labels = {"boxes": middle_box(image.shape[:2]).tolist(), "labels": [0]} if needs_boxes else {}
    pipeline.augment(image, **labels)
    for hook in hooks:
        hook.remove()
    return seen


def copied(image: Any) -> Any:
    return image.clone() if isinstance(image, torch.Tensor) else image.copy()


def call(leaf: Any, image: Any) -> Any:
    if not isinstance(leaf, v2.RandomPhotometricDistort) and hasattr(leaf, "p"):
        leaf.p = 1
    if not isinstance(leaf, NEEDS_BOXES):
        return leaf(copied(image))
    box = middle_box(v2.functional.get_size(image))
    return leaf(copied(image), {"boxes": box, "labels": torch.zeros(1)})[0]


def run(leaf: Any, image: Any) -> Any:
    """Whatever its probability is, and on a tensor unless it is there to make one."""
    is_tensor = isinstance(image, torch.Tensor)
    if isinstance(leaf, CONVERSIONS) and not is_tensor:
        return np.asarray(
            call(
                leaf,
                v2.functional.to_pil_image(image)
                if isinstance(leaf, v2.PILToTensor) and isinstance(image, np.ndarray)
                else image,
            )
        )
    return np.asarray(call(leaf, v2.functional.to_image(image)))


def run_recorded(leaf: Any, image: Any, seed: int) -> tuple[Any, Tape]:
    with Recorder([leaf], seed) as recorder:
        return run(leaf, image), recorder.tapes[0]


def as_previewed(stage: dict[str, Any], leaf: Any, image: Any) -> tuple[list[Any], Any]:
    """The stages that stand for run() in AugLens, and their input."""
    forced = {**stage, "args": {**stage["args"], **({"p": leaf.p} if hasattr(leaf, "p") else {})}}
    converts = isinstance(leaf, CONVERSIONS) and not isinstance(image, torch.Tensor)
    array = v2.functional.to_image(image).permute(1, 2, 0).squeeze(2).numpy()
    return [forced] if converts else [{"type": "torchvision.ToImage"}, forced], array


def allowed_levels(name: str, source: Any) -> int:
    return 1


def remark(leaf: Any, image: Any, seed: int, result: Any) -> str:
    """What Pillow changes, where the pipeline has a Pillow image here."""
    if isinstance(image, (torch.Tensor, np.ndarray)) or isinstance(
        leaf, (*CONVERSIONS, v2.ToPILImage)
    ):
        return ""
    with Recorder([leaf], seed):
        on_pillow = v2.functional.to_image(call(leaf, image)).numpy()
    note = image_difference(result, on_pillow, result)
    return note and f"that is on a tensor; on the Pillow image that it gets here, {note}"
