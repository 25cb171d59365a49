//! Safe code can't implement the traits that say what an argument is.

use focal_runtime::__private::{Accepts, Arg, Argument, Short};

struct Mine;

impl Argument for Mine {
    fn arg(&self) -> Arg<'_> {
        Arg::value(&0_u64)
    }
}

impl Short for Mine {
    type Tuple = ();
}

impl Accepts<Mine> for Mine {}

fn main() {}
