# Making a crate outside the checkout, as a new user would. Source it after setup.sh.

# first_rust_block FILE: prints the first Rust block of a Markdown file.
first_rust_block() {
    awk '/^```/ && inside { exit } inside; /^```rust$/ { inside = 1 }' "$1"
}

# first_program FOLDER DEPENDENCIES: a crate whose main.rs is the README's first Rust block.
first_program() {
    local -r folder=$1 dependencies=$2
    mkdir -p "$folder/src" "$folder/kernels"
    cp kernels/saxpy.cl "$folder/kernels/"
    first_rust_block README.md >"$folder/src/main.rs"
    cat >"$folder/Cargo.toml" <<MANIFEST
[workspace]

[package]
name = "first-program"
edition = "2024"

[dependencies]
$dependencies
MANIFEST
}
