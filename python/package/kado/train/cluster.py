"""The processes of a run: one, or those that `torchrun` has started."""

import os
from collections.abc import Iterable, Sequence

import torch

# The first optimiser would import this, and its default arguments would then keep the process group
# alive. The group's threads would outlast `close`, and could abort the process as Python exits.
import torch.distributed.nn
from torch import Tensor, distributed


class Cluster:
    """This process's place among them. All must make the same calls in the same order."""

    def __init__(self, device: str | None) -> None:
        if device == "cuda" and not torch.cuda.is_available():
            raise ValueError("PyTorch finds no GPU")
        self.rank, self.size = _variable("RANK", 0), _variable("WORLD_SIZE", 1)
        self.is_gpu = device != "cpu" and torch.cuda.is_available()
        self.device = torch.device("cpu")
        if self.is_gpu:
            self.device = torch.device("cuda", _variable("LOCAL_RANK", 0))
            torch.cuda.set_device(self.device)
            torch.backends.cudnn.benchmark = True
            torch.set_float32_matmul_precision("high")
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self.cores = max(1, (cores or 1) // _variable("LOCAL_WORLD_SIZE", 1))
        if self.size > 1:
            distributed.init_process_group("cpu:gloo,cuda:nccl" if self.is_gpu else "gloo")

    @property
    def is_first(self) -> bool:
        return self.rank == 0

    def close(self) -> None:
        if self.size > 1:
            distributed.destroy_process_group()

    def least(self, numbers: Sequence[float]) -> list[float]:
        """Each number's minimum over the processes."""
        return self._reduced(numbers, distributed.ReduceOp.MIN)

    def total(self, numbers: Sequence[float]) -> list[float]:
        """Each number's sum over the processes."""
        return self._reduced(numbers, distributed.ReduceOp.SUM)

    def average(self, tensors: Iterable[Tensor]) -> None:
        """Replaces each tensor by its mean over the processes."""
        if self.size > 1:
            parts = list(tensors)
            flat = torch.cat([part.flatten() for part in parts]).div_(self.size)
            distributed.all_reduce(flat)
            for part, mean in zip(
                parts, torch.split(flat, [it.numel() for it in parts]), strict=True
            ):
                part.copy_(mean.view_as(part))

    def copy_first(self, tensors: Iterable[Tensor]) -> None:
        """Replaces each tensor by that of the first process."""
        if self.size > 1:
            for tensor in tensors:
                distributed.broadcast(tensor.detach(), 0)

    def _reduced(
        self, numbers: Sequence[float], how: distributed.ReduceOp.RedOpType
    ) -> list[float]:
        if self.size == 1:
            return list(numbers)
        tensor = torch.tensor(numbers, dtype=torch.float64)
        distributed.all_reduce(tensor, how)
        return [float(number) for number in tensor]


def _variable(name: str, default: int) -> int:
    return int(os.environ.get(name, default))
