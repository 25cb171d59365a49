//! Replaces our guesses about a device's macros with that device's answers.
//!
//! Each question is a condition for `#if`. One that has no answer yet is noted, and leaves its
//! doubt in place. The caller may then ask the device, and read again.

use std::rc::Rc;

use super::language::{is_approximated, is_never_defined, is_worth_asking_about};
use super::macros::{Macro, Name, Origin, Presence};
use super::preprocessor::Preprocessor;
use crate::built_in_functions::is_safe_to_split;
use crate::limits;
use crate::symbols::Sym;
use crate::token::{DOUBT, Kind, Token};

/// A macro's value is learnt only if it is positive and has at most this many bits. Any other body
/// looks like 0 to an `#if`.
const VALUE_BITS: u32 = 31;

impl Preprocessor<'_> {
    /// Whether the text is read for known devices, with every define that they will get.
    pub(super) fn is_settled(&self) -> bool {
        self.options.answers.is_some()
    }

    /// Whether `condition` holds on the devices, if they have said so and agree.
    pub(super) fn ask(&mut self, condition: String) -> Option<bool> {
        if let Some(&answer) = self.options.answers.as_ref()?.get(&condition) {
            return answer;
        }
        if self.questions.len() < limits::QUESTIONS {
            self.questions.insert(condition);
        }
        None
    }

    /// Learns whether the device defines `sym`, unless the text has had a say in that.
    pub(super) fn settle_presence(&mut self, sym: Sym) {
        if self.name(sym).presence != Presence::Guessed || !self.is_devices_choice(sym) {
            return;
        }
        match self.ask(format!("defined({})", self.text(sym))) {
            None => {}
            Some(true) => self.define_opaquely(sym),
            Some(false) => {
                *self.name(sym) = Name {
                    presence: Presence::Known,
                    writes: 1,
                    ..Name::default()
                };
            }
        }
    }

    /// Learns whether the device defines `sym`, and as which number.
    pub(super) fn settle_value(&mut self, sym: Sym) {
        self.settle_presence(sym);
        if !self.is_devices_choice(sym) {
            return;
        }
        let text = self.text(sym).to_owned();
        let is_number = self.ask(format!(
            "({text} + 0) > 0 && ({text} + 0) >> {VALUE_BITS} == 0"
        ));
        let mut value: u32 = 0;
        let mut has_all_bits = true;
        for bit in 0..VALUE_BITS {
            match self.ask(format!("({text} + 0) >> {bit} & 1")) {
                Some(is_set) => value |= u32::from(is_set) << bit,
                None => has_all_bits = false,
            }
        }
        if is_number == Some(true) && has_all_bits {
            let spelling = self.sources.symbols.intern(&value.to_string());
            self.predefine_as(sym, Kind::Number, spelling, 0);
        }
    }

    /// Makes `sym` a macro that is surely defined, but whose body only the device knows.
    pub(super) fn define_opaquely(&mut self, sym: Sym) {
        if self.name(sym).definition.is_some() {
            // Our guess stays as its body, and so does the doubt about that.
            self.name(sym).presence = Presence::Known;
            return;
        }
        // A driver's macro for a built-in function does what that function does.
        let is_function = is_safe_to_split(self.text(sym));
        self.predefine_as(sym, Kind::Name, sym, if is_function { 0 } else { DOUBT });
    }

    fn predefine_as(&mut self, sym: Sym, kind: Kind, body: Sym, doubt: u8) {
        let token = Token {
            kind,
            sym: body,
            ..Token::END
        };
        *self.name(sym) = Name {
            definition: Some(Rc::new(Macro::predefined(sym, token))),
            presence: Presence::Known,
            doubt,
            writes: 1,
            is_general: true,
            ..Name::default()
        };
    }

    /// Whether `sym` is a macro of the device's own, whose body we only guess or approximate.
    pub(super) fn is_left_to_device(&self, sym: Sym) -> bool {
        let name = &self.names[sym as usize];
        let is_predefined = |definition: &Rc<Macro>| definition.origin == Origin::Predefined;
        let is_guessed = name.doubt != 0 && name.presence != Presence::InDoubt;
        !self.in_condition
            && name.definition.as_ref().is_some_and(is_predefined)
            && (is_guessed || is_approximated(self.text(sym)))
    }

    /// Whether the meaning of `sym` is still up to the device alone.
    fn is_devices_choice(&mut self, sym: Sym) -> bool {
        if !self.is_settled() {
            return false;
        }
        let name = self.name(sym);
        match (&name.definition, name.presence) {
            (_, Presence::InDoubt) => false,
            (Some(definition), _) => definition.origin == Origin::Predefined && name.doubt != 0,
            (None, Presence::Known) => false,
            (None, Presence::Guessed) => {
                let text = self.text(sym);
                is_worth_asking_about(text) && !is_never_defined(text)
            }
        }
    }
}
