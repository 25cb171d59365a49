//! Structs and unions, and their layout.

use std::collections::HashMap;
use std::rc::Rc;

use super::attributes::Attributes;
use super::scope::{too_deep, too_large};
use super::ty::{Body, Heading, Member, RecordDef, Shape, Ty};
use super::{Parsed, Parser};
use crate::limits;
use crate::source::Fault;
use crate::symbols::{self as s, Sym};
use crate::token::{Pos, closing};

impl Parser<'_> {
    /// Reads a `struct`, `union` or `enum` keyword with its attributes and tag, in a declaration that began at
    /// token `start`.
    pub(super) fn heading(&mut self, start: usize, attributes: &mut Attributes) -> Parsed<Heading> {
        let (index, keyword) = (self.at, self.next());
        self.attributes(attributes)?;
        let tag = if self.peek().is_identifier() {
            self.next().sym
        } else {
            0
        };
        if tag == 0 && !matches!(self.sym(), s::LBRACE | s::COLON) {
            return Err(self.unexpected("a name or `{`"));
        }
        // A tag that a parameter list declares is unknown outside it.
        let spelling = (tag != 0 && !self.in_parameters).then(|| {
            format!(
                "{} {}",
                self.symbols.text(keyword.sym),
                self.symbols.text(tag)
            )
        });
        Ok(Heading {
            tag,
            typedefs: vec![],
            spelling,
            pos: keyword.pos,
            start: self.tokens[start].pos,
            index,
        })
    }

    /// Makes a tag known, unless it is one of a body or a parameter list.
    pub(super) fn declare_tag(&mut self, tag: Sym, shape: Shape) {
        if tag != 0 && !self.is_local && !self.in_parameters {
            self.scope.tags.insert(tag, shape);
        }
    }

    pub(super) fn record(&mut self, start: usize) -> Parsed<Ty> {
        let is_union = self.sym() == s::UNION;
        let mut attributes = Attributes::default();
        let heading = self.heading(start, &mut attributes)?;
        let (pos, is_definition) = (heading.pos, self.sym() == s::LBRACE);
        if is_definition && self.is_local {
            self.skip_brackets();
            return Ok(self
                .scope
                .broken(Fault::new(pos, "this type is local to a function")));
        }
        let index = match self.scope.tags.get(&heading.tag) {
            Some(&Shape::Record(index)) if !is_definition => index,
            Some(&Shape::Record(index)) if self.scope.records[index as usize].body.is_none() => {
                index
            }
            _ => {
                let index = self.scope.records.len() as u32;
                self.declare_tag(heading.tag, Shape::Record(index));
                self.scope.records.push(RecordDef {
                    heading: heading.clone(),
                    is_union,
                    ..RecordDef::default()
                });
                index
            }
        };
        let record = &mut self.scope.records[index as usize];
        attributes.is_packed |= record.is_declared_packed;
        attributes.align = attributes.align.max(record.declared_align);
        if !is_definition {
            (record.is_declared_packed, record.declared_align) =
                (attributes.is_packed, attributes.align);
            return Ok(Ty::new(Shape::Record(index)));
        }
        let Heading {
            typedefs, spelling, ..
        } = std::mem::take(&mut record.heading);
        record.heading = Heading {
            typedefs,
            spelling: spelling.or(heading.spelling.clone()),
            ..heading
        };
        // Until its end it counts as broken, so that a definition inside it with the same tag is another type.
        record.body = Some(Err(Fault::new(pos, "a struct or union can't hold itself")));
        let close = closing(self.tokens, self.at)
            .ok_or_else(|| self.unexpected("a brace that is closed"))?;
        let pack = self.packs[..self.packs.partition_point(|pack| pack.0 <= self.at)]
            .last()
            .map_or(0, |pack| pack.1);
        let members = self.members(close);
        self.at = close + 1;
        self.attributes(&mut attributes)?;
        let body =
            members.and_then(|members| self.lay_out(members, is_union, &attributes, pack, pos));
        self.scope.records[index as usize].body = Some(body.map(Rc::new));
        self.scope.completed.push(index);
        Ok(Ty::new(Shape::Record(index)))
    }

    fn members(&mut self, close: usize) -> Parsed<Vec<(Member, Attributes)>> {
        let mut members = vec![];
        self.at += 1;
        while self.at < close {
            if self.eat(s::SEMI) || self.static_assertion() {
                continue;
            }
            let start = self.peek().pos;
            let specifiers = self.specifiers()?;
            let ty = specifiers.ty;
            if self.sym() == s::SEMI {
                // With a tag or a typedef's name, it declares no member.
                if matches!(ty.shape, Shape::Record(i) if ty.written == 0 && self.scope.records[i as usize].heading.tag == 0)
                {
                    members.push((
                        Member {
                            name: 0,
                            ty,
                            offset: 0,
                            start,
                            end: self.peek().pos,
                        },
                        specifiers.attributes,
                    ));
                }
                continue;
            }
            loop {
                let declarator = self.declarator(&specifiers)?;
                if self.sym() == s::COLON {
                    return Err(Fault::new(self.peek().pos, "OpenCL C has no bit-fields"));
                } else if declarator.name == 0 {
                    return Err(self.unexpected("a member's name"));
                }
                let member = Member {
                    name: declarator.name,
                    ty: declarator.ty,
                    offset: 0,
                    start,
                    end: self.last_pos(),
                };
                members.push((member, declarator.attributes));
                if !self.eat(s::COMMA) {
                    break;
                }
            }
            if self.at != close {
                self.expect(s::SEMI)?;
            }
        }
        Ok(members)
    }

    /// Skips a `_Static_assert`, which the device checks.
    pub(crate) fn static_assertion(&mut self) -> bool {
        let found = self.eat(s::STATIC_ASSERT);
        if found && self.sym() == s::LPAREN {
            self.skip_brackets();
        }
        found
    }

    fn lay_out(
        &self,
        members: Vec<(Member, Attributes)>,
        is_union: bool,
        attributes: &Attributes,
        pack: u64,
        pos: Pos,
    ) -> Parsed<Body> {
        if let Some(fault) = members
            .iter()
            .map(|member| &member.1)
            .chain([attributes])
            .find_map(|a| a.fault.clone())
        {
            return Err(*fault);
        }
        let mut body = Body {
            members: vec![],
            by_name: HashMap::new(),
            size: 0,
            align: attributes.align.max(1),
            is_packed: false,
            depth: 0,
        };
        for (mut member, own) in members {
            let (size, natural) = self.scope.layout(member.ty, member.start)?;
            let align = if attributes.is_packed || own.is_packed {
                1
            } else {
                natural
            }
            .max(own.align);
            let align = if pack == 0 { align } else { align.min(pack) };
            // A typedef's attribute can lower an alignment too.
            let plain = Ty {
                align: None,
                ..self.scope.element(member.ty)
            };
            body.is_packed |= align < natural.max(self.scope.layout(plain, member.start)?.1);
            member.offset = if is_union {
                0
            } else {
                body.size.next_multiple_of(align)
            };
            body.size = body.size.max(member.offset + size);
            body.align = body.align.max(align);
            let below = self.scope.body(plain).map_or(0, |inner| inner.depth);
            body.depth = body.depth.max(below + u32::from(member.ty.depth) + 1);
            if body.size > limits::TYPE_BYTES {
                return Err(too_large(pos));
            } else if body.depth > limits::NESTING {
                return Err(too_deep(pos));
            }
            if let (0, Some(inner)) = (member.name, self.scope.body(member.ty)) {
                body.by_name.extend(
                    inner
                        .by_name
                        .iter()
                        .map(|(&name, &(ty, at))| (name, (ty, member.offset + at))),
                );
            } else if body
                .by_name
                .insert(member.name, (member.ty, member.offset))
                .is_some()
            {
                let name = self.symbols.text(member.name);
                return Err(Fault::new(
                    member.end,
                    format!("two members are named `{name}`"),
                ));
            }
            body.members.push(member);
        }
        body.size = body.size.next_multiple_of(body.align);
        Ok(body)
    }
}
