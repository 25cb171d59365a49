//! Interned spellings, so that tokens are small and compare as numbers.

/// A spelling. That of one ASCII character is its code.
pub(crate) type Sym = u32;

/// No spelling, as for a missing name or the end of the tokens.
pub(crate) const NONE: Sym = 0;

/// The symbol of the first spelling that is longer than one ASCII character.
const FIRST_LONG: Sym = 128;

/// Gives the spellings consecutive symbols, and declares a constant for each that has a name. One
/// without a name is only matched as part of a range.
macro_rules! known {
    ($($name:ident $text:literal $($unnamed:literal)*)*) => {
        const KNOWN: &[&str] = &[$($text, $($unnamed,)*)*];
        $(pub(crate) const $name: Sym = known($text);)*
    };
}

/// The symbol of one of the spellings that every table starts with.
const fn known(text: &str) -> Sym {
    let mut index = 0;
    while !is_same(KNOWN[index].as_bytes(), text.as_bytes()) {
        index += 1;
    }
    FIRST_LONG + index as Sym
}

/// `==`, which a `const fn` can't use on slices.
const fn is_same(first: &[u8], second: &[u8]) -> bool {
    if first.len() != second.len() {
        return false;
    }
    let mut at = 0;
    while at < first.len() && first[at] == second[at] {
        at += 1;
    }
    at == first.len()
}

macro_rules! characters {
    ($($name:ident $character:literal)*) => {
        $(pub(crate) const $name: Sym = $character as Sym;)*
    };
}

characters! {
    LPAREN '(' RPAREN ')' LBRACKET '[' RBRACKET ']' LBRACE '{' RBRACE '}' COMMA ',' SEMI ';'
    COLON ':' DOT '.' QUESTION '?' ASSIGN '=' PLUS '+' MINUS '-' STAR '*' SLASH '/' PERCENT '%'
    AMP '&' PIPE '|' CARET '^' TILDE '~' NOT '!' LT '<' GT '>' HASH '#'
}

// Code elsewhere matches ranges such as `VOID..=UNSIGNED`, so the order matters.
known! {
    ADD_ASSIGN "+=" SUB_ASSIGN "-=" MUL_ASSIGN "*=" DIV_ASSIGN "/=" REM_ASSIGN "%=" AND_ASSIGN "&="
    OR_ASSIGN "|=" XOR_ASSIGN "^=" SHL_ASSIGN "<<=" SHR_ASSIGN ">>=" SHL "<<" SHR ">>" LE "<="
    GE ">=" EQ "==" NE "!=" AND "&&" OR "||" INC "++" DEC "--" ARROW "->" PASTE "##" ELLIPSIS "..."

    VOID "void" BOOL "bool" BOOL_ "_Bool" CHAR "char" SHORT "short" INT "int" LONG "long"
    HALF "half" FLOAT "float" DOUBLE "double" SIGNED "signed" "__signed" "__signed__"
    UNSIGNED "unsigned" STRUCT "struct" UNION "union" ENUM "enum" "__typeof" TYPEOF__ "__typeof__"
    CONST "const" "__const" CONST__ "__const__" VOLATILE "volatile" "__volatile"
    VOLATILE__ "__volatile__" RESTRICT "restrict" "__restrict" RESTRICT__ "__restrict__"
    GLOBAL "global" GLOBAL_ "__global" CONSTANT "constant" CONSTANT_ "__constant" LOCAL "local"
    LOCAL_ "__local" PRIVATE "private" "__private" GENERIC_ "__generic" READ_ONLY "read_only"
    READ_ONLY_ "__read_only" WRITE_ONLY "write_only" WRITE_ONLY_ "__write_only"
    READ_WRITE "read_write" READ_WRITE_ "__read_write" TYPEDEF "typedef" KERNEL "kernel"
    KERNEL_ "__kernel" STATIC "static" EXTERN "extern" AUTO "auto" "register" "inline" "__inline"
    "__inline__" "_Noreturn" NONNULL "_Nonnull" NULLABLE "_Nullable" EXTENSION "__extension__"
    ATTRIBUTE_ "__attribute" ATTRIBUTE__ "__attribute__" ALIGNAS "_Alignas"

    IF "if" ELSE "else" FOR "for" WHILE "while" DO "do" SWITCH "switch" CASE "case"
    DEFAULT "default" BREAK "break" CONTINUE "continue" RETURN "return" GOTO "goto"
    SIZEOF "sizeof" VEC_STEP "vec_step" "_Alignof" "__alignof" ALIGNOF__ "__alignof__"
    OFFSETOF "__builtin_offsetof" STATIC_ASSERT "_Static_assert" TRUE "true" FALSE "false"

    ASM "asm" "__asm" ASM__ "__asm__" GENERIC "generic" PIPE_TYPE "pipe" TYPEOF "typeof"
    IFDEF "ifdef" IFNDEF "ifndef" ELIF "elif" "elifdef" ELIFNDEF "elifndef" ENDIF "endif"
    DEFINE "define" UNDEF "undef" INCLUDE "include" INCLUDE_NEXT "include_next" IMPORT "import"
    LINE "line" ERROR "error" WARNING "warning" PRAGMA "pragma" IDENT "ident" DEFINED "defined"
    ONCE "once" VA_ARGS "__VA_ARGS__" VA_OPT "__VA_OPT__" PRAGMA_OPERATOR "_Pragma"
    LINE_MACRO "__LINE__" FILE_MACRO "__FILE__" COUNTER "__COUNTER__" HAS_INCLUDE "__has_include"
    HAS_INCLUDE_NEXT "__has_include_next" HAS_ATTRIBUTE "__has_attribute" "__has_builtin"
    "__has_feature" HAS_EXTENSION "__has_extension"
}

