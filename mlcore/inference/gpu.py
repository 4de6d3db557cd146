"""Which device is wanted, and which cards there are. Importing this does not import torch."""

import os
import subprocess
import sys

from mlcore.errors import UserError

DEVICES = ("auto", "cpu", "cuda")
NO_GPU = (
    "HOTELPLATFORM_DEVICE is cuda, but torch finds no CUDA card. Check the driver with nvidia-smi, "
    "and that torch is a CUDA build."
)


def wanted_device() -> str:
    if (wanted := os.environ.get("HOTELPLATFORM_DEVICE") or "auto") not in DEVICES:
        raise UserError(
            "HOTELPLATFORM_DEVICE must be one of {devices}.", devices=", ".join(DEVICES)
        )
    return wanted


def is_gpu_broken() -> bool:
    """After a fault such as an illegal access, every CUDA call of the process raises."""
    torch = sys.modules.get("torch")
    try:
        if torch and torch.cuda.is_initialized():
            torch.cuda.synchronize()
    except RuntimeError:
        return True
    return False


def visible_gpus() -> list[str]:
    """As values for CUDA_VISIBLE_DEVICES. Another process asks, since CUDA breaks a later fork."""
    question = "import torch; print(torch.cuda.device_count() * torch.cuda.is_available())"
    count = int(subprocess.check_output([sys.executable, "-P", "-c", question]))
    if not count:
        raise UserError(NO_GPU)
    chosen = os.environ.get("CUDA_VISIBLE_DEVICES")
    return (chosen.split(",") if chosen else list(map(str, range(count))))[:count]
