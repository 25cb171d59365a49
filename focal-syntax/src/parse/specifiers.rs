//! The part of a declaration before its declarators: types, qualifiers and storage, in any order.

use super::attributes::Attributes;
use super::scope::Meaning;
use super::ty::{Qualifiers, Shape, Ty};
use super::{Parsed, Parser};
use crate::source::Fault;
use crate::symbols::{self as s, Sym};
use crate::token::{DEVICE, PRECISION, Token};
use crate::{Access, Scalar, Space, Std};

pub(crate) struct Specifiers {
    pub(crate) ty: Ty,
    pub(crate) is_typedef: bool,
    pub(crate) is_kernel: bool,
    /// Whether it is `static` or `extern`.
    pub(crate) is_static: bool,
    pub(super) attributes: Attributes,
}

/// The keywords that add up to a scalar type.
#[derive(Default)]
struct Words {
    base: Sym,
    is_short: bool,
    longs: u32,
    /// Whether it is signed, if that is said.
    is_signed: Option<bool>,
    any: bool,
}

impl Parser<'_> {
    pub(crate) fn starts_type(&self, token: Token) -> bool {
        token.is_name()
            && match self.scope.meaning(token.sym) {
                Meaning::Typedef(_) => true,
                Meaning::None if token.sym == s::GENERIC => self.scope.std >= Std::Cl20,
                _ => s::is_specifier(token.sym) && token.sym != s::EXTENSION,
            }
    }

    /// Reads the token at hand if it is a qualifier.
    pub(super) fn qualifier(&mut self, found: &mut Qualifiers) -> bool {
        match self.sym() {
            s::CONST..=s::CONST__ => found.is_const = true,
            s::VOLATILE..=s::VOLATILE__ => found.is_volatile = true,
            s::RESTRICT..=s::RESTRICT__ => found.is_restrict = true,
            s::GLOBAL | s::GLOBAL_ => found.space = Some(Space::Global),
            s::CONSTANT | s::CONSTANT_ => found.space = Some(Space::Constant),
            s::LOCAL | s::LOCAL_ => found.space = Some(Space::Local),
            s::READ_ONLY | s::READ_ONLY_ => found.access = Some(Access::ReadOnly),
            s::WRITE_ONLY | s::WRITE_ONLY_ => found.access = Some(Access::WriteOnly),
            s::READ_WRITE | s::READ_WRITE_ => found.access = Some(Access::ReadWrite),
            s::PRIVATE..=s::GENERIC_ | s::NONNULL | s::NULLABLE => {}
            s::GENERIC if self.scope.std >= Std::Cl20 => {}
            _ => return false,
        }
        self.at += 1;
        true
    }

    pub(crate) fn specifiers(&mut self) -> Parsed<Specifiers> {
        let start = self.at;
        let (mut qualifiers, mut words, mut named) =
            (Qualifiers::default(), Words::default(), None::<Ty>);
        let mut attributes = Attributes::default();
        let (mut is_typedef, mut is_kernel, mut is_static, mut is_pipe, mut flags) =
            (false, false, false, false, 0);
        loop {
            let token = self.peek();
            if !token.is_name() {
                break;
            }
            flags |= token.flags;
            if self.qualifier(&mut qualifiers) {
                continue;
            }
            let has_type = words.any || named.is_some();
            match token.sym {
                s::VOID..=s::UNSIGNED if words.add(token.sym) => {}
                s::VOID..=s::UNSIGNED => return Err(self.unexpected("a name")),
                s::TYPEDEF => is_typedef = true,
                s::KERNEL | s::KERNEL_ => is_kernel = true,
                s::STATIC | s::EXTERN => is_static = true,
                s::AUTO..=s::EXTENSION => {}
                s::ATTRIBUTE_..=s::ALIGNAS => {
                    self.attributes(&mut attributes)?;
                    continue;
                }
                s::STRUCT..=s::TYPEOF__ => {
                    let ty = self.nested(|parser| parser.compound_type(start))?;
                    named = named.or(Some(ty));
                    continue;
                }
                _ if has_type || !token.is_identifier() => break,
                _ => match self.scope.meaning(token.sym) {
                    Meaning::Typedef(ty) => {
                        named = Some(Ty {
                            written: token.sym,
                            ..ty
                        })
                    }
                    _ if token.sym == s::PIPE_TYPE && self.ahead(1).is_name() => is_pipe = true,
                    _ if token.sym == s::TYPEOF && self.ahead(1).sym == s::LPAREN => {
                        named = Some(self.nested(|parser| parser.compound_type(start))?);
                        continue;
                    }
                    _ if self.is_implicit_int(self.at > start) => break,
                    _ => {
                        let fault = self.unknown(token, "type");
                        named = Some(self.scope.broken(fault));
                    }
                },
            }
            self.at += 1;
        }
        let pos = self.tokens.get(start).map_or(0, |first| first.pos);
        let mut ty = match named {
            _ if is_pipe => Ty::new(Shape::DeviceOnly("pipe")),
            Some(ty) if !words.any || matches!(ty.shape, Shape::Broken(_)) => ty,
            Some(_) => return Err(Fault::new(pos, "this names two types: is a `;` missing?")),
            None if self.at == start && !self.peek().is_identifier() => {
                return Err(self.unexpected("a type"));
            }
            None => words
                .ty()
                .unwrap_or_else(|reason| self.scope.broken(Fault::new(pos, reason))),
        };
        qualifiers.space = qualifiers.space.or(attributes.space);
        ty.qualify(qualifiers);
        ty.is_unsure |= flags & (DEVICE | PRECISION) != 0;
        self.doubt |= if ty.is_unsure { DEVICE } else { 0 };
        Ok(Specifiers {
            ty,
            is_typedef,
            is_kernel,
            is_static,
            attributes,
        })
    }

    /// Whether the name at hand, which is no type, is what an old-style declaration of an `int` declares.
    fn is_implicit_int(&self, has_specifiers: bool) -> bool {
        match self.ahead(1).sym {
            s::LPAREN => self.ahead(2).sym != s::STAR,
            s::COMMA | s::RPAREN | s::SEMI | s::ASSIGN | s::LBRACKET => has_specifiers,
            _ => false,
        }
    }

    /// A `struct`, `union`, `enum` or `typeof`, in the declaration that begins at token `start`.
    fn compound_type(&mut self, start: usize) -> Parsed<Ty> {
        match self.sym() {
            s::STRUCT | s::UNION => self.record(start),
            s::ENUM => self.enumeration(start),
            _ => {
                self.at += 1;
                self.type_of()
            }
        }
    }
}

