//! The saxpy example as a user of ocl writes it. `clean-build` compiles it as a crate of its own.

fn main() -> ocl::Result<()> {
    let n = 1_000_003;
    let a = 2.0_f32;
    let source = std::fs::read_to_string("kernels/saxpy.cl")?;
    let queue = ocl::ProQue::builder().src(source).dims(n).build()?;
    let x = queue.buffer_builder().fill_val(1.0_f32).build()?;
    let y = queue.create_buffer::<f32>()?;
    let saxpy = queue
        .kernel_builder("saxpy")
        .arg(a)
        .arg(&x)
        .arg(&y)
        .build()?;
    // SAFETY: both buffers have `n` elements.
    unsafe { saxpy.enq() }?;
    let mut out = vec![0.0; n];
    y.read(&mut out).enq()?;
    assert_eq!(out, vec![2.0; n]);
    Ok(())
}
