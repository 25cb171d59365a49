//! A struct literal can't turn one instance of a generic interface into another.

use std::marker::PhantomData;

use focal_runtime::{Buffer, ClType, cl_interface};

#[cl_interface]
struct Monitor<R: ClType> {
    res: &Buffer<R>,
}

fn convert(wide: Monitor<f64>) -> Monitor<u8> {
    Monitor {
        launch: wide.launch,
        types: PhantomData,
    }
}

fn main() {}
