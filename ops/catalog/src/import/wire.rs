//! Protobuf's wire format, read in place.

/// Why bytes are not a protobuf message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Broken {
    #[error("it ends in the middle of a field, so it is cut short or damaged")]
    Truncated,
    #[error("a field claims {0} bytes, more than are left, so it is cut short or damaged")]
    TooLong(u64),
    #[error("it is not valid protobuf")]
    Encoding,
    #[error("a field is not of the type that Paddle writes")]
    FieldType,
    #[error("a name is not UTF-8")]
    NotUtf8,
}

impl From<Broken> for op_model::load::ImportError {
    fn from(broken: Broken) -> Self {
        broken.to_string().into()
    }
}

/// The value of one field.
#[derive(Clone, Copy)]
pub(crate) enum Field<'a> {
    Varint(u64),
    Fixed32(u32),
    Fixed64(u64),
    Bytes(&'a [u8]),
}

impl<'a> Field<'a> {
    #[inline]
    pub(crate) fn integer(self) -> Result<i64, Broken> {
        match self {
            Self::Varint(value) => Ok(value as i64),
            _ => Err(Broken::FieldType),
        }
    }

    #[inline]
    pub(crate) fn bytes(self) -> Result<&'a [u8], Broken> {
        match self {
            Self::Bytes(bytes) => Ok(bytes),
            _ => Err(Broken::FieldType),
        }
    }

    #[inline]
    pub(crate) fn text(self) -> Result<&'a str, Broken> {
        str::from_utf8(self.bytes()?).map_err(|_| Broken::NotUtf8)
    }

    #[inline]
    pub(crate) fn message(self) -> Result<Message<'a>, Broken> {
        self.bytes().map(Message)
    }

    pub(crate) fn double(self) -> Result<f64, Broken> {
        match self {
            Self::Fixed64(bits) => Ok(f64::from_bits(bits)),
            _ => Err(Broken::FieldType),
        }
    }

    /// Gives the bits of each number in a repeated field, be it packed or not.
    #[inline]
    pub(crate) fn numbers(self, kind: Number, mut each: impl FnMut(u64)) -> Result<(), Broken> {
        match (self, kind) {
            (Self::Varint(bits), Number::Varint) | (Self::Fixed64(bits), Number::Fixed64) => {
                each(bits)
            }
            (Self::Fixed32(bits), Number::Fixed32) => each(bits.into()),
            (Self::Bytes(packed), _) => {
                let mut packed = Message(packed);
                while !packed.0.is_empty() {
                    each(match kind {
                        Number::Varint => packed.varint()?,
                        Number::Fixed32 => u32::from_le_bytes(packed.array()?).into(),
                        Number::Fixed64 => u64::from_le_bytes(packed.array()?),
                    });
                }
            }
            _ => return Err(Broken::FieldType),
        }
        Ok(())
    }
}

/// How a number is encoded.
#[derive(Clone, Copy)]
pub(crate) enum Number {
    Varint,
    Fixed32,
    Fixed64,
}

/// The fields of a message that are still to be read.
#[derive(Clone, Copy)]
pub(crate) struct Message<'a>(pub(crate) &'a [u8]);

impl<'a> Message<'a> {
    /// The next field and its number.
    #[inline(always)]
    pub(crate) fn field(&mut self) -> Result<Option<(u64, Field<'a>)>, Broken> {
        if self.0.is_empty() {
            return Ok(None);
        }
        let key = self.varint()?;
        let field = match key & 7 {
            _ if key < 8 => return Err(Broken::Encoding),
            2 => {
                let length = self.varint()?;
                let split = usize::try_from(length).ok();
                let split = split.and_then(|length| self.0.split_at_checked(length));
                let (bytes, rest) = split.ok_or(Broken::TooLong(length))?;
                self.0 = rest;
                Field::Bytes(bytes)
            }
            0 => Field::Varint(self.varint()?),
            5 => Field::Fixed32(u32::from_le_bytes(self.array()?)),
            1 => Field::Fixed64(u64::from_le_bytes(self.array()?)),
            _ => return Err(Broken::Encoding),
        };
        Ok(Some((key >> 3, field)))
    }

    /// The last field with this number, which is the one that counts.
    pub(crate) fn last(mut self, wanted: u64) -> Result<Option<Field<'a>>, Broken> {
        let mut found = None;
        while let Some((number, field)) = self.field()? {
            if number == wanted {
                found = Some(field);
            }
        }
        Ok(found)
    }

    #[inline(always)]
    fn varint(&mut self) -> Result<u64, Broken> {
        match *self.0 {
            [low @ ..0x80, ref rest @ ..] => {
                self.0 = rest;
                Ok(low.into())
            }
            [low, high @ ..0x80, ref rest @ ..] => {
                self.0 = rest;
                Ok(u64::from(low & 0x7f) | u64::from(high) << 7)
            }
            _ => {
                let (value, length) = long_varint(self.0)?;
                self.0 = &self.0[length..];
                Ok(value)
            }
        }
    }

    #[inline]
    fn array<const N: usize>(&mut self) -> Result<[u8; N], Broken> {
        let (bytes, rest) = self.0.split_first_chunk().ok_or(Broken::Truncated)?;
        self.0 = rest;
        Ok(*bytes)
    }
}

fn long_varint(bytes: &[u8]) -> Result<(u64, usize), Broken> {
    const LONGEST: usize = 10;
    let mut value = 0;
    for (index, &byte) in bytes.iter().take(LONGEST).enumerate() {
        value |= u64::from(byte & 0x7f) << (7 * index);
        if byte < 0x80 {
            return Ok((value, index + 1));
        }
    }
    Err(match bytes.len() {
        ..LONGEST => Broken::Truncated,
        _ => Broken::Encoding,
    })
}
