//! A short way to declare the structs of the model.

/// Declares a public struct with private fields, and a getter for each field.
///
/// The getter of `field: T` returns a copy. That of `field: T => U` returns a `&U`.
macro_rules! readable {
    (
        $(#[$meta:meta])*
        $name:ident { $($(#[$doc:meta])* $field:ident: $ty:ty $(=> $lent:ty)?,)* }
    ) => {
        $(#[$meta])*
        pub struct $name {
            $(pub(crate) $field: $ty,)*
        }

        impl $name {
            $(readable!(@getter $(#[$doc])* $field: $ty $(=> $lent)?);)*
        }
    };
    (@getter $(#[$doc:meta])* $field:ident: $ty:ty => $lent:ty) => {
        $(#[$doc])*
        pub fn $field(&self) -> &$lent {
            &self.$field
        }
    };
    (@getter $(#[$doc:meta])* $field:ident: $ty:ty) => {
        $(#[$doc])*
        pub fn $field(&self) -> $ty {
            self.$field
        }
    };
}

pub(super) use readable;
