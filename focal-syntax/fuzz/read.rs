//! Reads any bytes as OpenCL C. A panic, a stack overflow or a hang is a fault.

#![no_main]

use focal_syntax::{Options, Std, read_text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // No file is there, so an include finds one only by an absolute path.
    let path = "no-such-folder/fuzz.cl".as_ref();
    let options = match bytes.len() % 4 {
        0 => Options::new()
            .std(Std::Cl20)
            .generic("real", "float")
            .host_type("state"),
        1 => Options::new().guards(true).strict(true),
        _ => Options::new(),
    };
    if let Err(errors) = read_text(path, &String::from_utf8_lossy(bytes), &options) {
        assert!(!errors.to_string().is_empty());
    }
});
