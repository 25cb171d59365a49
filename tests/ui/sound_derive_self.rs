//! `Self` in a field's type means the struct, so the padding after that field is found.

trait Length {
    const LEN: usize = 4;
}
impl<T> Length for T {}

#[derive(Clone, Copy, focal_runtime::ClType)]
#[repr(C)]
struct Body {
    flags: [u8; Self::LEN],
    mass: f32,
}

impl Body {
    const LEN: usize = 1;
}

fn main() {}
