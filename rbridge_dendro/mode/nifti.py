"""Voxels of a NIfTI volume as points in millimetres, and their clusters as a volume."""

import os
import zlib
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from rbridge_dendro.core.arguments import as_number
from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.core.value import Value
from rbridge_dendro.errors import InputError, MissingDependencyError
from rbridge_dendro.mode.arguments import as_length
from rbridge_dendro.mode.cluster import ModeClustering, mode_cluster
from rbridge_dendro.mode.density import no_dense_hint
from rbridge_dendro.mode.growth import growing_radii
from rbridge_dendro.runtime.atomic import atomic_path
from rbridge_dendro.runtime.memory import require_memory

_MILLIMETRES = {1: 1000.0, 3: 0.001}  # By the header's codes for metres and microns.
# A header holds single-precision numbers, which are off by about this share.
_HEADER_NOISE = 2e-7
_MOST_SHEAR = 1e-5


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Voxels(Value):
    """Chosen voxels of a volume, in the order of their indices."""

    indices: Ints  # a row of (i, j, k) for each
    affine: Floats  # from indices to millimetres
    shape: tuple[int, ...]
    header: Any = field(compare=False)

    @property
    def points(self) -> Floats:
        """The centre of each voxel, in millimetres."""
        centres: Floats = self.indices @ self.affine[:3, :3].T + self.affine[:3, 3]
        return centres

    def cluster(self, radius: float, threshold: int, **options: Any) -> ModeClustering:
        """`mode_cluster` of the voxels, with lengths in millimetres.

        A radius of 2.4 reaches the next voxel of a 2.4 mm grid, even a tilted one. On `points`,
        rounding would decide that.
        """
        radius = as_length(radius, "radius")
        growing_radii(radius, options.get("start_radius"), options.get("step"))  # Errors in mm.
        lattice, scale = self._lattice()
        for name in ("start_radius", "step"):
            if options.get(name) is not None:
                options[name] = _scaled(options[name], scale)
        found = mode_cluster(lattice, _scaled(radius, scale), threshold, **options)
        found = replace(found, points=self.points, radius=radius, columns=pd.Index(list("xyz")))
        if not found.n_dense:
            vars(found).update(hint=no_dense_hint(lattice, found.threshold, scale))
        return found

    def _lattice(self) -> tuple[Floats, int]:
        """Whole coordinates with the voxels' distances, and how many make a millimetre."""
        spacing = np.linalg.norm(self.affine[:3, :3], axis=0)
        axes = self.affine[:3, :3] / spacing
        if np.abs(axes.T @ axes - np.eye(3)).max() > _MOST_SHEAR:
            return self.points, 1
        sides = [_as_typed(side) for side in spacing]
        scale = 10 ** max(0, *(-int(side.as_tuple().exponent) for side in sides))
        return self.indices * np.array([float(side * scale) for side in sides]), scale

    def __repr__(self) -> str:
        return f"{len(self.indices)} voxels of a {' x '.join(map(str, self.shape))} volume"


def _as_typed(length: float) -> Decimal:
    """The shortest decimal that a header could have stored as `length`."""
    decimals = (Decimal(f"{length:.{digits}g}") for digits in range(1, 10))
    return next(typed for typed in decimals if abs(float(typed) / length - 1) <= _HEADER_NOISE)


def _scaled(length: float, scale: int) -> float:
    return float(Decimal(repr(float(length))) * scale)


def _nibabel() -> Any:
    try:
        import nibabel
    except ImportError as error:
        raise MissingDependencyError("NIfTI files need nibabel: pip install nibabel") from error
    return nibabel


def is_nifti(path: str | os.PathLike[str]) -> bool:
    return os.fspath(path).lower().endswith((".nii", ".nii.gz"))


def read_voxels(path: str | os.PathLike[str], above: float) -> Voxels:
    """The voxels of a .nii or .nii.gz file whose value is greater than `above`."""
    above = as_number(above, "above")
    image, values = _read_volume(path)
    # In the file's own precision, so that a voxel saved as 0.1 is not above 0.1.
    with np.errstate(over="ignore"):
        cut = values.dtype.type(above) if values.dtype.kind == "f" else above
    indices = np.argwhere(values > cut)
    if not len(indices):
        highest = np.fmax.reduce(values, axis=None)
        raise InputError(f"no voxel of {path} is above {above:g}; the highest is {highest:g}")
    affine = image.affine * _MILLIMETRES.get(int(image.header["xyzt_units"]) % 8, 1.0)
    affine[3, 3] = 1
    if not np.isfinite(affine).all() or not np.linalg.det(affine):
        raise InputError(f"the affine of {path} does not give each voxel a place of its own")
    shape = tuple(map(int, image.shape))
    return Voxels(indices=indices, affine=affine, shape=shape, header=image.header.copy())


def _read_volume(path: str | os.PathLike[str]) -> tuple[Any, Any]:
    nibabel = _nibabel()
    refusals = nibabel.filebasedimages.ImageFileError, nibabel.spatialimages.HeaderDataError
    try:
        image = nibabel.load(path)
        if not isinstance(image, nibabel.Nifti1Pair):
            raise InputError(f"{path} is not a NIfTI volume of voxels")
        if (count := np.prod(image.shape[3:], dtype=int)) != 1:
            raise InputError(f"{path} holds {count} volumes; save the one to cluster on its own")
        if image.get_data_dtype().kind not in "iuf":
            raise InputError(f"the voxels of {path} are not real numbers")
        require_memory(9 * int(np.prod(image.shape, dtype=float)), f"the volume in {path}")
        return image, np.asarray(image.dataobj).reshape((*image.shape, 1, 1)[:3])
    except (OSError, EOFError, zlib.error, *refusals) as error:
        raise InputError(f"cannot read {path} as NIfTI: {' '.join(str(error).split())}") from error


def write_label_volume(
    clustering: ModeClustering, voxels: Voxels, path: str | os.PathLike[str]
) -> None:
    """Write each voxel's cluster, and 0 elsewhere, on the grid that the voxels came from."""
    if not is_nifti(path):
        raise InputError(f"{path} must end in .nii or .nii.gz")
    if len(clustering.numbers) != len(voxels.indices):
        raise InputError(
            f"clustering has {len(clustering.numbers)} points for {len(voxels.indices)} voxels"
        )
    nibabel = _nibabel()
    volume = np.zeros((*voxels.shape, 1, 1)[:3], np.int32, order="F")
    volume[tuple(voxels.indices.T)] = clustering.numbers
    is_wide = isinstance(voxels.header, nibabel.Nifti2Header)
    kind = nibabel.Nifti2Image if is_wide else nibabel.Nifti1Image
    image = kind(volume.reshape(voxels.shape), None, voxels.header, dtype=np.int32)
    # The geometry is kept, but not what described the old values.
    image.header.set_intent("label")
    image.header.extensions.clear()
    image.header["cal_min"], image.header["cal_max"] = 0, clustering.n_clusters
    image.header["descrip"] = b"mode clusters"
    with atomic_path(path) as scratch:
        image.to_filename(scratch)
