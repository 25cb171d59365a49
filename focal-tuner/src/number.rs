//! Reading the scalars of OpenCL C from bytes.

#[derive(Clone, Copy)]
pub(crate) struct Scalar {
    kind: Kind,
    pub(crate) size: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Signed,
    Unsigned,
    Bool,
    Float,
}

impl Scalar {
    /// A type that we don't know counts as plain bytes.
    pub(crate) fn named(name: &str) -> Self {
        let (kind, size) = match name {
            "char" => (Kind::Signed, 1),
            "short" => (Kind::Signed, 2),
            "int" => (Kind::Signed, 4),
            "long" => (Kind::Signed, 8),
            "ushort" => (Kind::Unsigned, 2),
            "uint" => (Kind::Unsigned, 4),
            "ulong" => (Kind::Unsigned, 8),
            "half" => (Kind::Float, 2),
            "float" => (Kind::Float, 4),
            "double" => (Kind::Float, 8),
            "bool" => (Kind::Bool, 1),
            _ => (Kind::Unsigned, 1),
        };
        Self { kind, size }
    }

    pub(crate) fn is_float(self) -> bool {
        self.kind == Kind::Float
    }

    /// None for an integer.
    pub(crate) fn default_tolerance(self) -> Option<f64> {
        self.is_float().then_some(match self.size {
            2 => 1e-2,
            4 => 1e-4,
            _ => 1e-10,
        })
    }

    /// The value of an integer that has these bytes.
    pub(crate) fn integer(self, bytes: &[u8]) -> i128 {
        let unused_bits = 64 - 8 * self.size;
        match self.kind {
            Kind::Signed => ((bits(bytes) << unused_bits) as i64 >> unused_bits).into(),
            Kind::Bool => (bits(bytes) != 0).into(),
            _ => bits(bytes).into(),
        }
    }

    /// The value of a float that has these bytes.
    pub(crate) fn float(self, bytes: &[u8]) -> f64 {
        match self.size {
            2 => half(bits(bytes) as u16),
            4 => f32::from_bits(bits(bytes) as u32).into(),
            _ => f64::from_bits(bits(bytes)),
        }
    }

    pub(crate) fn show(self, bytes: &[u8]) -> String {
        match (self.kind, self.size) {
            (Kind::Float, 8) => format!("{:?}", self.float(bytes)),
            (Kind::Float, _) => format!("{:?}", self.float(bytes) as f32),
            _ => self.integer(bytes).to_string(),
        }
    }
}

/// Focal's hosts and devices are all little-endian.
fn bits(bytes: &[u8]) -> u64 {
    let mut word = [0_u8; 8];
    word[..bytes.len()].copy_from_slice(bytes);
    u64::from_le_bytes(word)
}

fn half(bits: u16) -> f64 {
    let fraction = f64::from(bits & 0x3ff);
    let magnitude = match (bits >> 10) & 0x1f {
        0 => fraction * 2_f64.powi(-24),
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        exponent => (1024.0 + fraction) * 2_f64.powi(i32::from(exponent) - 25),
    };
    if bits >> 15 == 0 {
        magnitude
    } else {
        -magnitude
    }
}
