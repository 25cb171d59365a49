//! The part of a declaration before its declarators: types, qualifiers and storage, in any order.

use super::attributes::Attributes;
use super::parser::{Parser, Role};
use super::scope::Meaning;
use super::ty::{Parsed, Qualifiers, Shape, Ty};
use crate::model::{Access, Scalar, Space};
use crate::options::Std;
use crate::source::Fault;
use crate::symbols::{self as sym, Sym};
use crate::token::{DEVICE, PRECISION, Token};

pub(super) struct Specifiers {
    pub(super) ty: Ty,
    pub(super) is_typedef: bool,
    pub(super) is_kernel: bool,
    /// Whether it is `static` or `extern`.
    pub(super) is_static: bool,
    pub(super) attributes: Attributes,
}

/// The specifiers that were read so far.
#[derive(Default)]
struct Found {
    qualifiers: Qualifiers,
    keywords: TypeKeywords,
    /// A type that is not made of keywords: a typedef, a record, an enum or a `typeof`.
    named: Option<Ty>,
    attributes: Attributes,
    is_typedef: bool,
    is_kernel: bool,
    is_static: bool,
    is_pipe: bool,
    /// Whether a device's macros could change one of the tokens.
    is_unsure: bool,
}

/// The keywords that together name a scalar type or `void`.
#[derive(Default)]
struct TypeKeywords {
    /// A keyword such as `int` or `float`, or [`sym::NONE`].
    base: Sym,
    is_short: bool,
    longs: u32,
    /// Whether it is signed, if a keyword says so.
    is_signed: Option<bool>,
    has_any: bool,
}

impl Parser<'_> {
    /// Whether `token` can be the first of a type name or a declaration.
    pub(super) fn starts_type(&self, token: Token) -> bool {
        if !token.is_name() || self.locals.find(token.sym).is_some() {
            return false;
        }
        match self.scope.meaning(token.sym) {
            Meaning::Typedef(_) => true,
            Meaning::None if token.sym == sym::GENERIC => self.scope.std >= Std::Cl20,
            _ => sym::is_specifier(token.sym) && token.sym != sym::EXTENSION,
        }
    }

    /// Reads the current token into `found` if it is a qualifier.
    pub(super) fn eat_qualifier(&mut self, found: &mut Qualifiers) -> bool {
        match self.sym() {
            sym::CONST..=sym::CONST__ => found.is_const = true,
            sym::VOLATILE..=sym::VOLATILE__ => found.is_volatile = true,
            sym::RESTRICT..=sym::RESTRICT__ => found.is_restrict = true,
            sym::GLOBAL | sym::GLOBAL_ => found.space = Some(Space::Global),
            sym::CONSTANT | sym::CONSTANT_ => found.space = Some(Space::Constant),
            sym::LOCAL | sym::LOCAL_ => found.space = Some(Space::Local),
            sym::READ_ONLY | sym::READ_ONLY_ => found.access = Some(Access::ReadOnly),
            sym::WRITE_ONLY | sym::WRITE_ONLY_ => found.access = Some(Access::WriteOnly),
            sym::READ_WRITE | sym::READ_WRITE_ => found.access = Some(Access::ReadWrite),
            sym::PRIVATE..=sym::GENERIC_ | sym::NONNULL | sym::NULLABLE => {}
            sym::GENERIC if self.scope.std >= Std::Cl20 => {}
            _ => return false,
        }
        self.at += 1;
        true
    }

    pub(super) fn specifiers(&mut self) -> Parsed<Specifiers> {
        let start = self.at;
        let mut found = Found::default();
        while self.eat_specifier(&mut found, start)? {}
        let mut ty = self.specified_type(&found, start)?;
        found.qualifiers.space = found.qualifiers.space.or(found.attributes.space);
        ty.qualify(found.qualifiers);
        ty.is_unsure |= found.is_unsure;
        self.used_unsure_name |= ty.is_unsure;
        Ok(Specifiers {
            ty,
            is_typedef: found.is_typedef,
            is_kernel: found.is_kernel,
            is_static: found.is_static,
            attributes: found.attributes,
        })
    }

    /// Reads one specifier into `found` if one comes next. The first began at token `start`.
    fn eat_specifier(&mut self, found: &mut Found, start: usize) -> Parsed<bool> {
        let token = self.peek();
        if !token.is_name() {
            return Ok(false);
        }
        found.is_unsure |= token.flags & (DEVICE | PRECISION) != 0;
        if self.eat_qualifier(&mut found.qualifiers) {
            return Ok(true);
        }
        match token.sym {
            sym::VOID..=sym::UNSIGNED => {
                if !found.keywords.add(token.sym) {
                    return Err(self.unexpected("a name"));
                }
            }
            sym::TYPEDEF => found.is_typedef = true,
            sym::KERNEL | sym::KERNEL_ => found.is_kernel = true,
            sym::STATIC | sym::EXTERN => found.is_static = true,
            sym::AUTO..=sym::EXTENSION => {}
            sym::ATTRIBUTE_..=sym::ALIGNAS => {
                self.attributes(&mut found.attributes)?;
                return Ok(true);
            }
            sym::STRUCT..=sym::TYPEOF__ => {
                let ty = self.compound_type(start)?;
                found.named.get_or_insert(ty);
                return Ok(true);
            }
            _ if found.keywords.has_any || found.named.is_some() => return Ok(false),
            _ if !token.is_identifier() => return Ok(false),
            name => match (name, self.scope.meaning(name)) {
                (_, Meaning::Typedef(mut ty)) => {
                    ty.written = name;
                    found.named = Some(ty);
                }
                (sym::PIPE_TYPE, _) if self.ahead(1).is_name() => found.is_pipe = true,
                (sym::TYPEOF, _) if self.ahead(1).sym == sym::LPAREN => {
                    found.named = Some(self.compound_type(start)?);
                    return Ok(true);
                }
                _ if self.is_implicit_int(self.at > start) => return Ok(false),
                _ => {
                    let fault = self.unknown(token, Role::Type);
                    found.named = Some(self.scope.broken(fault));
                }
            },
        }
        self.at += 1;
        Ok(true)
    }

    /// The type that the specifiers from token `start` on name, without their qualifiers.
    fn specified_type(&mut self, found: &Found, start: usize) -> Parsed<Ty> {
        if found.is_pipe {
            return Ok(Ty::new(Shape::DeviceOnly("pipe")));
        }
        let pos = self.token(start).pos;
        match found.named {
            Some(ty) if !found.keywords.has_any || matches!(ty.shape, Shape::Broken(_)) => Ok(ty),
            Some(_) => Err(Fault::new(pos, "this names two types: is a `;` missing?")),
            None if self.at == start && !self.peek().is_identifier() => {
                Err(self.unexpected("a type"))
            }
            None => match found.keywords.ty() {
                Ok(ty) => Ok(ty),
                Err(reason) => Ok(self.scope.broken(Fault::new(pos, reason))),
            },
        }
    }

    /// Whether the current name, which is not a type, is declared without one. Old C then takes
    /// it to be an `int`.
    fn is_implicit_int(&self, has_specifiers: bool) -> bool {
        match self.ahead(1).sym {
            sym::LPAREN => self.ahead(2).sym != sym::STAR,
            sym::COMMA | sym::RPAREN | sym::SEMI | sym::ASSIGN | sym::LBRACKET => has_specifiers,
            _ => false,
        }
    }

    /// A `struct`, `union`, `enum` or `typeof`, in the declaration that begins at token `start`.
    fn compound_type(&mut self, start: usize) -> Parsed<Ty> {
        self.nested(|parser| match parser.sym() {
            sym::STRUCT | sym::UNION => parser.record(start),
            sym::ENUM => parser.enumeration(start),
            _ => {
                parser.at += 1;
                parser.type_of_operand()
            }
        })
    }
}

