//! Images of every shape and pixel type, and samplers.

use std::fmt::Debug;

use focal_runtime::ErrorKind::{Conflict, InvalidInput, OutOfBounds, Unsupported};
use focal_runtime::{
    Addressing, Buffer, Filter, Float2, Float4, Image1D, Image1DArray, Image1DBuffer, Image2D,
    Image2DArray, Image2DDepth, Image3D, Pixel, Queue, Result, Sampler, Unorm8,
};

use crate::kernels::{EveryShape, Indices, Invert, Sample};
use crate::support::{refused, start};

fn regions<P: Pixel + PartialEq + Debug>(q: &Queue, of: fn(u8) -> P) -> Result<()> {
    let image = Image2D::from_slice(q, [4, 3], &(0..12).map(of).collect::<Vec<P>>())?;
    image.write_region(q, [1, 1], [1, 2], &[of(50), of(51)])?;
    let mut corner = [of(0); 4];
    image.read_region(q, [1, 1], [2, 2], &mut corner)?;
    assert_eq!(corner, [50, 6, 51, 10].map(of));

    let copy = Image2D::zeroed(q, [4, 3])?;
    copy.copy_from(q, &image)?;
    image.fill(q, of(9))?;
    assert_eq!(
        copy.to_vec(q)?,
        [0, 1, 2, 3, 4, 50, 6, 7, 8, 51, 10, 11].map(of)
    );
    assert_eq!(image.to_vec(q)?, [of(9); 12]);
    Ok(())
}

#[test]
fn regions_of_each_pixel_type_round_trip() -> Result<()> {
    let (_, q) = start();
    regions(&q, |i| i)?;
    regions(&q, |i| -i16::from(i))?;
    regions(&q, |i| f32::from(i) / 7.0)?;
    regions(&q, |i| [i, 1, 2, 3])?;
    regions(&q, |i| [u16::from(i) << 8; 4])?;
    regions(&q, |i| [i32::from(i) << 20; 4])?;
    regions(&q, |i| [Unorm8(i); 4])?;
    regions(&q, |i| Float4::from([f32::from(i), 0.1, 0.2, 0.3]))
}

#[test]
fn a_kernel_reads_every_shape() -> Result<()> {
    let (ctx, q) = start();
    let ramp = |count: i32| (0..count).map(|i| [100 * count + i; 4]).collect::<Vec<_>>();
    let line = Image1D::from_slice(&q, 3, &ramp(3))?.into_read_only();
    let lines = Image1DArray::from_slice(&q, [3, 2], &ramp(6))?;
    let flat = Image1DBuffer::from_slice(&q, 4, &ramp(4))?;
    let planes = Image2DArray::from_slice(&q, [3, 2, 2], &ramp(12))?;
    let volume = Image3D::from_slice(&q, [3, 3, 2], &ramp(18))?;
    let out = Buffer::zeroed(&q, 5)?;
    EveryShape::new(&ctx)?.launch(&q, 1, &line, &lines, &flat, &planes, &volume, &out)?;
    assert_eq!(out.to_vec(&q)?, [302, 605, 402, 1211, 1814]);
    assert_eq!(lines.to_vec(&q)?, ramp(6));
    assert_eq!(planes.to_vec(&q)?, ramp(12));
    assert_eq!(volume.to_vec(&q)?, ramp(18));
    Ok(())
}

#[test]
fn images_and_buffers_exchange_and_share_bytes() -> Result<()> {
    let (ctx, q) = start();
    let buffer = Buffer::zeroed(&q, 16)?;
    let back = Buffer::<i32>::zeroed(&q, 16)?;
    let over = Image1DBuffer::<[i32; 4]>::from_buffer(&q, &buffer)?;
    let plane = Image2D::<[i32; 4]>::zeroed(&q, [2, 2])?;
    Indices::new(&ctx)?.launch(&q, 16, &buffer)?;
    plane.copy_from_buffer(&q, &buffer)?;
    plane.copy_to_buffer(&q, &back)?;
    assert_eq!(over.to_vec(&q)?[3], [12, 13, 14, 15]);
    assert_eq!(over.to_vec(&q)?, plane.to_vec(&q)?);
    assert_eq!(back.to_vec(&q)?, buffer.to_vec(&q)?);
    refused(
        plane.copy_from_buffer(&q, &back.slice(1..)?),
        OutOfBounds,
        &["60 bytes", "64"],
    );
    Ok(())
}

#[test]
fn samplers_address_filter_and_normalise() -> Result<()> {
    use {Addressing::*, Filter::*};
    let (ctx, q) = start();
    let image = Image2D::from_slice(&q, [2, 1], &[[2.0_f32; 4], [4.0; 4]])?;
    let sample = Sample::new(&ctx)?;
    let out = Buffer::zeroed(&q, 1)?;
    for (sampler, x, expected) in [
        (Sampler::new(&ctx, ClampToEdge, Nearest)?, 9.0, 4.0),
        (Sampler::new(&ctx, Clamp, Nearest)?, 9.0, 0.0),
        (Sampler::new(&ctx, ClampToEdge, Linear)?, 1.0, 3.0),
        (Sampler::normalized(&ctx, None, Nearest)?, 0.75, 4.0),
        (Sampler::normalized(&ctx, Repeat, Nearest)?, 1.25, 2.0),
        (
            Sampler::normalized(&ctx, MirroredRepeat, Nearest)?,
            1.25,
            4.0,
        ),
    ] {
        sample.launch(&q, 1, &image, &sampler, Float2::from([x, 0.5]), &out)?;
        assert_eq!(out.to_vec(&q)?[0][0], expected, "at {x}");
    }
    refused(
        Sampler::new(&ctx, Repeat, Nearest),
        InvalidInput,
        &["Sampler::normalized"],
    );
    Ok(())
}

#[test]
fn wrong_formats_sizes_and_regions_change_nothing() -> Result<()> {
    let (ctx, q) = start();
    refused(
        Image2D::<[f32; 3]>::zeroed(&q, [2, 2]),
        Unsupported,
        &["`[f32; 3]`", "supports: ", "[f32; 4]"],
    );
    refused(
        Image2DDepth::<u8>::zeroed(&q, [2, 2]),
        Unsupported,
        &["`u8`"],
    );
    refused(
        Image2D::<[u8; 4]>::zeroed(&q, [0, 2]),
        InvalidInput,
        &["[0, 2]", "from 1 up to"],
    );
    refused(
        Image2D::<[u8; 4]>::zeroed(&q, [usize::MAX; 2]),
        InvalidInput,
        &["from 1 up to"],
    );
    refused(
        Image2D::from_slice(&q, [2, 2], &[[0_u8; 4]; 3]),
        OutOfBounds,
        &["3 elements", "4 are needed"],
    );

    let image = Image2D::from_slice(&q, [2, 1], &[[1_u8; 4]; 2])?;
    refused(
        image.write_region(&q, [1, 0], [2, 1], &[[0; 4]; 2]),
        OutOfBounds,
        &["[2, 1] at [1, 0]"],
    );
    refused(
        image.copy_from(&q, &Image2D::zeroed(&q, [1, 2])?),
        OutOfBounds,
        &["[1, 2]", "[2, 1]"],
    );
    refused(
        Invert::new(&ctx)?.launch(&q, [2, 1], &image, &image),
        Conflict,
        &["`from`", "`to`", "an image"],
    );
    assert_eq!(image.to_vec(&q)?, [[1; 4]; 2]);
    Ok(())
}