impl Words {
    fn add(&mut self, word: Sym) -> bool {
        match word {
            s::SHORT => self.is_short = true,
            s::LONG => self.longs += 1,
            s::SIGNED..=s::UNSIGNED => self.is_signed = Some(word != s::UNSIGNED),
            _ if self.base != 0 => return false,
            _ => self.base = word,
        }
        self.any = true;
        true
    }

    fn ty(&self) -> Result<Ty, &'static str> {
        let integer = |signed, unsigned| {
            Ty::scalar(if self.is_signed == Some(false) {
                unsigned
            } else {
                signed
            })
        };
        Ok(
            match (self.base, self.is_short, self.longs, self.is_signed) {
                (s::VOID, false, 0, None) => Ty::new(Shape::Void),
                (s::BOOL | s::BOOL_, false, 0, None) => Ty::scalar(Scalar::Bool),
                (s::HALF, false, 0, None) => Ty::scalar(Scalar::Half),
                (s::FLOAT, false, 0, None) => Ty::scalar(Scalar::Float),
                (s::DOUBLE, false, 0, None) => Ty::scalar(Scalar::Double),
                (s::CHAR, false, 0, Some(true)) => Ty {
                    exact: Some("signed char"),
                    ..Ty::scalar(Scalar::Char)
                },
                (s::CHAR, false, 0, _) => integer(Scalar::Char, Scalar::UChar),
                (0 | s::INT, true, 0, _) => integer(Scalar::Short, Scalar::UShort),
                (0 | s::INT, false, 0, _) => integer(Scalar::Int, Scalar::UInt),
                (0 | s::INT, false, 1, _) => integer(Scalar::Long, Scalar::ULong),
                (0 | s::INT, false, 2, _) => {
                    return Err(
                        "OpenCL C reserves `long long`, and devices give it 64 or 128 bits: use `long`",
                    );
                }
                _ => return Err("OpenCL C has no such type"),
            },
        )
    }
}
