//! C's operators: how they are written, and how tightly they bind.

use crate::symbols::{self as sym, Sym};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum UnaryOperator {
    Plus,
    Minus,
    /// `~`
    Complement,
    /// `!`
    Not,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum BinaryOperator {
    Mul,
    Div,
    Rem,
    Add,
    Sub,
    Shl,
    Shr,
    Less,
    Greater,
    LessOrEqual,
    GreaterOrEqual,
    Equal,
    NotEqual,
    BitAnd,
    BitXor,
    BitOr,
    /// `&&`
    And,
    /// `||`
    Or,
}

impl BinaryOperator {
    pub(crate) fn from_sym(spelling: Sym) -> Option<Self> {
        Some(match spelling {
            sym::STAR => Self::Mul,
            sym::SLASH => Self::Div,
            sym::PERCENT => Self::Rem,
            sym::PLUS => Self::Add,
            sym::MINUS => Self::Sub,
            sym::SHL => Self::Shl,
            sym::SHR => Self::Shr,
            sym::LT => Self::Less,
            sym::GT => Self::Greater,
            sym::LE => Self::LessOrEqual,
            sym::GE => Self::GreaterOrEqual,
            sym::EQ => Self::Equal,
            sym::NE => Self::NotEqual,
            sym::AMP => Self::BitAnd,
            sym::CARET => Self::BitXor,
            sym::PIPE => Self::BitOr,
            sym::AND => Self::And,
            sym::OR => Self::Or,
            _ => return None,
        })
    }

    /// The operator of a compound assignment such as `+=`.
    pub(crate) fn from_assignment(spelling: Sym) -> Option<Self> {
        Some(match spelling {
            sym::MUL_ASSIGN => Self::Mul,
            sym::DIV_ASSIGN => Self::Div,
            sym::REM_ASSIGN => Self::Rem,
            sym::ADD_ASSIGN => Self::Add,
            sym::SUB_ASSIGN => Self::Sub,
            sym::SHL_ASSIGN => Self::Shl,
            sym::SHR_ASSIGN => Self::Shr,
            sym::AND_ASSIGN => Self::BitAnd,
            sym::XOR_ASSIGN => Self::BitXor,
            sym::OR_ASSIGN => Self::BitOr,
            _ => return None,
        })
    }

    pub(crate) fn text(self) -> &'static str {
        match self {
            Self::Mul => "*",
            Self::Div => "/",
            Self::Rem => "%",
            Self::Add => "+",
            Self::Sub => "-",
            Self::Shl => "<<",
            Self::Shr => ">>",
            Self::Less => "<",
            Self::Greater => ">",
            Self::LessOrEqual => "<=",
            Self::GreaterOrEqual => ">=",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::BitAnd => "&",
            Self::BitXor => "^",
            Self::BitOr => "|",
            Self::And => "&&",
            Self::Or => "||",
        }
    }

    /// How tightly it binds, from 1 for `||` to 10 for `*`.
    pub(crate) fn precedence(self) -> u8 {
        match self {
            Self::Or => 1,
            Self::And => 2,
            Self::BitOr => 3,
            Self::BitXor => 4,
            Self::BitAnd => 5,
            Self::Equal | Self::NotEqual => 6,
            Self::Less | Self::Greater | Self::LessOrEqual | Self::GreaterOrEqual => 7,
            Self::Shl | Self::Shr => 8,
            Self::Add | Self::Sub => 9,
            Self::Mul | Self::Div | Self::Rem => 10,
        }
    }

    pub(crate) fn is_comparison(self) -> bool {
        matches!(
            self,
            Self::Less
                | Self::Greater
                | Self::LessOrEqual
                | Self::GreaterOrEqual
                | Self::Equal
                | Self::NotEqual
        )
    }

    /// Whether it is `&&` or `||`.
    pub(crate) fn is_logical(self) -> bool {
        matches!(self, Self::And | Self::Or)
    }
}
