//! Finds the functions of the `functions` option in the files, or says why one can't be bound.

use focal_syntax::functions::{Callable, Lookup};
use focal_syntax::late::type_name;
use focal_syntax::{Program, Type, TypeKind};

use crate::arguments::Arguments;
use crate::generics::Generics;
use crate::problems::{Problems, nearest};
use crate::read::File;

/// One function. Files may have different functions of one name.
pub(crate) struct Function {
    /// The indices of the files that have it, in ascending order.
    pub(crate) files: Vec<usize>,
    /// How each combination of the generic types defines it.
    pub(crate) instances: Vec<Callable>,
    /// The first combination for each distinct list of parameter types.
    pub(crate) distinct: Vec<usize>,
}

impl Function {
    pub(crate) fn name(&self) -> &str {
        self.instances[0].name()
    }

    /// A header's function is the same in two files, unless their macros or types change it.
    fn is(&self, instances: &[&Callable]) -> bool {
        let mut pairs = self.instances.iter().zip(instances);
        pairs.all(|(own, other)| {
            own.fingerprint() == other.fingerprint()
                && own.place().path() == other.place().path()
                && own.place().line() == other.place().line()
        })
    }
}

/// Every function that the option names, in its order.
pub(crate) fn find(
    arguments: &Arguments,
    generics: &Generics,
    files: &[File],
    problems: &mut Problems,
) -> Vec<Function> {
    let mut all = Vec::new();
    for (position, literal) in arguments.functions.iter().enumerate() {
        let search = Search {
            arguments,
            generics,
            files,
            name: &literal.value(),
            position,
        };
        match search.functions() {
            Ok(functions) => all.extend(functions),
            Err(message) => problems.add(literal.span(), message),
        }
    }
    all
}

/// The search for one name.
struct Search<'a> {
    arguments: &'a Arguments,
    generics: &'a Generics,
    files: &'a [File],
    name: &'a str,
    /// The name's position in the option.
    position: usize,
}

impl<'a> Search<'a> {
    fn functions(&self) -> Result<Vec<Function>, String> {
        let mut functions: Vec<Function> = Vec::new();
        for (index, file) in self.files.iter().enumerate() {
            let instances = self.instances(file)?;
            if instances.is_empty() {
                continue;
            }
            match functions.iter_mut().find(|known| known.is(&instances)) {
                Some(known) => known.files.push(index),
                None => functions.push(Function {
                    files: vec![index],
                    distinct: self.distinct(&instances)?,
                    instances: instances.into_iter().cloned().collect(),
                }),
            }
        }
        if functions.is_empty() {
            return Err(self.why_missing());
        }
        Ok(functions)
    }

    /// The function in every combination, or in none.
    fn instances(&self, file: &'a File) -> Result<Vec<&'a Callable>, String> {
        let mut instances: Vec<&Callable> = Vec::new();
        for program in &file.programs {
            match &program.lookups()[self.position] {
                Lookup::Bound(callable) => instances.push(callable),
                Lookup::Refused(reason) => return Err(reason.clone()),
                _ => {}
            }
        }
        let Some(first) = instances.first() else {
            return Ok(instances);
        };
        let count = first.parameters().len();
        let problem = if instances.len() < file.programs.len() {
            "exists for only some of the generic types"
        } else if instances.iter().any(|own| own.parameters().len() != count) {
            "has more parameters for some of the generic types than for others"
        } else {
            return Ok(instances);
        };
        Err(format!(
            "function `{}` {problem}: bind those in a module of their own\n --> {}",
            self.name,
            first.place()
        ))
    }

    /// The combinations that get an `impl`. Rust chooses among them by the parameters' types.
    fn distinct(&self, instances: &[&Callable]) -> Result<Vec<usize>, String> {
        let parameters = |combination: usize| -> Vec<String> {
            let types = instances[combination].parameters().iter();
            types.map(|ty| self.identity(ty, combination)).collect()
        };
        let meaning = |combination: usize| {
            let instance = instances[combination];
            let names = instance.host_types().iter();
            let host_types = names.map(|name| self.host_identity(name, combination));
            (instance.fingerprint(), host_types.collect::<Vec<_>>())
        };
        let all: Vec<Vec<String>> = (0..instances.len()).map(parameters).collect();
        let mut distinct: Vec<usize> = Vec::new();
        for combination in 0..instances.len() {
            match distinct
                .iter()
                .find(|&&known| all[known] == all[combination])
            {
                None => distinct.push(combination),
                Some(&known) if meaning(known) == meaning(combination) => {}
                Some(&known) => {
                    return Err(format!(
                        "function `{}` differs between {} and {}, but its parameters have the same \
                         types, so Rust can't choose: give it a parameter of the generic type\n \
                         --> {}",
                        self.name,
                        self.choices(known),
                        self.choices(combination),
                        instances[combination].place()
                    ));
                }
            }
        }
        Ok(distinct)
    }

    /// A text that is equal for two C types if they are one Rust type.
    fn identity(&self, ty: &Type, combination: usize) -> String {
        let (tag, typedefs, fingerprint) = match ty.kind() {
            TypeKind::Record(record) => (record.tag(), record.typedefs(), record.fingerprint()),
            TypeKind::Enum(listed) => (listed.tag(), listed.typedefs(), listed.fingerprint()),
            TypeKind::Host(name) => return self.host_identity(name, combination),
            _ => return type_name(ty),
        };
        let name = typedefs.first().filter(|_| tag.is_empty());
        format!("{} {fingerprint}", name.map_or(tag, String::as_str))
    }

    /// The name of a type of the `types` option, with the choices that it depends on.
    fn host_identity(&self, name: &str, combination: usize) -> String {
        let mut host_types = self.arguments.host_types.iter();
        let host_type = host_types.find(|host_type| host_type.c_name == name);
        let mentioned = host_type.map(|host_type| self.generics.mentioned_in(&host_type.rust));
        let chosen = self
            .generics
            .chosen(&mentioned.unwrap_or_default(), combination);
        format!("{name}{chosen}")
    }

    /// A combination as the attribute would write it.
    fn choices(&self, combination: usize) -> String {
        let generics = self.generics.all.iter();
        let choices: Vec<String> = generics
            .map(|generic| {
                format!(
                    "{} = {}",
                    generic.c_name,
                    generic.choice(combination).name()
                )
            })
            .collect();
        format!("`{}`", choices.join(", "))
    }

    fn why_missing(&self) -> String {
        let name = self.name.escape_debug();
        let programs = || self.files.iter().flat_map(|file| &file.programs);
        for program in programs() {
            match &program.lookups()[self.position] {
                Lookup::Kernel(place) => {
                    return format!(
                        "`{name}` is a kernel, and is bound already: `functions` lists plain \
                         functions\n --> {place}"
                    );
                }
                Lookup::Prototype(place) => {
                    return format!(
                        "function `{name}` has only a prototype: bind the file that defines it\n \
                         --> {place}"
                    );
                }
                _ => {}
            }
        }
        match nearest(self.name, programs().flat_map(plain_functions)) {
            Some(near) => format!("no file defines a function `{name}`: did you mean `{near}`?"),
            None => format!("no file defines a function `{name}`"),
        }
    }
}

fn plain_functions(program: &Program) -> impl Iterator<Item = &str> {
    let is_kernel = |name: &str| program.kernels().iter().any(|kernel| kernel.name() == name);
    let names = program.functions().iter().map(String::as_str);
    names.filter(move |name| !is_kernel(name))
}
