//! The messages between a program and its worker. Each is a list of parts.
//!
//! | Message | Parts |
//! |---|---|
//! | The program's first | A name for each device |
//! | The worker's first | None if it has made its context, or else the reason why not |
//! | A job | The source, and the compiler's options |
//! | Its answer | The code of `clBuildProgram`, a log for each device, and then any binaries |

use std::io::{self, BufRead, Read, Write};

use crate::device::Device;
use crate::program::parts;

/// Each message begins with this. The user's code and the driver may print before it.
const OPENING: &[u8] = concat!("\0focal worker ", env!("CARGO_PKG_VERSION"), "\n").as_bytes();

pub(super) type Message = Vec<Vec<u8>>;

pub(super) fn send(output: &mut impl Write, message: &[impl AsRef<[u8]>]) -> io::Result<()> {
    let body = parts::encode(message);
    let len = (body.len() as u64).to_le_bytes();
    output.write_all(&[OPENING, &len, &body].concat())?;
    output.flush()
}

pub(super) fn receive(input: &mut impl BufRead) -> io::Result<Message> {
    let mut line: Vec<u8> = Vec::new();
    while !line.ends_with(OPENING) {
        line.clear();
        if input.read_until(b'\n', &mut line)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    let mut len = [0_u8; 8];
    input.read_exact(&mut len)?;
    let mut body: Vec<u8> = Vec::new();
    input.take(u64::from_le_bytes(len)).read_to_end(&mut body)?;
    match parts::decode(&body) {
        Some(message) => Ok(message.into_iter().map(<[u8]>::to_vec).collect()),
        None => Err(io::ErrorKind::InvalidData.into()),
    }
}

/// What both processes call a device. `all` are the machine's devices.
pub(super) fn name_of(device: &Device, all: &[Device]) -> String {
    let place = all.iter().position(|other| other == device);
    format!("{place:?} {:?}", device.compiler_identity())
}
