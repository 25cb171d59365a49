//! Vectors, `Half`, `Bool` and `#[derive(ClType)]`.

use focal_runtime::*;

use crate::support::lacking::Capability::Doubles;

#[cl_kernels("tests/kernels/vectors.cl")]
mod kernels {}

#[test]
fn every_vector_has_the_devices_size_and_alignment() -> Result<()> {
    macro_rules! layouts {
        ($($vector:ty)*) => { [$([size_of::<$vector>() as u32, align_of::<$vector>() as u32]),*] };
    }
    let host = layouts!(
        Char2 Char3 Char4 Char8 Char16 Uchar2 Uchar3 Uchar4 Uchar8 Uchar16
        Short2 Short3 Short4 Short8 Short16 Ushort2 Ushort3 Ushort4 Ushort8 Ushort16
        Int2 Int3 Int4 Int8 Int16 Uint2 Uint3 Uint4 Uint8 Uint16
        Long2 Long3 Long4 Long8 Long16 Ulong2 Ulong3 Ulong4 Ulong8 Ulong16
        Float2 Float3 Float4 Float8 Float16
    );
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let device = Buffer::zeroed(&queue, host.len())?;
    kernels::Layouts::new(&ctx)?.launch(&queue, 1, &device)?;
    assert_eq!(device.to_vec(&queue)?, host);
    assert_eq!(layouts!(Half2 Half3 Half4 Half8 Half16), host[10..15]);

    if let Some(kernel) = Doubles.needed_for(&ctx, kernels::DoubleLayouts::new(&ctx))? {
        kernel.launch(&queue, 1, &device)?;
        let doubles = layouts!(Double2 Double3 Double4 Double8 Double16);
        assert_eq!(device.to_vec(&queue)?[..5], doubles);
    }
    Ok(())
}

#[test]
fn integer_lanes_wrap_as_on_the_device() -> Result<()> {
    let left = Uchar3::from([250, 3, 128]);
    let right = Uchar3::from([10, 7, 2]);
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let out = Buffer::zeroed(&queue, 5)?;
    kernels::Arithmetic::new(&ctx)?.launch(&queue, 1, left, right, &out)?;
    assert_eq!(
        out.to_vec(&queue)?,
        [
            left + right,
            left - right,
            left * right,
            left / right,
            -left
        ]
    );
    assert_eq!(Int2::splat(i32::MIN) / -1, Int2::splat(i32::MIN));
    Ok(())
}

#[test]
fn vectors_index_convert_and_mix_with_scalars() {
    let mut vector = Float3::from([1.0, 2.0, 4.0]);
    vector[0] = vector[2] * 2.0;
    vector -= 1.0;
    assert_eq!(<[f32; 3]>::from(vector), [7.0, 1.0, 3.0]);
    assert_eq!(
        (21.0 / vector + vector * 2.0).to_array(),
        [17.0, 23.0, 13.0]
    );
    assert_eq!(vector.iter().sum::<f32>(), 11.0);
}

#[test]
fn the_fourth_lane_of_a_three_vector_is_ignored() {
    let written: Float3 = bytemuck::cast([1.0, 2.0, 3.0, f32::NAN]);
    assert_eq!(written, Float3::new([1.0, 2.0, 3.0]));
    assert_eq!(format!("{written:?}"), "Float3([1.0, 2.0, 3.0])");
}

#[test]
fn half_holds_the_devices_bits() -> Result<()> {
    let ctx = Context::new()?;
    let queue = ctx.queue();
    let halves = Buffer::from_slice(&queue, &[Half::from_bits(0x3e00)])?;
    kernels::DoubleHalves::new(&ctx)?.launch(&queue, 1, &halves)?;
    assert_eq!(halves.to_vec(&queue)?[0].to_bits(), 0x4200);
    Ok(())
}

#[test]
fn any_byte_but_zero_is_true() {
    let flags: [Bool; 3] = bytemuck::cast([0_u8, 1, 0xfe]);
    assert_eq!(flags, [false, true, true].map(Bool::from));
    assert_eq!(flags.map(bool::from), [false, true, true]);
}

#[test]
fn derived_types_go_through_buffers() -> Result<()> {
    #[derive(Clone, Copy, Debug, PartialEq, ClType)]
    #[repr(transparent)]
    struct Metres(f32);

    #[derive(Clone, Copy, Debug, PartialEq, ClType)]
    #[repr(C)]
    struct Path<T, const N: usize>(T, [T; N]);

    #[derive(Clone, Copy, Debug, PartialEq, ClType)]
    #[repr(C)]
    #[cl_type(own_pod, crate = focal_runtime)]
    struct Counted {
        path: Path<Metres, 2>,
        count: u32,
    }
    // SAFETY: the fields are four numbers of four bytes.
    #[allow(unsafe_code)]
    unsafe impl bytemuck::Zeroable for Counted {}
    // SAFETY: as above.
    #[allow(unsafe_code)]
    unsafe impl bytemuck::Pod for Counted {}

    let data = [Counted {
        path: Path(Metres(1.0), [Metres(2.0), Metres(3.0)]),
        count: 4,
    }];
    let queue = Context::new()?.queue();
    assert_eq!(Buffer::from_slice(&queue, &data)?.to_vec(&queue)?, data);
    Ok(())
}
