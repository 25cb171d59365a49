//! Safe code can't add a choice to a generic type, even from inside the module.

#[focal_runtime::cl_kernels("kernels/unknown_type.cl", generic(real = [f64]))]
mod kernels {
    impl __focal::__SealedReal for u8 {}
}

fn main() {}