impl TypeKeywords {
    /// Returns false if `keyword` is a second base type.
    fn add(&mut self, keyword: Sym) -> bool {
        match keyword {
            sym::SHORT => self.is_short = true,
            sym::LONG => self.longs += 1,
            sym::SIGNED..=sym::UNSIGNED => self.is_signed = Some(keyword != sym::UNSIGNED),
            _ if self.base != sym::NONE => return false,
            _ => self.base = keyword,
        }
        self.has_any = true;
        true
    }

    /// The type that they name, or the reason why there is none.
    fn ty(&self) -> Result<Ty, &'static str> {
        let integer = |signed, unsigned| match self.is_signed {
            Some(false) => Ok(Ty::scalar(unsigned)),
            _ => Ok(Ty::scalar(signed)),
        };
        let has_size = self.is_short || self.longs > 0;
        let is_alone = !has_size && self.is_signed.is_none();
        match self.base {
            sym::VOID if is_alone => Ok(Ty::new(Shape::Void)),
            sym::BOOL | sym::BOOL_ if is_alone => Ok(Ty::scalar(Scalar::Bool)),
            sym::HALF if is_alone => Ok(Ty::scalar(Scalar::Half)),
            sym::FLOAT if is_alone => Ok(Ty::scalar(Scalar::Float)),
            sym::DOUBLE if is_alone => Ok(Ty::scalar(Scalar::Double)),
            sym::CHAR if !has_size => match self.is_signed {
                Some(true) => Ok(Ty::distinct("signed char", Shape::Scalar(Scalar::Char))),
                _ => integer(Scalar::Char, Scalar::UChar),
            },
            sym::NONE | sym::INT => match self.longs {
                0 if self.is_short => integer(Scalar::Short, Scalar::UShort),
                _ if self.is_short => Err(NO_SUCH_TYPE),
                0 => integer(Scalar::Int, Scalar::UInt),
                1 => integer(Scalar::Long, Scalar::ULong),
                2 => Err(LONG_LONG),
                _ => Err(NO_SUCH_TYPE),
            },
            _ => Err(NO_SUCH_TYPE),
        }
    }
}

const NO_SUCH_TYPE: &str = "OpenCL C has no such type";
const LONG_LONG: &str =
    "OpenCL C reserves `long long`, and devices give it 64 or 128 bits: use `long`";
