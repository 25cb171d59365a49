//! Reading a given function out of its file, as the devices see it.

use focal_syntax::Program;
use focal_syntax::functions::{self, Lookup};
use focal_syntax::late::Extraction;

use super::given_function::GivenFunction;
use super::read::{Outcome, Reader};
use super::reread;
use crate::base::descriptor::ProgramDescriptor;
use crate::base::error::{Error, ErrorKind, Result, refuse};
use crate::base::statics::StaticFunction;
use crate::base::types::alignment::misaligned_member;
use crate::base::types::cl_type::CType;
use crate::base::types::gaps::member_with_lost_gap;
use crate::device::{Device, Quirk};

/// A function as C that needs nothing but `types`.
pub(super) struct Extracted {
    pub(super) program: Box<Program>,
    /// The Rust types that it uses, under the names that it has for them.
    pub(super) types: Vec<(String, CType)>,
}

impl GivenFunction {
    /// Reads the function's `file`. `number` keeps its names apart from those of other functions.
    pub(super) fn extract(
        &self,
        reader: Reader<'_>,
        file: &ProgramDescriptor,
        number: usize,
    ) -> Result<Extracted> {
        let description = self.description;
        self.check_packing(&reader.context.devices)?;
        self.check_gaps(&reader.context.devices)?;
        // Our own names have a digit after the prefix, as none of the user's can.
        let prefix = functions::prefix(number);
        let extraction = Extraction {
            wrapper: self.name.clone(),
            parameter_types: (0..description.parameters.len())
                .map(|index| format!("{prefix}{index}_parameter_type"))
                .collect(),
            result_type: format!("{prefix}0_result_type"),
            prefix: prefix.clone(),
        };
        let reader = reader.for_function(description.name, &extraction);
        let program = match reread::embedded(reader, file)? {
            Outcome::Read(program) => program,
            Outcome::Faulty(errors) => return Err(Error::new(ErrorKind::Build, errors)),
        };
        self.check_signature(&program.lookups()[0])?;

        let parameters = description.parameters.iter().copied();
        let mut types: Vec<(String, CType)> = Vec::new();
        types.extend(extraction.parameter_types.into_iter().zip(parameters));
        types.push((extraction.result_type, description.result));
        for (name, c_type) in description.host_types {
            types.push((format!("{prefix}{name}"), *c_type));
        }
        Ok(Extracted { program, types })
    }

    /// Refuses a packed struct that a driver would misread.
    fn check_packing(&self, devices: &[Device]) -> Result<()> {
        let misreads = |device: &&Device| device.has_quirk(Quirk::MisreadsPackedArguments);
        let StaticFunction {
            parameters, result, ..
        } = self.description;
        if let Some(device) = devices.iter().find(misreads)
            && let Some(path) = parameters
                .iter()
                .chain([result])
                .find_map(misaligned_member)
        {
            refuse!(
                Unsupported,
                "{device} would read a wrong value for `{path}`, because it misreads the \
                 misaligned members of a packed struct that is passed by value; align its \
                 members"
            );
        }
        Ok(())
    }

    /// Refuses a union of which a driver would lose a part.
    fn check_gaps(&self, devices: &[Device]) -> Result<()> {
        let in_result = member_with_lost_gap(&self.description.result);
        let mut parameters = self.description.parameters.iter();
        let in_any = in_result.or_else(|| parameters.find_map(member_with_lost_gap));
        for device in devices {
            let lost = if device.has_quirk(Quirk::LosesGapsOfCopies) {
                in_any
            } else {
                in_result.filter(|_| device.has_quirk(Quirk::LosesGapsOfResults))
            };
            if let Some(member) = lost {
                refuse!(
                    Unsupported,
                    "when it copies a union, {device} loses whatever shares the unused fourth \
                     lane of `{member}`; make a vector of 4 the union's first member"
                );
            }
        }
        Ok(())
    }

    /// Refuses a function that the devices' macros make different from the bound one.
    fn check_signature(&self, read: &Lookup) -> Result<()> {
        let bound = self.description;
        let difference = match read {
            Lookup::Bound(read) if read.layout() == bound.layout => return Ok(()),
            Lookup::Bound(read) => {
                format!("\n  bound:  {}\n  loaded: {}", bound.layout, read.layout())
            }
            Lookup::Refused(reason) => format!(" {reason}"),
            _ => " there is no such function".to_owned(),
        };
        refuse!(
            SignatureMismatch,
            "an `#if` on one of the device's own macros changes `{}`, so the Rust types would not \
             fit. With the device's macros:{difference}",
            bound.written
        )
    }
}
