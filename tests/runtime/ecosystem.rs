//! Other crates' arrays, pictures and complex numbers.

use focal_runtime::ErrorKind::OutOfBounds;
use focal_runtime::image_025::{FromImage, ToImage};
use focal_runtime::ndarray_017::{ArrayTransfers, FromArray};
use focal_runtime::num_complex_04::{ComplexTransfers, FromComplex};
use focal_runtime::{Buffer, Double2, Float2, Image2D, Result};
use ndarray::{Array2, array, s};
use num_complex::Complex;

use crate::kernels::Invert;
use crate::support::{refused, start};

#[focal_runtime::cl_kernels("tests/runtime/kernels/complex/multiply.cl")]
mod complex {}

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

#[test]
fn complex_numbers_go_through_a_kernel_and_back() -> Result<()> {
    let (ctx, q) = start();
    let numbers = [Complex::new(1.0, 2.0), Complex::new(-3.0, 4.0)];
    let factor = Complex::new(2.0, 1.0);
    let buffer = Buffer::from_complex(&q, &numbers)?;
    complex::Multiply::new(&ctx)?.launch(&q, 2, factor.into(), &buffer)?;
    assert_eq!(buffer.to_complex_vec(&q)?, numbers.map(|z| z * factor));
    assert_eq!(Complex::from(buffer.get(&q, 0)?), Complex::new(0.0, 5.0));
    Ok(())
}

#[test]
fn complex_numbers_need_not_have_the_alignment_of_vectors() -> Result<()> {
    #[repr(C, align(16))]
    struct Shifted {
        shift: f64,
        numbers: [Complex<f64>; 2],
    }

    let (_, q) = start();
    let mut host = Shifted {
        shift: 0.0,
        numbers: [Complex::new(0.1, 0.2), Complex::new(0.3, 0.4)],
    };
    assert!(!host.numbers.as_ptr().cast::<Double2>().is_aligned());
    let buffer = Buffer::from_complex(&q, &host.numbers)?.into_read_only();
    assert_eq!(buffer.get(&q, 1)?, Double2::new([0.3, 0.4]));

    buffer.slice(1..)?.write_complex(&q, &host.numbers[..1])?;
    buffer.read_complex(&q, &mut host.numbers)?;
    assert_eq!(host.numbers, [Complex::new(0.1, 0.2); 2]);
    Ok(())
}

#[test]
fn complex_transfers_take_any_length_that_fits() -> Result<()> {
    let (_, q) = start();
    let empty = Buffer::<Float2>::from_complex(&q, &[])?;
    assert!(empty.to_complex_vec(&q)?.is_empty());

    let buffer = Buffer::<Float2>::zeroed(&q, 3)?;
    let mut two = [Complex::new(1.0, 2.0); 2];
    let words = ["has 2 elements", "3 are needed"];
    refused(buffer.write_complex(&q, &two), OutOfBounds, &words);
    refused(buffer.read_complex(&q, &mut two), OutOfBounds, &words);
    Ok(())
}

/// The conversions of `Complex` must leave no literal's type in doubt.
#[test]
fn other_conversions_of_vectors_are_still_inferred() {
    let from_lanes = Float2::from([1.0, 2.0]);
    let from_scalar: Double2 = 3.0.into();
    let lanes: [_; 2] = (from_lanes * 2.0 + Float2::from(1.0)).into();
    assert_eq!(lanes, [3.0, 5.0]);
    assert_eq!(Complex::from(from_scalar), Complex::new(3.0, 3.0));
    assert_eq!(Complex::from(3.0), Complex::new(3.0, 0.0));
}
