//! Setting each element to a function of other buffers and values.

use focal_runtime::{
    Buffer, ClFunction, ClType, Error, ErrorKind, Event, Queue, ReadOnly, Result, Ulong8, Writable,
    cl_kernels,
};

use crate::call::{Call, Sealed};
use crate::operands::{List, MOST_OPERANDS, Operands};
use crate::place::Place;

#[cl_kernels("kernels/assign.cl", define = ["FOCAL_GROUP=1"])]
mod kernels {}

use kernels::types::Packed;

/// Element-wise work on a [`Buffer`].
pub trait Assign<T: ClType>: Sealed {
    /// Sets each element to `function` of the arguments, without blocking.
    ///
    /// Each argument is a buffer that is just as long, one value for all elements, or
    /// [`Positions`](crate::Positions). The buffers may be this one, or overlap it. The values
    /// may take 512 bytes in all.
    fn assign<F, P>(&self, q: &Queue, function: F, arguments: impl Operands<P>) -> Result<Event>
    where
        F: ClFunction<P, Output = T>;
}

impl<T: ClType, A: Writable> Assign<T> for Buffer<T, A> {
    fn assign<F, P>(&self, q: &Queue, function: F, arguments: impl Operands<P>) -> Result<Event>
    where
        F: ClFunction<P, Output = T>,
    {
        Call::run(q, "assign", |call| {
            let mut list = List::new(call, self)?;
            arguments.add_all(&mut list)?;
            let packed = pack(&list.values)?;
            if self.is_empty() {
                return q.marker();
            }
            let shape = call.plan.elementwise().streaming(4);
            let options = list
                .take_options()
                .declare_type::<T>("Result")
                .function("users_function", function);
            let kernel =
                kernels::Assign::with_options(q.context(), &call.options("", shape, options))?;

            let out = Place::of(self);
            let unused = Place::nowhere(q.context());
            let inputs: [&Place<ReadOnly>; MOST_OPERANDS] =
                std::array::from_fn(|operand| list.inputs.get(operand).unwrap_or(&unused));
            let arguments = kernels::AssignArgs {
                len: self.len() as u64,
                out: &out.bytes,
                out_offset: out.offset,
                packed,
                offsets: Ulong8::from(inputs.map(|input| input.offset)),
                bytes0: &inputs[0].bytes,
                bytes1: &inputs[1].bytes,
                bytes2: &inputs[2].bytes,
                bytes3: &inputs[3].bytes,
                bytes4: &inputs[4].bytes,
                bytes5: &inputs[5].bytes,
                bytes6: &inputs[6].bytes,
                bytes7: &inputs[7].bytes,
            };
            kernel.launch_named(q, shape.range(self.len()), arguments)
        })
    }
}

fn pack(values: &[u8]) -> Result<Packed> {
    let mut packed = Packed::default();
    let Some(start) = bytemuck::bytes_of_mut(&mut packed).get_mut(..values.len()) else {
        let message = format!(
            "the arguments that are values take {} bytes, and the limit is {}",
            values.len(),
            size_of::<Packed>()
        );
        return Err(Error::new(ErrorKind::InvalidInput, message));
    };
    start.copy_from_slice(values);
    Ok(packed)
}
