//! The markers that say which parameters a buffer or image fits. They restrict no transfer.

use std::fmt::Debug;

mod sealed {
    pub trait Sealed {
        const IS_READABLE: bool = true;
        const IS_WRITABLE: bool = true;
    }
}

/// One of [`ReadWrite`], [`ReadOnly`] and [`WriteOnly`].
pub trait Access: sealed::Sealed + Copy + Debug + Send + Sync + 'static {}

/// Fits a parameter that the kernel only reads: `global const`, `constant` or `read_only`.
#[diagnostic::on_unimplemented(
    message = "the kernel reads this parameter, but the argument is `{Self}`",
    label = "must be `ReadWrite` or `ReadOnly`"
)]
pub trait Readable: Access {}

/// Fits a parameter that the kernel may write: `global` without `const`, or `write_only`.
#[diagnostic::on_unimplemented(
    message = "the kernel may write through this parameter, but the argument is `{Self}`",
    label = "must be `ReadWrite` or `WriteOnly`",
    note = "if the kernel only reads it, declare the pointer `const` there"
)]
pub trait Writable: Access {}

/// Fits every parameter. The default.
#[derive(Clone, Copy, Debug)]
pub enum ReadWrite {}

/// Fits only parameters that the kernel can't write through.
#[derive(Clone, Copy, Debug)]
pub enum ReadOnly {}

/// Fits only parameters that the kernel can write through.
#[derive(Clone, Copy, Debug)]
pub enum WriteOnly {}

impl sealed::Sealed for ReadWrite {}
impl sealed::Sealed for ReadOnly {
    const IS_WRITABLE: bool = false;
}
impl sealed::Sealed for WriteOnly {
    const IS_READABLE: bool = false;
}
impl Access for ReadWrite {}
impl Access for ReadOnly {}
impl Access for WriteOnly {}
impl Readable for ReadWrite {}
impl Readable for ReadOnly {}
impl Writable for ReadWrite {}
impl Writable for WriteOnly {}
