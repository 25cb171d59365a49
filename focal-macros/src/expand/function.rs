//! Writes the unit struct of a bound function, and the statics that describe it to the runtime.

use focal_syntax::functions::Callable;
use focal_syntax::{Type, TypeKind};

use super::code::emit;
use super::docs;
use super::function_names::FunctionNames;
use super::input::Input;
use super::rust_type::{TypeArguments, TypeConstructor};
use super::types::Types;
use crate::functions::Function;
use crate::names::upper_camel;

pub(super) struct FunctionType<'a> {
    function: &'a Function,
    impls: Vec<Impl>,
    /// The statics and type aliases, which go into `__focal::programs`.
    pub(super) statics: String,
}

/// The function with one list of parameter types.
struct Impl {
    /// The parameters' types, each followed by a comma.
    parameters: String,
    result: String,
    static_name: String,
}

impl<'a> FunctionType<'a> {
    /// `index` tells it from the module's other functions.
    pub(super) fn new(
        input: &Input,
        types: &mut Types<'a>,
        function: &'a Function,
        index: usize,
    ) -> Self {
        let instances = &function.instances;
        let mut statics = String::new();
        let mut rust_types = |label: &str, c_type: &dyn Fn(&'a Callable) -> &'a Type| {
            let c_types: Vec<&Type> = instances.iter().map(c_type).collect();
            let fallback_name = format!("{}_{label}", upper_camel(function.name()));
            let alias = format!("Function{index}_{label}");
            in_each_combination(types, &c_types, &fallback_name, alias, &mut statics)
        };
        let parameters: Vec<Vec<String>> = (0..instances[0].parameters().len())
            .map(|at| rust_types(&format!("arg{at}"), &|instance| &instance.parameters()[at]))
            .collect();
        let results = rust_types("result", &Callable::result);

        let mut impls = Vec::new();
        for &combination in &function.distinct {
            let instance = &instances[combination];
            let parameters = || parameters.iter().map(|types| &types[combination]);
            let result = results[combination].clone();
            let static_name = format!("FUNCTION_{index}_{combination}");
            let mut host_types = String::new();
            for name in instance.host_types() {
                let rust = types.host_type(name, TypeArguments::Of(combination));
                emit!(host_types, "({name:?}, {}),", c_type(&rust.text));
            }
            emit!(
                statics,
                "pub static {static_name}: StaticFunction = StaticFunction {{
                    program: &PROGRAM_{file}_{combination}, name: {name:?}, written: {written:?},
                    layout: {layout:?}, parameters: &[{c_parameters}], result: {c_result},
                    host_types: &[{host_types}], checks: Checks::{checks},
                }};",
                file = function.files[0],
                name = instance.name(),
                written = instance.written(),
                layout = instance.layout(),
                c_parameters = parameters().map(|ty| c_type(ty) + ",").collect::<String>(),
                c_result = c_type(&result),
                checks = checks(input),
            );
            impls.push(Impl {
                parameters: parameters().flat_map(|ty| [ty, ","]).collect(),
                result,
                static_name,
            });
        }
        Self {
            function,
            impls,
            statics,
        }
    }

    /// Writes what the module of the file with the index `file` has of it. The first file that has
    /// the function defines its type, and the others re-export that.
    pub(super) fn write(
        &self,
        out: &mut String,
        file: usize,
        modules: &[&str],
        names: &FunctionNames,
    ) {
        let files = &self.function.files;
        let name = names.of(self.function);
        if files[0] == file {
            self.write_struct(out, name);
        } else if files.contains(&file) {
            emit!(out, "pub use super::{}::{name};", modules[files[0]]);
        }
    }

    fn write_struct(&self, out: &mut String, name: &str) {
        let first = &self.function.instances[0];
        let place = first.place();
        let origin = format!(
            "The function {} of {}, for the kernels of a library to call.",
            docs::code(first.written()),
            docs::code(&format!("{}:{}", place.file(), place.line()))
        );
        let doc = docs::commented(first.doc(), &origin);
        emit!(
            out,
            "{doc} #[derive(Clone, Copy, Debug, Default)] pub struct {name};"
        );
        for Impl {
            parameters,
            result,
            static_name,
        } in &self.impls
        {
            emit!(
                out,
                "unsafe impl __rt::ClFunction<({parameters})> for {name} {{
                    type Output = {result};
                    const DESCRIPTION: &'static __rt::__private::StaticFunction =
                        &__focal::programs::{static_name};
                }}"
            );
        }
    }
}

/// The Rust type of one parameter or of the result, in each combination. One that depends on the
/// generic types goes through `alias`, which is added to `aliases`.
fn in_each_combination<'a>(
    types: &mut Types<'a>,
    c_types: &[&'a Type],
    fallback_name: &str,
    alias: String,
    aliases: &mut String,
) -> Vec<String> {
    if c_types
        .iter()
        .any(|ty| matches!(ty.kind(), TypeKind::Host(_)))
    {
        let rust_type = |(combination, &ty): (usize, &&'a Type)| match ty.kind() {
            TypeKind::Host(name) => types.host_type(name, TypeArguments::Of(combination)).text,
            _ => types.rust_type(&[ty], fallback_name).text,
        };
        return c_types.iter().enumerate().map(rust_type).collect();
    }
    let generics = types.generics();
    let rust = types.rust_type(c_types, fallback_name);
    if rust.generics.is_empty() {
        return vec![rust.text; c_types.len()];
    }
    emit!(
        aliases,
        "#[allow(type_alias_bounds)] pub type {alias}{} = {};",
        generics.parameters(&rust.generics),
        rust.text
    );
    let alias = TypeConstructor {
        name: alias,
        parameters: rust.generics,
        holds_repr_align: rust.holds_repr_align,
    };
    let chosen = |combination| TypeArguments::Of(combination);
    (0..c_types.len())
        .map(|combination| {
            alias
                .apply("__focal::programs", chosen(combination), generics)
                .text
        })
        .collect()
}

/// An expression that describes a Rust type to the runtime.
fn c_type(rust: &str) -> String {
    format!("<{rust} as __rt::ClType>::C_TYPE")
}

/// What the attribute asks of a kernel that calls the function.
fn checks(input: &Input) -> &'static str {
    if input.arguments.guarded {
        "Guarded"
    } else if input.arguments.strict {
        "StrictWithoutPointers"
    } else {
        "Plain"
    }
}
