//! Descriptors for text that was read at run time. The macro writes the same for bound text.

use std::collections::HashMap;

use focal_syntax::bounds::Rigor;
use focal_syntax::{Access, Kernel, Number, Param, ParamKind as Declared, Program, Space};

use crate::base::descriptor::{
    Guarding, KernelDescriptor, ParamDescriptor, ParamKind, ProgramDescriptor, Stretch,
};

/// The integer macros and enum constants of a text, by name.
pub(super) type Constants = HashMap<String, i64>;

/// Describes the text of `read`, with the options of `bound`.
pub(super) fn program(read: &Program, bound: &ProgramDescriptor) -> ProgramDescriptor {
    let stretches = read.lines().iter().map(|span| Stretch {
        start: span.start() as usize,
        file: span.file().to_owned().into(),
        line: span.line() as usize,
    });
    ProgramDescriptor {
        identity: None,
        file: read.file().to_owned().into(),
        source: vec![read.source().to_owned().into()],
        stretches: stretches.collect(),
        host_declarations: bound.host_declarations.clone(),
        reading: bound.reading.clone(),
        defined_elsewhere: bound.defined_elsewhere,
    }
}

pub(super) fn kernel(read: &Kernel, file: &str) -> KernelDescriptor {
    KernelDescriptor {
        name: read.name().to_owned().into(),
        given_name: None,
        file: file.to_owned().into(),
        written: read.written().to_owned().into(),
        resolved: read.resolved().to_owned().into(),
        layout: read.layout().to_owned().into(),
        params: read.params().iter().map(parameter).collect(),
        bounds: read.facts().to_owned().into(),
        rigor: Rigor::Plain,
        guarding: Guarding::None,
    }
}

pub(super) fn parameter(read: &Param) -> ParamDescriptor {
    let sampler = ParamDescriptor {
        name: read.name().to_owned().into(),
        kind: ParamKind::Sampler,
        size: 0,
        written: false,
        restrict: false,
    };
    match read.kind() {
        Declared::Value(ty) => ParamDescriptor {
            kind: ParamKind::Value,
            size: ty.size() as usize,
            ..sampler
        },
        Declared::Pointer(pointer) => ParamDescriptor {
            kind: match pointer.space() {
                Space::Local => ParamKind::Local,
                Space::Constant => ParamKind::Constant,
                _ => ParamKind::Global,
            },
            size: pointer.pointee().size() as usize,
            written: pointer.space() == Space::Global && !pointer.is_const(),
            restrict: pointer.is_restrict(),
            ..sampler
        },
        Declared::Image(_, access) => ParamDescriptor {
            kind: ParamKind::Image,
            written: *access != Access::ReadOnly,
            ..sampler
        },
        _ => sampler,
    }
}

pub(super) fn constants(read: &Program) -> Constants {
    let mut constants = Constants::new();
    let mut define = |name: &str, value: Option<i128>| match value.map(i64::try_from) {
        Some(Ok(value)) => constants.insert(name.to_owned(), value),
        _ => constants.remove(name),
    };
    for definition in read.enums() {
        for variant in definition.variants() {
            define(variant.name(), Some(variant.value()));
        }
    }
    // A macro hides an enum's constant of the same name.
    for constant in read.constants() {
        match constant.value() {
            Number::Int(value) => define(constant.name(), Some(value)),
            _ => define(constant.name(), None),
        };
    }
    constants
}
