//! Keeps examples of the generated code in `snapshots/`, which `tests/crates` also compiles.
//!
//! `INSTA_UPDATE=always cargo test -p focal-macros` rewrites them.

use std::fs;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};

/// Leaves out the text that focal-syntax writes. That crate has its own tests for it.
struct Abridge;

impl VisitMut for Abridge {
    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        let name = field.member.to_token_stream().to_string();
        match name.as_str() {
            "layout" | "bounds" => field.expr = syn::parse_quote!("…"),
            "source" | "lines" => field.expr = syn::parse_quote!(&[]),
            _ => visit_mut::visit_field_value_mut(self, field),
        }
    }
}

fn pretty(tokens: TokenStream) -> String {
    let mut file = syn::parse2(tokens).unwrap();
    Abridge.visit_file_mut(&mut file);
    prettyplease::unparse(&file)
}

fn check(name: &str, code: &str) {
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, code);
    });
}

/// Binds `files`, which are names and texts, in a crate whose own path looks like a pattern.
fn bind_all(options: TokenStream, files: &[(&str, &str)]) -> String {
    let folder = tempfile::Builder::new()
        .prefix("my [crate] é")
        .tempdir()
        .unwrap();
    let root = folder.path().canonicalize().unwrap();
    for (name, text) in files {
        fs::write(root.join(name), text).unwrap();
    }
    // macOS leaves files like this one, and the pattern must skip them.
    fs::write(root.join("._example.cl"), [0, 5, 22, 7]).unwrap();
    let module = "mod kernels {}".parse().unwrap();
    let tokens = crate::kernels::cl_kernels(quote!("*.cl", #options), module, &root);
    let root = root.to_str().unwrap();
    pretty(tokens)
        .replace(&format!("{root}/"), "")
        .replace(root, ".")
}

fn bind(options: TokenStream, source: &str) -> String {
    bind_all(options, &[("example.cl", source)])
}

#[test]
fn kernel() {
    let source = "#define TILE 16
        /// Adds `a * x` to <y>.
        kernel void saxpy(float a, global const float* x, global float* y) {
            y[get_global_id(0)] += a * x[get_global_id(0)];
        }";
    check("kernel", &bind(quote!(), source));
}

#[test]
fn types() {
    let source = "typedef enum { WALL, FLUID = 4 } Cell;
        typedef struct { Cell cell; float3 at; union { uint bits; float value; }; } Body;";
    check("types", &bind(quote!(), source));
}

#[test]
fn generic() {
    let source = "typedef struct { int id; real mass; } Body;
        kernel void weigh(Body body, global pair* pairs) {
            pairs[pairs[0][0] > 0][1] = body.mass;
        }";
    check(
        "generic",
        &bind(
            quote!(generic(real = [f32, f64]), types(pair = [real; 2]), strict),
            source,
        ),
    );
}

#[test]
fn a_shared_header_is_written_once() {
    let header = format!(
        "#define TILE 16\ntypedef struct {{ int id; }} Body;\n// The long comment{}\n",
        ".".repeat(2000)
    );
    let includer = "#include \"common.h\"";
    let files = [
        ("common.h", header.as_str()),
        ("first.cl", includer),
        ("second.cl", includer),
    ];
    let code = bind_all(quote!(), &files);
    for text in [
        "const TILE",
        "struct Body",
        "types::Body;",
        "The long comment",
    ] {
        assert_eq!(code.matches(text).count(), 1, "{text} in {code}");
    }
}

#[test]
fn a_program_lists_the_functions_that_it_needs_from_other_files() {
    let files = [
        (
            "caller.cl",
            "int own(int x) { return abs(x) + helper(x) + inline_only(x); }",
        ),
        (
            "helpers.cl",
            "int helper(int x) { return x; } int unused(void) { return 0; }",
        ),
    ];
    let source = "int inline_only(int x) { return own(x); }";
    let code = bind_all(quote!(source = #source), &files);
    let lists: Vec<&str> = code
        .lines()
        .filter_map(|line| line.trim().strip_prefix("defined_elsewhere: "))
        .collect();
    assert_eq!(
        lists,
        [
            r#"&[("helper", "helpers.cl")],"#,
            "&[],",
            r#"&[("own", "caller.cl")],"#
        ]
    );
}

#[test]
fn a_type_that_the_file_defines_reaches_the_runtime_as_defines() {
    let options = quote!(generic(real = [f32: "real=float"], index = [u8]), define = ["N"]);
    let code = bind(options, "kernel void k(real x, index i) {}");
    assert!(
        code.contains(r#"defines: &[("N", "1"), ("real", "float")],"#),
        "{code}"
    );
    assert!(
        code.contains(r#"generics: &[("index", "uchar")],"#),
        "{code}"
    );
}

#[test]
fn derive() {
    let input = quote! {
        #[derive(Clone, Copy)]
        #[repr(C)]
        struct State { position: focal_runtime::Float2, weight: f64 }
    };
    let derived = crate::derive::cl_type(input.clone()).unwrap();
    check("derive", &pretty(quote!(#input #derived)));
}

#[test]
fn interface() {
    let input = quote! {
        pub struct Monitor<R: focal_runtime::ClType> { iter: u64, res: &focal_runtime::Buffer<R> }
    };
    check(
        "interface",
        &pretty(crate::interface::cl_interface(quote!(), input).unwrap()),
    );
}
