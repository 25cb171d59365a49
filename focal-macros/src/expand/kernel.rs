//! Writes the two types of a kernel: the kernel itself, and its stored launch.
//!
//! SAFETY (of every generated `unsafe` block): a type's handle is private and was loaded from that kernel's own
//! spec, and each argument list is written here from the same parameters, so it has their number, kinds and types.

use focal_syntax::Bound;

use super::parameter::{Parameter, parameters};
use super::types::Types;
use super::{Input, docs};
use crate::generics::Uses;
use crate::names::{Namespace, unraw};
use crate::read::Instances;

/// What the methods' module begins with. Type parameters never have these names.
pub(super) const IMPORTS: &str = "use __rt::__private::Arg as __Arg;";

const LAUNCH_SAFETY: &str =
    "\n\n# Safety\n\nThe kernel must stay within each pointer whose bound is unknown.";
const OPTIONS_SAFETY: &str = "\n\n# Safety\n\nThe options may void the kernel's bounds, so it must stay within its \
                              pointers in every launch.";

pub(super) struct Kernel<'a> {
    source: &'a focal_syntax::Kernel,
    name: &'a str,
    launch: &'a str,
    /// An expression for its `KernelSpec`.
    spec: String,
    parameters: Vec<Parameter>,
    /// The names of its Rust parameters that are not the kernel's: the queue, the events and the work size.
    own: [String; 3],
    /// `<Real: Real>` and `<Real>`, or nothing.
    generics: (String, String),
    strict: bool,
}

impl<'a> Kernel<'a> {
    pub(super) fn new(
        input: &Input,
        types: &mut Types,
        instances: &Instances<'a>,
        name: &'a str,
        launch: &'a str,
        spec: &str,
    ) -> Self {
        let generics = input.generics;
        let mut names = Namespace::default();
        let parameters = parameters(types, instances, name, &mut names);
        let uses = if instances.kernels.len() == generics.combinations {
            generics.every()
        } else {
            Uses::new()
        };
        Self {
            source: instances.kernels[0],
            name,
            launch,
            spec: format!("&super::__spec::{spec}[{}]", generics.index(&uses)),
            parameters,
            own: ["queue", "after", "range"].map(|own| names.claim(own)),
            generics: (generics.parameters(&uses), generics.arguments(&uses)),
            strict: input.arguments.strict,
        }
    }

    fn is_unsafe(&self) -> bool {
        self.strict
            && self
                .parameters
                .iter()
                .any(|it| matches!(it.bound, Some((Bound::Unknown, _))))
    }

    /// Whether it is safe to launch only because its bounds are checked.
    pub(super) fn relies_on_bounds(&self) -> bool {
        self.strict && !self.is_unsafe() && self.parameters.iter().any(|it| it.bound.is_some())
    }

    /// The keyword and the rustdoc that its launches have if they are unsafe.
    fn safety(&self) -> (&'static str, &'static str) {
        if self.is_unsafe() {
            ("unsafe", LAUNCH_SAFETY)
        } else {
            ("", "")
        }
    }

    pub(super) fn write_types(&self, out: &mut String) {
        let Self {
            source,
            name,
            launch,
            generics: (generics, arguments),
            ..
        } = self;
        let mut doc = format!(
            "The kernel `{}` of {}.\n\n```text\nkernel void {}\n```",
            source.name(),
            docs::code(source.place().file()),
            source.written().replace(['\n', '\r'], " "),
        );
        let bounds: Vec<&str> = self
            .parameters
            .iter()
            .filter_map(|it| Some(it.bound.as_ref()?.1.as_str()))
            .collect();
        if !bounds.is_empty() {
            emit!(doc, "\n\n# Bounds\n\n{}", bounds.join("\n"));
        }
        let marker = match arguments.get(1..arguments.len().saturating_sub(1)) {
            Some(all) => format!("types: ::core::marker::PhantomData<({all},)>"),
            None => String::new(),
        };
        emit!(
            *out,
            "{} #[derive(Clone, Debug)]
            pub struct {name}{generics} {{ kernel: __rt::Kernel, {marker} }}
            #[doc = \"A launch of [`{name}`] that keeps its work size and its arguments.\"] #[derive(Clone, Debug)]
            pub struct {launch}{generics} {{ launch: __rt::__private::Launch, {marker} }}",
            docs::commented(source.doc(), &doc),
        );
    }

    pub(super) fn write_methods(&self, out: &mut String) {
        // A struct that is a `ClType` only for listed types needs saying so.
        let hosts = self
            .parameters
            .iter()
            .filter_map(|it| it.generic_host.as_ref());
        let bounds: String = hosts.map(|host| format!("{host}: __rt::ClType,")).collect();
        let bounds = if bounds.is_empty() {
            bounds
        } else {
            format!("where {bounds}")
        };
        self.kernel_methods(out, &bounds);
        self.launch_methods(out, &bounds);
    }

