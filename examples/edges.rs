//! Blurs a picture and finds its edges, through images and a sampler, checked against the host.
//!
//! Usage: `edges [PICTURE]`. The picture is a PNG or JPEG. Without one, the example draws its own.
//! It writes the result to `target/edges.png`.

mod support;

use std::path::Path;

use focal_runtime::image_025::{FromImage, ToImage};
use focal_runtime::{Addressing, Context, Filter, Image2D, Sampler, Unorm8, cl_kernels};
use image::{
    DynamicImage, GrayImage, ImageDecoder, ImageReader, ImageResult, Luma, Rgba, RgbaImage,
};

#[cl_kernels("kernels/edges.cl")]
mod kernels {}

/// Reads a picture. Its contents decide the format, and its EXIF data says which way is up.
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
        let radius = (x as f32 - 160.0).hypot(y as f32 - 120.0);
        let ring = radius as u32 / 30;
        match ring {
            0 | 2 => Rgba([250, 200, 40, 255]),
            1 => Rgba([180, 20, 60, 255]),
            _ if (x / 40 + y / 40) % 2 == 0 => Rgba([20, 40, 120, 255]),
            _ => Rgba([90, 130, 170, 255]),
        }
    })
}

type Weights = [[f32; 3]; 3];

const BLUR: Weights = [[1.0, 2.0, 1.0], [2.0, 4.0, 2.0], [1.0, 2.0, 1.0]];
const SOBEL_ACROSS: Weights = [[-1.0, 0.0, 1.0], [-2.0, 0.0, 2.0], [-1.0, 0.0, 1.0]];
const SOBEL_DOWN: Weights = [[-1.0, -2.0, -1.0], [0.0, 0.0, 0.0], [1.0, 2.0, 1.0]];

/// The weighted sum of each point's 3 x 3 neighbourhood. Beyond the border, the border repeats.
fn convolve(values: &[f32], width: usize, weights: Weights) -> Vec<f32> {
    let height = values.len() / width;
    let mut sums = vec![0.0; values.len()];
    for (index, sum) in sums.iter_mut().enumerate() {
        for (row, row_weights) in weights.iter().enumerate() {
            for (column, weight) in row_weights.iter().enumerate() {
                let x = (index % width + column).clamp(1, width) - 1;
                let y = (index / width + row).clamp(1, height) - 1;
                *sum += weight * values[y * width + x];
            }
        }
    }
    sums
}

/// What the two kernels compute, on the host.
fn reference(picture: &RgbaImage) -> Vec<f32> {
    // The blur's weights add up to 16.
    let luminance = |pixel: &Rgba<u8>| {
        let [r, g, b, a] = pixel.0.map(|channel| f32::from(channel) / 255.0);
        a * (0.2126 * r + 0.7152 * g + 0.0722 * b) / 16.0
    };
    let width = picture.width() as usize;
    let grey: Vec<f32> = picture.pixels().map(luminance).collect();
    let blurred = convolve(&grey, width, BLUR);
    let across = convolve(&blurred, width, SOBEL_ACROSS);
    let down = convolve(&blurred, width, SOBEL_DOWN);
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
    let grey = Image2D::<f32>::zeroed(&q, size)?;
    let edges = Image2D::<f32>::zeroed(&q, size)?;
    let sampler = Sampler::new(&ctx, Addressing::ClampToEdge, Filter::Nearest)?;

    kernels::Blur::new(&ctx)?.launch(&q, size, &colour, &sampler, &grey)?;
    kernels::Sobel::new(&ctx)?.launch(&q, size, &grey, &sampler, &edges)?;

    let result = edges.to_image(&q)?;
    let path = support::output("edges.png")?;
    let level = |x, y| Luma([(result[(x, y)][0] * 255.0) as u8]);
    GrayImage::from_fn(picture.width(), picture.height(), level).save(&path)?;
    println!(
        "{} x {} pixels on {}; wrote {}",
        size[0],
        size[1],
        ctx.device(),
        path.display()
    );
    let error = support::max_error(result.into_raw(), reference(&picture));
    support::verdict("edges", error, 1e-4)
}

fn main() -> std::process::ExitCode {
    support::run(edges)
}
