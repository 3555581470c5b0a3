//! The enums that describe a tensor and select a kernel.

use std::{fmt, str::FromStr};

/// A word that names no variant of an enum.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownWord {
    what: &'static str,
    word: String,
    known: Vec<&'static str>,
}

impl fmt::Display for UnknownWord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { what, word, known } = self;
        write!(
            f,
            "unknown {what} `{word}`; expected one of {}",
            known.join(", ")
        )
    }
}

impl std::error::Error for UnknownWord {}

/// Declares an enum that prints as a word and parses from it in any letter case.
macro_rules! word_enum {
    ($(#[$doc:meta])* $name:ident, $what:literal { $($variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            $(#[doc = concat!("`", $word, "`")] $variant,)*
        }

        impl $name {
            /// Every variant, in order.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// The word that `Display` prints.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)*
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }

        impl FromStr for $name {
            type Err = UnknownWord;

            fn from_str(word: &str) -> Result<Self, UnknownWord> {
                $(if [$word, stringify!($variant)].iter().any(|w| w.eq_ignore_ascii_case(word)) {
                    return Ok(Self::$variant);
                })*
                Err(UnknownWord { what: $what, word: word.to_owned(), known: vec![$($word),*] })
            }
        }
    };
}

word_enum! {
    /// The kind of device that holds a tensor.
    Target, "target" {
        X86 = "X86",
        Cuda = "CUDA",
    }
}

word_enum! {
    /// The order of a tensor's dimensions in memory.
    Layout, "layout" {
        Nchw = "NCHW",
        Nhwc = "NHWC",
    }
}

word_enum! {
    /// How a tensor stores its elements.
    TensorKind, "tensor kind" {
        Dense = "dense",
        SelectedRows = "selected_rows",
        SparseCoo = "sparse_coo",
        SparseCsr = "sparse_csr",
        TensorArray = "tensor_array",
    }
}

word_enum! {
    /// The type of a tensor's elements. It parses from Paddle's name (`float32`) and from the
    /// variant's (`F32`).
    DataType, "dtype" {
        Bool = "bool",
        I8 = "int8",
        I16 = "int16",
        I32 = "int32",
        I64 = "int64",
        U8 = "uint8",
        U16 = "uint16",
        U32 = "uint32",
        U64 = "uint64",
        F8E4M3 = "float8_e4m3fn",
        F8E5M2 = "float8_e5m2",
        F16 = "float16",
        BF16 = "bfloat16",
        F32 = "float32",
        F64 = "float64",
        C64 = "complex64",
        C128 = "complex128",
        Str = "pstring",
    }
}

impl DataType {
    /// The number that Paddle's saved programs use for this dtype.
    pub const fn number(self) -> i32 {
        match self {
            Self::Bool => 0,
            Self::I16 => 1,
            Self::I32 => 2,
            Self::I64 => 3,
            Self::F16 => 4,
            Self::F32 => 5,
            Self::F64 => 6,
            Self::U8 => 20,
            Self::I8 => 21,
            Self::BF16 => 22,
            Self::C64 => 23,
            Self::C128 => 24,
            Self::Str => 29,
            Self::F8E4M3 => 32,
            Self::F8E5M2 => 33,
            Self::U16 => 36,
            Self::U32 => 37,
            Self::U64 => 38,
        }
    }

    /// The dtype that a saved program means by `number`.
    pub fn from_number(number: i32) -> Option<Self> {
        const SIZE_T: i32 = 19;
        let found = Self::ALL.iter().find(|dtype| dtype.number() == number);
        found.copied().or((number == SIZE_T).then_some(Self::U64))
    }

    /// The bytes that one element takes. Strings have no fixed size.
    pub const fn size(self) -> Option<usize> {
        Some(match self {
            Self::Bool | Self::I8 | Self::U8 | Self::F8E4M3 | Self::F8E5M2 => 1,
            Self::I16 | Self::U16 | Self::F16 | Self::BF16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 | Self::C64 => 8,
            Self::C128 => 16,
            Self::Str => return None,
        })
    }

    /// The complex dtype whose parts have this dtype, or `self` if there is none.
    pub const fn to_complex(self) -> Self {
        match self {
            Self::F32 => Self::C64,
            Self::F64 => Self::C128,
            other => other,
        }
    }
}

/// The value of a `Place` attribute: Paddle's number for a kind of device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place(pub i32);

impl Place {
    /// The host's memory.
    pub const CPU: Self = Self(1);
    /// A CUDA device.
    pub const GPU: Self = Self(2);

    /// The target of this place, if it names one that we know.
    pub const fn target(self) -> Option<Target> {
        match self {
            Self::CPU => Some(Target::X86),
            Self::GPU => Some(Target::Cuda),
            _ => None,
        }
    }
}

/// The type of a tensor, which is also the key of a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TensorType {
    /// Where the tensor lives.
    pub target: Target,
    /// The order of its dimensions.
    pub layout: Layout,
    /// The type of its elements.
    pub dtype: DataType,
}

impl TensorType {
    /// An NCHW tensor in the host's memory.
    pub const fn host(dtype: DataType) -> Self {
        Self {
            target: Target::X86,
            layout: Layout::Nchw,
            dtype,
        }
    }
}
