//! The user's items in the module can't reach the handles of kernels and stored launches.

#[focal_runtime::cl_kernels("kernels/monitors.cl")]
mod kernels {
    fn swap_kernels(plain: Plain, mut narrow: Narrow) {
        narrow.kernel = plain.kernel;
    }

    fn swap_launches(plain: PlainLaunch, mut narrow: NarrowLaunch) {
        narrow.launch = plain.launch;
    }
}

fn main() {}
