"""Says which device is wanted, and which GPUs there are, without importing torch."""

import os
import subprocess
import sys

from mlcore.errors import UserError
from mlcore.messages import Message

DEVICES = ("auto", "cpu", "cuda")
NO_GPU = Message(
    "HOTELPLATFORM_DEVICE is cuda, but torch finds no GPU. Check the driver with nvidia-smi, "
    "and that torch is a CUDA build."
)


def wanted_device() -> str:
    if (wanted := os.environ.get("HOTELPLATFORM_DEVICE") or "auto") not in DEVICES:
        raise UserError(
            "HOTELPLATFORM_DEVICE must be one of {devices}.", devices=", ".join(DEVICES)
        )
    return wanted


def is_gpu_broken() -> bool:
    """Say whether a fault, such as an illegal access, has made every CUDA call raise."""
    torch = sys.modules.get("torch")
    try:
        if torch and torch.cuda.is_initialized():
            torch.cuda.synchronize()
    except RuntimeError:
        return True
    return False


def visible_gpus() -> list[str]:
    """List values for CUDA_VISIBLE_DEVICES. A child process asks, since CUDA breaks a fork."""
    question = "import torch; print(torch.cuda.device_count() * torch.cuda.is_available())"
    count = int(subprocess.check_output([sys.executable, "-P", "-c", question]))
    if not count:
        raise UserError(NO_GPU)
    chosen = os.environ.get("CUDA_VISIBLE_DEVICES")
    return (chosen.split(",") if chosen else list(map(str, range(count))))[:count]
