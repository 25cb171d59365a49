//! Structs and unions, and the heading that enums have in common with them.

use std::rc::Rc;

use super::attributes::Attributes;
use super::layout::{Packing, lay_out};
use super::parser::Parser;
use super::ty::{Heading, Member, Parsed, RecordDef, Shape, Ty};
use crate::source::Fault;
use crate::symbols::{self as sym, Sym};
use crate::token::closing;

impl Parser<'_> {
    /// Reads a `struct`, `union` or `enum` keyword with its attributes and tag, in a declaration
    /// that began at token `start`.
    pub(super) fn heading(&mut self, start: usize, attributes: &mut Attributes) -> Parsed<Heading> {
        let keyword_at = self.at;
        let keyword = self.next();
        self.attributes(attributes)?;
        let mut tag = sym::NONE;
        let mut spelling = None;
        if self.peek().is_identifier() {
            tag = self.next().sym;
            // A tag that a parameter list declares is unknown outside it.
            if !self.in_parameters {
                let keyword = self.symbols.text(keyword.sym);
                spelling = Some(format!("{keyword} {}", self.symbols.text(tag)));
            }
        } else if !matches!(self.sym(), sym::LBRACE | sym::COLON) {
            return Err(self.unexpected("a name or `{`"));
        }
        Ok(Heading {
            tag,
            typedefs: vec![],
            spelling,
            pos: keyword.pos,
            start: self.tokens[start].pos,
            keyword_at,
        })
    }

    /// Adds a tag to the scope, unless it is declared in a macro's value or a parameter list.
    pub(super) fn declare_tag(&mut self, tag: Sym, shape: Shape) {
        if tag == sym::NONE || self.in_parameters {
            return;
        }
        if self.is_file {
            self.scope.tags.insert(tag, shape);
        } else if self.locals.exist() {
            self.locals.declare_tag(tag, shape, self.scope);
        }
    }

    /// The index of the `}` that closes the current `{`.
    pub(super) fn closing_brace(&self) -> Parsed<usize> {
        closing(self.tokens, self.at).ok_or_else(|| self.unexpected("a brace that is closed"))
    }

    /// Reads a `struct` or `union`, in a declaration that began at token `start`.
    pub(super) fn record(&mut self, start: usize) -> Parsed<Ty> {
        let is_union = self.sym() == sym::UNION;
        let mut attributes = Attributes::default();
        let heading = self.heading(start, &mut attributes)?;
        let is_definition = self.sym() == sym::LBRACE;
        if is_definition && !self.is_file && !self.locals.exist() {
            self.skip_brackets();
            let fault = Fault::new(heading.pos, "this type is local to a function");
            return Ok(self.scope.broken(fault));
        }
        let index = self.find_or_declare_record(&heading, is_union, is_definition);
        // The attributes of all its declarations add up.
        let record = &mut self.scope.records[index as usize];
        attributes.is_packed |= record.is_declared_packed;
        attributes.align = attributes.align.max(record.declared_align);
        if is_definition {
            self.define_record(index, heading, is_union, attributes)?;
        } else {
            record.is_declared_packed = attributes.is_packed;
            record.declared_align = attributes.align;
        }
        Ok(Ty {
            // We don't follow `#pragma pack` in a body, and the device confirms no layout there.
            is_unsure: self.scope.records[index as usize].is_local,
            ..Ty::new(Shape::Record(index))
        })
    }

    /// The index of the record that `heading` names. A second definition of a tag is a new record.
    fn find_or_declare_record(
        &mut self,
        heading: &Heading,
        is_union: bool,
        is_definition: bool,
    ) -> u32 {
        if let Some(&Shape::Record(index)) = self.scope.tags.get(&heading.tag)
            && let record = &self.scope.records[index as usize]
            && (!is_definition || (record.body.is_none() && record.is_local != self.is_file))
        {
            return index;
        }
        let index = self.scope.records.len() as u32;
        self.declare_tag(heading.tag, Shape::Record(index));
        self.scope.records.push(RecordDef {
            heading: heading.clone(),
            is_union,
            is_local: !self.is_file,
            ..RecordDef::default()
        });
        index
    }

    /// Reads the members of record `index`, and the attributes after them.
    fn define_record(
        &mut self,
        index: u32,
        heading: Heading,
        is_union: bool,
        mut attributes: Attributes,
    ) -> Parsed<()> {
        let pos = heading.pos;
        let record = &mut self.scope.records[index as usize];
        let earlier = std::mem::take(&mut record.heading);
        record.heading = Heading {
            typedefs: earlier.typedefs,
            spelling: earlier.spelling.or(heading.spelling),
            ..heading
        };
        // It has a body from here on, so an inner definition with the same tag is another type.
        record.body = Some(Err(Fault::new(pos, "a struct or union can't hold itself")));
        let close = self.closing_brace()?;
        let pragma_pack = self.pragma_pack();
        let first_member = self.at + 1;
        let members = self.members(close);
        self.at = close + 1;
        let mut read = members.iter().flatten();
        self.scope.records[index as usize].is_unsure = self.used_unsure_name
            || self.has_doubt_since(first_member.min(close))
            || read.any(|(member, _)| !self.scope.is_sure(member.ty));
        self.attributes(&mut attributes)?;
        let packing = Packing {
            is_union,
            attributes,
            pragma_pack,
        };
        let body =
            members.and_then(|members| lay_out(members, &packing, pos, self.scope, self.symbols));
        self.scope.records[index as usize].body = Some(body.map(Rc::new));
        if self.is_file {
            self.scope.completed.push(index);
        }
        Ok(())
    }

    /// The largest alignment that `#pragma pack` allows at the current token.
    fn pragma_pack(&self) -> Option<u64> {
        let passed = self.packs.partition_point(|&(at, _)| at <= self.at);
        let &(_, limit) = self.packs[..passed].last()?;
        (limit != 0).then_some(limit)
    }

    /// Reads the members between the current `{` and token `close`. They have no offsets yet.
    fn members(&mut self, close: usize) -> Parsed<Vec<(Member, Attributes)>> {
        let mut members = vec![];
        self.at += 1;
        while self.at < close {
            if self.eat(sym::SEMI) || self.skip_static_assertion() {
                continue;
            }
            let start = self.peek().pos;
            let member = |name, ty, end| Member {
                name,
                ty,
                offset: 0,
                start,
                end,
            };
            let specifiers = self.specifiers()?;
            if self.sym() == sym::SEMI {
                if self.is_anonymous_record(specifiers.ty) {
                    let member = member(sym::NONE, specifiers.ty, self.peek().pos);
                    members.push((member, specifiers.attributes));
                }
                continue;
            }
            loop {
                let declarator = self.declarator(&specifiers)?;
                if self.sym() == sym::COLON {
                    return Err(Fault::new(self.peek().pos, "OpenCL C has no bit-fields"));
                }
                if declarator.name == sym::NONE {
                    return Err(self.unexpected("a member's name"));
                }
                let member = member(declarator.name, declarator.ty, self.last_pos());
                members.push((member, declarator.attributes));
                if !self.eat(sym::COMMA) {
                    break;
                }
            }
            if self.at != close {
                self.expect(sym::SEMI)?;
            }
        }
        Ok(members)
    }

    /// Whether `ty` is a record that is written with neither a tag nor a typedef's name. Only such
    /// a type can be a member without a name.
    fn is_anonymous_record(&self, ty: Ty) -> bool {
        let Shape::Record(index) = ty.shape else {
            return false;
        };
        ty.written == sym::NONE && self.scope.records[index as usize].heading.tag == sym::NONE
    }

    /// Skips a `_Static_assert` if one comes next. The device checks it.
    pub(super) fn skip_static_assertion(&mut self) -> bool {
        let found = self.eat(sym::STATIC_ASSERT);
        if found && self.sym() == sym::LPAREN {
            self.skip_brackets();
        }
        found
    }
}
