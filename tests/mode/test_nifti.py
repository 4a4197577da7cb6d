"""Reading voxels, clustering them in millimetres, and writing labels."""

import pickle
import sys

import nibabel as nib
import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial.transform import Rotation
from support import naive_mode as naive

import rbridge_dendro as rd
from rbridge_dendro.mode.nifti import read_voxels, write_label_volume

VALUES = np.random.default_rng(0).random((9, 10, 11)).astype(np.float32)


def saved(path, values=VALUES, spacing=2.0, tilt=0, unit="mm", kind=nib.Nifti1Image):
    affine = np.eye(4)
    affine[:3, :3] = Rotation.from_rotvec([tilt, tilt / 2, 0]).as_matrix() * spacing
    affine[:3, 3] = np.multiply([-45.1, 63.3, -36.7], spacing)
    image = kind(values, affine)
    image.header.set_xyzt_units(unit)
    image.header.set_intent("z score")
    image.set_qform(affine, "scanner")
    image.set_sform(affine, "mni")
    image.to_filename(path)
    return path


def face_clusters(mask):
    """Connected voxels, without those that stand alone."""
    labels = ndimage.label(mask)[0][mask]
    return naive.by_first_appearance(np.where(np.bincount(labels)[labels] > 1, labels, 0))


@pytest.mark.parametrize("tilt", [0, 0.3])
@pytest.mark.parametrize("spacing", [2, 2.4, 0.7, 1.1, 0.4296875])
def test_a_radius_of_one_voxel_reaches_exactly_the_face_neighbours(tmp_path, spacing, tilt):
    voxels = read_voxels(saved(tmp_path / "map.nii", spacing=spacing, tilt=tilt), 0.75)
    assert voxels.cluster(spacing, 1).labels.tolist() == face_clusters(VALUES > 0.75)
    strict = voxels.cluster(spacing, 1, strict=True)
    assert strict.n_clusters == strict.n_dense > 0
    assert voxels.cluster(spacing / 2, 1).hint.endswith(f"radius {spacing}.")


@pytest.mark.parametrize(("unit", "spacing"), [("meter", 0.002), ("micron", 2000), ("unknown", 2)])
def test_points_are_in_millimetres(tmp_path, unit, spacing):
    voxels = read_voxels(saved(tmp_path / "map.nii", spacing=spacing, unit=unit), 0.75)
    expected = 2 * (np.argwhere(VALUES > 0.75) + np.array([-45.1, 63.3, -36.7]))
    np.testing.assert_allclose(voxels.points, expected, rtol=1e-6)
    assert voxels.cluster(2, 1).labels.tolist() == face_clusters(VALUES > 0.75)
    assert pickle.loads(pickle.dumps(voxels)) == voxels


@pytest.mark.parametrize("shear", [0, 0.5])
def test_unequal_and_sheared_grids_are_measured_in_space(tmp_path, shear):
    affine = np.diag([-1.5, 2, 3.25, 1])
    affine[0, 1] = shear
    nib.Nifti1Image(VALUES, affine).to_filename(tmp_path / "map.nii")
    points = nib.affines.apply_affine(affine, np.argwhere(VALUES > 0.75))
    found = read_voxels(tmp_path / "map.nii", 0.75).cluster(3.3, 2, start_radius=2.1, step=0.6)
    assert found.labels.tolist() == naive.mode_labels(points, [3.3], 2)
    assert (found.radius, found.points.tolist()) == (3.3, points.tolist())


@pytest.mark.parametrize("kind", [nib.Nifti1Image, nib.Nifti2Image])
@pytest.mark.parametrize("values", [VALUES, VALUES[..., np.newaxis], VALUES[0]])
def test_the_label_volume_lies_on_the_same_grid(tmp_path, values, kind):
    source = saved(tmp_path / "map.nii.gz", values, tilt=0.2, kind=kind)
    voxels = read_voxels(source, 0.75)
    write_label_volume(voxels.cluster(2, 1), voxels, tmp_path / "labels.nii.gz")
    before, after = nib.load(source), nib.load(tmp_path / "labels.nii.gz")
    labels = np.asarray(after.dataobj)
    assert (type(after), labels.shape, labels.dtype) == (kind, values.shape, np.int32)
    assert labels[values > 0.75].tolist() == face_clusters(values > 0.75)
    assert not labels[values <= 0.75].any()
    assert np.array_equal(after.affine, before.affine)
    assert np.array_equal(after.get_qform(), before.get_qform())
    assert (after.header["sform_code"], after.header.get_intent()[0]) == (4, "label")


def test_values_are_compared_as_they_were_meant(tmp_path):
    values = np.array([[[0.1, np.nan, 0.2, -3]]], np.float32)
    assert read_voxels(saved(tmp_path / "a.nii", values), 0.1).indices.tolist() == [[0, 0, 2]]
    scaled = nib.Nifti1Image(np.array([[[10, 11, 30, 31]]], np.int16), np.eye(4))
    scaled.header.set_slope_inter(0.5, -10)
    scaled.to_filename(tmp_path / "b.nii")
    voxels = read_voxels(tmp_path / "b.nii", 0)
    write_label_volume(voxels.cluster(1, 1), voxels, tmp_path / "labels.nii")
    assert nib.load(tmp_path / "labels.nii").get_fdata().ravel().tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (np.stack([VALUES, VALUES], axis=3), "holds 2 volumes"),
        (VALUES.astype(np.complex64), "not real numbers"),
        (np.full((2, 2, 2), 0.25), "no voxel .* is above 0.75; the highest is 0.25"),
    ],
)
def test_unusable_volumes_are_refused(tmp_path, values, message):
    with pytest.raises(rd.InputError, match=message):
        read_voxels(saved(tmp_path / "map.nii", values), 0.75)


@pytest.mark.parametrize("name", ["map.nii", "map.nii.gz"])
@pytest.mark.parametrize("kept", [0, 100, 1000])
def test_a_file_cut_short_is_refused(tmp_path, name, kept):
    path = saved(tmp_path / name)
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(rd.InputError, match=r"cannot read .* as NIfTI"):
        read_voxels(path, 0)


def test_labels_must_fit_the_voxels_and_the_file_name(tmp_path):
    voxels = read_voxels(saved(tmp_path / "map.nii"), 0.75)
    with pytest.raises(rd.InputError, match="has 2 points for"):
        write_label_volume(rd.mode_cluster([0, 1], 1, 1), voxels, tmp_path / "labels.nii")
    with pytest.raises(rd.InputError, match=r"must end in \.nii"):
        write_label_volume(voxels.cluster(2, 1), voxels, tmp_path / "labels.csv")


def test_without_nibabel_the_error_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "nibabel", None)
    with pytest.raises(rd.MissingDependencyError, match=r"pip install nibabel$"):
        read_voxels("map.nii", 0)


def test_an_unknown_unit_is_taken_for_millimetres(tmp_path):
    image = nib.Nifti1Image(VALUES, np.diag([2.0, 2, 2, 1]))
    image.header["xyzt_units"] = 255
    image.to_filename(tmp_path / "z.nii")
    voxels = rd.read_voxels(tmp_path / "z.nii", 0.5)
    np.testing.assert_array_equal(voxels.points, 2 * np.argwhere(VALUES > 0.5))
