//! Other crates' arrays and pictures.

use focal_runtime::ErrorKind::OutOfBounds;
use focal_runtime::image_025::{FromImage, ToImage};
use focal_runtime::ndarray_017::{ArrayTransfers, FromArray};
use focal_runtime::{Buffer, Image2D, Result};
use ndarray::{Array2, array, s};

use crate::kernels::Invert;
use crate::support::{refused, start};

#[test]
fn views_of_any_stride_go_to_and_from_buffers() -> Result<()> {
    let (_, q) = start();
    let matrix = array![[1, 2, 3], [4, 5, 6]];
    for (view, expected) in [
        (matrix.view(), &[1, 2, 3, 4, 5, 6][..]),
        (matrix.t(), &[1, 4, 2, 5, 3, 6]),
        (matrix.slice(s![..;-1, ..;2]), &[4, 6, 1, 3]),
        (matrix.slice(s![..0, ..]), &[]),
    ] {
        let buffer = Buffer::from_array(&q, &view)?;
        assert_eq!(buffer.to_vec(&q)?, expected);
        assert_eq!(buffer.to_array(&q, view.dim())?, view);
    }

    let buffer = Buffer::zeroed(&q, 4)?;
    let mut out = Array2::zeros((2, 3));
    buffer.write_array(&q, &array![7, 8].broadcast((2, 2)).unwrap())?;
    buffer.read_array(&q, &mut out.slice_mut(s![.., ..;-2]))?;
    refused(
        buffer.read_array(&q, &mut out),
        OutOfBounds,
        &["6 elements", "4"],
    );
    refused(
        buffer.to_array(&q, (usize::MAX, 2)),
        OutOfBounds,
        &["4 elements"],
    );
    assert_eq!(out, array![[8, 0, 7], [8, 0, 7]]);
    Ok(())
}

#[test]
fn a_picture_goes_through_a_kernel_and_back() -> Result<()> {
    let (ctx, q) = start();
    let picture = image::RgbaImage::from_fn(5, 3, |x, y| image::Rgba([x as u8, y as u8, 9, 255]));
    let from = Image2D::<[u8; 4]>::from_image(&q, &picture)?;
    let to = Image2D::<[u8; 4]>::zeroed(&q, [5, 3])?;
    Invert::new(&ctx)?.launch(&q, [5, 3], &from, &to)?;
    assert_eq!(to.to_image(&q)?[(4, 2)], image::Rgba([251, 253, 246, 0]));
    Ok(())
}
