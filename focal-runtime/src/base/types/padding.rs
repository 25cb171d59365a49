//! Finding a struct's implicit padding, at compile time.

use super::cl_type::CRecord;

impl CRecord {
    /// Says where a struct has bytes that no field covers. Rust leaves those uninitialised.
    pub const fn padding(&self) -> Option<Message> {
        let mut message = Message {
            bytes: [0; Message::CAPACITY],
            len: 0,
        };
        let mut index = 0;
        while index < self.fields.len() {
            let field = &self.fields[index];
            index += 1;
            let next = if index < self.fields.len() {
                self.fields[index].offset
            } else {
                self.size
            };
            let gap = next - field.offset - field.size;
            if gap > 0 {
                if message.len == 0 {
                    message.push(&["`", self.name, "` has implicit padding: add a field"]);
                } else {
                    message.push(&[", and"]);
                }
                message.push(&[" `[u8; "]);
                message.push_number(gap);
                message.push(&["]` after `", field.name, "`"]);
            }
        }
        if message.len > 0 { Some(message) } else { None }
    }
}

/// Text that is put together at compile time, and cut short if it is too long.
pub struct Message {
    bytes: [u8; Message::CAPACITY],
    len: usize,
}

impl Message {
    const CAPACITY: usize = 512;

    /// The text.
    pub const fn as_str(&self) -> &str {
        match str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) => text,
            Err(_) => "",
        }
    }

    const fn push(&mut self, mut pieces: &[&str]) {
        while let [piece, rest @ ..] = pieces {
            if let Some((space, _)) = self
                .bytes
                .split_at_mut(self.len)
                .1
                .split_at_mut_checked(piece.len())
            {
                space.copy_from_slice(piece.as_bytes());
                self.len += piece.len();
            }
            pieces = rest;
        }
    }

    const fn push_number(&mut self, number: usize) {
        if number >= 10 {
            self.push_number(number / 10);
        }
        self.push(&["0123456789".split_at(number % 10).1.split_at(1).0]);
    }
}