/// Whether `sym` is a keyword that can begin a declaration.
pub(crate) fn is_specifier(sym: Sym) -> bool {
    matches!(sym, VOID..=ALIGNAS)
}

/// Whether `sym` is a keyword in every version of the language.
pub(crate) fn is_keyword(sym: Sym) -> bool {
    matches!(sym, VOID..=FALSE)
}

pub(crate) fn is_opening_bracket(sym: Sym) -> bool {
    matches!(sym, LPAREN | LBRACKET | LBRACE)
}

/// Every spelling met so far.
///
/// This is a hash table of our own, with open addressing. A proc macro is built unoptimised, and a
/// `HashMap` would then take most of the time of lexing.
pub(crate) struct Symbols {
    texts: Vec<Box<str>>,
    /// Each slot has a hash in its high half and a symbol in its low half. A free slot is 0.
    slots: Vec<u64>,
}

enum Probe {
    Found(Sym),
    Missing { free_slot: usize, hash: u64 },
}

impl Symbols {
    pub(crate) fn new() -> Self {
        let texts = (0..FIRST_LONG as u8)
            .map(|code| char::from(code).to_string().into())
            .collect();
        let mut symbols = Self {
            texts,
            slots: vec![0; 4096],
        };
        for text in KNOWN {
            symbols.intern(text);
        }
        symbols
    }

    pub(crate) fn len(&self) -> usize {
        self.texts.len()
    }

    pub(crate) fn text(&self, sym: Sym) -> &str {
        if sym == NONE {
            ""
        } else {
            &self.texts[sym as usize]
        }
    }

    pub(crate) fn find(&self, text: &str) -> Option<Sym> {
        match self.probe(text.as_bytes(), 0, text.len()) {
            Probe::Found(sym) => Some(sym),
            Probe::Missing { .. } => None,
        }
    }

    pub(crate) fn intern(&mut self, text: &str) -> Sym {
        self.intern_part(text, 0, text.len())
    }

    /// Interns `text[start..end]`, without the cost of slicing when it is already known.
    pub(crate) fn intern_part(&mut self, text: &str, start: usize, end: usize) -> Sym {
        let (slot, hash) = match self.probe(text.as_bytes(), start, end) {
            Probe::Found(sym) => return sym,
            Probe::Missing { free_slot, hash } => (free_slot, hash),
        };
        let sym = self.texts.len() as Sym;
        self.texts.push(text[start..end].into());
        self.slots[slot] = (hash << 32) | u64::from(sym);
        if self.texts.len() * 2 > self.slots.len() {
            self.grow();
        }
        sym
    }

    /// Looks for the spelling `bytes[start..end]`.
    fn probe(&self, bytes: &[u8], start: usize, end: usize) -> Probe {
        if end == start + 1 {
            return Probe::Found(bytes[start] as Sym);
        }
        // The 32-bit FNV-1a hash.
        let mut hash = 0x811c_9dc5_u64;
        let mut at = start;
        while at < end {
            hash = ((hash ^ bytes[at] as u64) * 0x0100_0193) & 0xffff_ffff;
            at += 1;
        }
        let slots = &*self.slots;
        let texts = &*self.texts;
        let mut slot = hash as usize & (slots.len() - 1);
        while slots[slot] != 0 {
            let sym = slots[slot] as Sym;
            if slots[slot] >> 32 == hash && *texts[sym as usize].as_bytes() == bytes[start..end] {
                return Probe::Found(sym);
            }
            slot = (slot + 1) & (slots.len() - 1);
        }
        Probe::Missing {
            free_slot: slot,
            hash,
        }
    }

    fn grow(&mut self) {
        let mut slots = vec![0; self.slots.len() * 4];
        for &entry in self.slots.iter().filter(|&&entry| entry != 0) {
            let mut slot = (entry >> 32) as usize & (slots.len() - 1);
            while slots[slot] != 0 {
                slot = (slot + 1) & (slots.len() - 1);
            }
            slots[slot] = entry;
        }
        self.slots = slots;
    }
}
