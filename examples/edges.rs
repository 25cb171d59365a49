//! Blurs a picture and finds its edges, through images and a sampler, checked against the host.
//!
//! Usage: `edges [PICTURE]`, a PNG or JPEG; without one it draws its own. The result is `target/edges.png`.

mod support;

use std::path::Path;

use focal_runtime::image_025::{FromImage, ToImage};
use focal_runtime::{Addressing, Context, Filter, Image2D, Sampler, Unorm8, cl_kernels};
use image::{
    DynamicImage, GrayImage, ImageDecoder, ImageReader, ImageResult, Luma, Rgba, RgbaImage,
};

#[cl_kernels("kernels/edges.cl")]
mod kernels {}

/// By its contents rather than its name, and turned as a camera's EXIF data says.
fn open(path: &Path) -> ImageResult<RgbaImage> {
    let mut decoder = ImageReader::open(path)?
        .with_guessed_format()?
        .into_decoder()?;
    let orientation = decoder.orientation()?;
    image::Limits::default().reserve(decoder.total_bytes())?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    Ok(picture.into_rgba8())
}

/// Rings over a chequered board.
fn draw() -> RgbaImage {
    RgbaImage::from_fn(320, 240, |x, y| {
        match (x as f32 - 160.0).hypot(y as f32 - 120.0) as u32 / 30 {
            0 | 2 => Rgba([250, 200, 40, 255]),
            1 => Rgba([180, 20, 60, 255]),
            _ if (x / 40 + y / 40) % 2 == 0 => Rgba([20, 40, 120, 255]),
            _ => Rgba([90, 130, 170, 255]),
        }
    })
}

/// The sum of each point's 3 x 3 neighbourhood, clamped to the edges, under `weight`.
fn convolve(values: &[f32], width: usize, weight: impl Fn(isize, isize) -> isize) -> Vec<f32> {
    let near = |at: usize, by: isize, side: usize| at.saturating_add_signed(by).min(side - 1);
    let term = |i: usize, x: isize, y: isize| {
        weight(x, y) as f32
            * values[near(i / width, y, values.len() / width) * width + near(i % width, x, width)]
    };
    (0..values.len())
        .map(|i| (0..9).map(|k| term(i, k % 3 - 1, k / 3 - 1)).sum())
        .collect()
}

fn reference(picture: &RgbaImage) -> Vec<f32> {
    let luminance = |pixel: &Rgba<u8>| {
        let [r, g, b, a] = pixel.0.map(|channel| f32::from(channel) / 255.0);
        a * (0.2126 * r + 0.7152 * g + 0.0722 * b) / 16.0
    };
    let width = picture.width() as usize;
    let grey = convolve(
        &picture.pixels().map(luminance).collect::<Vec<f32>>(),
        width,
        |x, y| (2 - x * x) * (2 - y * y),
    );
    let (across, down) = (
        convolve(&grey, width, |x, y| x * (2 - y * y)),
        convolve(&grey, width, |x, y| y * (2 - x * x)),
    );
    across
        .iter()
        .zip(down)
        .map(|(across, down)| across.hypot(down))
        .collect()
}

fn edges() -> support::Outcome {
    let picture = match std::env::args_os().nth(1) {
        Some(path) => open(path.as_ref()).map_err(|error| {
            format!("{} can't be read as a PNG or JPEG: {error}", path.display())
        })?,
        None => draw(),
    };
    let ctx = Context::new()?;
    let q = ctx.queue();
    let colour = Image2D::<[Unorm8; 4]>::from_image(&q, &picture)?;
    let size = colour.size();
    let (grey, edges) = (
        Image2D::<f32>::zeroed(&q, size)?,
        Image2D::<f32>::zeroed(&q, size)?,
    );
    let edge = Sampler::new(&ctx, Addressing::ClampToEdge, Filter::Nearest)?;

    kernels::Blur::new(&ctx)?.launch(&q, size, &colour, &edge, &grey)?;
    kernels::Sobel::new(&ctx)?.launch(&q, size, &grey, &edge, &edges)?;

    let (result, path) = (edges.to_image(&q)?, support::output("edges.png")?);
    GrayImage::from_fn(picture.width(), picture.height(), |x, y| {
        Luma([(result[(x, y)][0] * 255.0) as u8])
    })
    .save(&path)?;
    println!(
        "{} x {} pixels on {}; wrote {}",
        size[0],
        size[1],
        ctx.device(),
        path.display()
    );
    support::verdict(
        "edges",
        support::max_error(result.into_raw(), reference(&picture)),
        1e-4,
    )
}

fn main() -> std::process::ExitCode {
    support::run(edges)
}