    fn kernel_methods(&self, out: &mut String, bounds: &str) {
        let Self {
            name,
            launch,
            spec,
            own: [queue, after, range],
            generics: (generics, arguments),
            ..
        } = self;
        let (mut declared, mut passed, mut args, mut list) =
            <(String, String, String, String)>::default();
        for Parameter {
            name,
            ty,
            arg,
            marker,
            ..
        } in &self.parameters
        {
            emit!(declared, "{name}: {ty},");
            emit!(passed, "{name},");
            emit!(args, "{arg},");
            emit!(list, "({marker}, ");
        }
        emit!(list, "(){}", ")".repeat(self.parameters.len()));
        let marker = if arguments.is_empty() {
            ""
        } else {
            "types: ::core::marker::PhantomData"
        };
        let (unsafety, safety) = self.safety();
        let (options_unsafety, options_safety) = if self.relies_on_bounds() {
            ("unsafe", OPTIONS_SAFETY)
        } else {
            ("", "")
        };
        let guard = |is_unsafe: bool, call: String| {
            if is_unsafe {
                format!("unsafe {{ {call} }}")
            } else {
                call
            }
        };
        let new = guard(
            self.relies_on_bounds(),
            "Self::with_options(context, &__rt::BuildOptions::new())".into(),
        );
        let forward = guard(
            self.is_unsafe(),
            format!("self.launch_after({queue}, &[], {range}, {passed})"),
        );
        emit!(
            *out,
            "impl{generics} super::{name}{arguments} {bounds} {{
                #[doc = \"Loads the kernel. Its file is built once for each context.\"] #[inline]
                pub fn new(context: &__rt::Context) -> __rt::Result<Self> {{ {new} }}

                #[doc = \"Loads the kernel, built with further options.{options_safety}\"] #[inline]
                pub {options_unsafety} fn with_options(context: &__rt::Context, options: &__rt::BuildOptions) -> __rt::Result<Self> {{
                    unsafe {{ __rt::__private::load(context, {spec}, options) }}.map(|kernel| Self {{ kernel, {marker} }})
                }}

                #[doc = \"Enqueues the kernel over the work size `{range}`.{safety}\"] #[inline]
                pub {unsafety} fn launch(&self, {queue}: &__rt::Queue, {range}: impl __rt::WorkSize, {declared}) -> __rt::Result<__rt::Event> {{
                    {forward}
                }}

                #[doc = \"Enqueues the kernel to run once the events `{after}` are complete.{safety}\"] #[inline]
                pub {unsafety} fn launch_after(
                    &self, {queue}: &__rt::Queue, {after}: &[&__rt::Event], {range}: impl __rt::WorkSize, {declared}
                ) -> __rt::Result<__rt::Event> {{
                    unsafe {{ __rt::__private::launch(&self.kernel, {queue}, {after}, {range}, &[{args}]) }}
                }}

                #[doc = \"Stores a launch, which keeps its buffers alive.\"] #[inline] #[must_use]
                pub fn bind(&self, {range}: impl __rt::WorkSize, {declared}) -> super::{launch}{arguments} {{
                    super::{launch} {{ launch: unsafe {{ __rt::__private::Launch::new(&self.kernel, {range}, &[{args}]) }}, {marker} }}
                }}"
        );
        if self.is_unsafe() {
            emit!(
                *out,
                "#[doc = \"Lets the kernel into an interface, whose launches are safe.{safety}\"] #[inline]
                pub unsafe fn trusted(&self) -> __rt::__private::Trusted<{list}> {{
                    unsafe {{ __rt::__private::Trusted::new(&self.kernel) }}
                }} }}"
            );
        } else {
            emit!(
                *out,
                "}} unsafe impl{generics} __rt::__private::Takes<{list}> for super::{name}{arguments} {{}}"
            );
        }
        emit!(
            *out,
            "impl{generics} ::core::ops::Deref for super::{name}{arguments} {{
                type Target = __rt::Kernel;
                #[inline] fn deref(&self) -> &__rt::Kernel {{ &self.kernel }}
            }}"
        );
    }

    fn launch_methods(&self, out: &mut String, bounds: &str) {
        let Self {
            launch,
            generics: (generics, arguments),
            ..
        } = self;
        let (unsafety, safety) = self.safety();
        emit!(
            *out,
            "impl{generics} super::{launch}{arguments} {bounds} {{
                #[doc = \"Enqueues the kernel with what is stored.{safety}\"] #[inline]
                pub {unsafety} fn launch(&self, queue: &__rt::Queue) -> __rt::Result<__rt::Event> {{
                    unsafe {{ self.launch.launch(queue, &[], ::core::option::Option::None, &[]) }}
                }}
                #[doc = \"Enqueues it to run once the events `after` are complete.{safety}\"] #[inline]
                pub {unsafety} fn launch_after(&self, queue: &__rt::Queue, after: &[&__rt::Event]) -> __rt::Result<__rt::Event> {{
                    unsafe {{ self.launch.launch(queue, after, ::core::option::Option::None, &[]) }}
                }}
                #[doc = \"Replaces the work size.\"] #[inline]
                pub fn resize(&mut self, range: impl __rt::WorkSize) -> &mut Self {{ self.launch.resize(range); self }}
                #[doc = \"The stored work size.\"] #[inline]
                pub fn range(&self) -> __rt::Range {{ self.launch.range() }}
                #[doc = \"The kernel's name in OpenCL C.\"] #[inline]
                pub fn name(&self) -> &'static str {{ self.launch.kernel().name() }}
                #[doc = \"The kernel that it launches.\"] #[inline]
                pub fn kernel(&self) -> &__rt::Kernel {{ self.launch.kernel() }}"
        );
        let wanted = self
            .source
            .params()
            .iter()
            .zip(&self.parameters)
            .map(|(c, rust)| match c.name() {
                "" => format!("set_{}", rust.name),
                name => format!("set_{name}"),
            });
        let wanted: Vec<String> = wanted.collect();
        let setters = Namespace::default().keep_all(wanted.iter().map(String::as_str));
        for (index, (Parameter { name, ty, arg, .. }, setter)) in
            self.parameters.iter().zip(setters).enumerate()
        {
            emit!(
                *out,
                "#[doc = \"Replaces the argument `{}`.\"] #[inline]
                pub fn {setter}(&mut self, {name}: {ty}) -> &mut Self {{ unsafe {{ self.launch.set({index}, {arg}) }}; self }}",
                unraw(name)
            );
        }
        out.push('}');
    }
}
