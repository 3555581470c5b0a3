//! The bytes in which a macro hands schemas to the run time.
//!
//! One byte string compiles far faster than nested constants do, needs no relocations when a program
//! starts, and is decoded only for the ops that the program uses. Nothing stores these bytes beyond
//! one build, so the format has no version.

use crate::*;
use std::borrow::Cow;

/// A type that can be written as bytes and read back.
pub trait Wire: Sized {
    /// Appends the value.
    #[cfg(feature = "reader")]
    fn put(&self, out: &mut Vec<u8>);
    /// Reads a value off the front of `bytes`.
    fn take(bytes: &mut &[u8]) -> Option<Self>;
}

/// Reads a string without copying it.
pub fn take_str<'a>(bytes: &mut &'a [u8]) -> Option<&'a str> {
    let length = usize::take(bytes)?;
    str::from_utf8(bytes.split_off(..length)?).ok()
}

impl Wire for u64 {
    #[cfg(feature = "reader")]
    fn put(&self, out: &mut Vec<u8>) {
        let mut rest = *self;
        while rest >= 0x80 {
            out.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        out.push(rest as u8);
    }

    #[inline]
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let mut value = 0;
        for shift in (0..64).step_by(7) {
            let byte = *bytes.split_off_first()?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                break;
            }
        }
        Some(value)
    }
}

macro_rules! as_number {
    ($($ty:ty: |$value:ident| $to:expr, |$number:ident| $from:expr;)*) => {$(
        impl Wire for $ty {
            #[cfg(feature = "reader")]
            fn put(&self, out: &mut Vec<u8>) {
                let $value = *self;
                u64::put(&$to, out);
            }
            #[inline]
            fn take(bytes: &mut &[u8]) -> Option<Self> {
                let $number = u64::take(bytes)?;
                Some($from)
            }
        }
    )*};
}

as_number! {
    bool: |value| value.into(), |number| number != 0;
    usize: |value| value as u64, |number| number as usize;
    u32: |value| value.into(), |number| number as u32;
    i32: |value| value as u64, |number| number as i32;
    i64: |value| value as u64, |number| number as i64;
    f32: |value| value.to_bits().into(), |number| f32::from_bits(number as u32);
    f64: |value| value.to_bits(), |number| f64::from_bits(number);
    AttrType: |value| value as u64, |number| *AttrType::ALL.get(number as usize)?;
    DataType: |value| value as u64, |number| *DataType::ALL.get(number as usize)?;
    TensorKind: |value| value as u64, |number| *TensorKind::ALL.get(number as usize)?;
    Action: |value| value as u64, |number| *Action::ALL.get(number as usize)?;
}

impl Wire for String {
    #[cfg(feature = "reader")]
    fn put(&self, out: &mut Vec<u8>) {
        self.len().put(out);
        out.extend_from_slice(self.as_bytes());
    }
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        take_str(bytes).map(str::to_owned)
    }
}

impl<T: Wire> Wire for Vec<T> {
    #[cfg(feature = "reader")]
    fn put(&self, out: &mut Vec<u8>) {
        self.len().put(out);
        self.iter().for_each(|item| item.put(out));
    }
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let mut items = Vec::new();
        for _ in 0..usize::take(bytes)? {
            items.push(T::take(bytes)?);
        }
        Some(items)
    }
}

impl<T: Wire> Wire for Option<T> {
    #[cfg(feature = "reader")]
    fn put(&self, out: &mut Vec<u8>) {
        self.is_some().put(out);
        self.iter().for_each(|value| value.put(out));
    }
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        if bool::take(bytes)? {
            T::take(bytes).map(Some)
        } else {
            Some(None)
        }
    }
}

impl<T: ToOwned<Owned: Wire> + ?Sized> Wire for Cow<'_, T> {
    #[cfg(feature = "reader")]
    fn put(&self, out: &mut Vec<u8>) {
        T::to_owned(self).put(out);
    }
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Wire::take(bytes).map(Cow::Owned)
    }
}

impl<A: Wire, B: Wire> Wire for (A, B) {
    #[cfg(feature = "reader")]
    fn put(&self, out: &mut Vec<u8>) {
        self.0.put(out);
        self.1.put(out);
    }
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Some((A::take(bytes)?, B::take(bytes)?))
    }
}

macro_rules! structs {
    ($($name:ident { $($field:ident)* })*) => {$(
        impl Wire for $name {
            #[cfg(feature = "reader")]
            fn put(&self, out: &mut Vec<u8>) {
                $(self.$field.put(out);)*
            }
            fn take(bytes: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: Wire::take(bytes)?),* })
            }
        }
    )*};
}

structs! {
    Schema {
        name saved rust_name doc inputs attrs extra_attrs outputs kernels dtype_from target_from
        layout_from manual_mapping approximate traits infer_meta forward gradient checkpoints checkpoints_overlooked
    }
    Traits { pure commutative elementwise }
    Slot { name saved list optional intermediate extra in_place_of harmless only_empty }
    Attr {
        name saved ty stored default optional tensor tensor_list slots_unlisted support_tensor choices
        harmless only omittable
    }
    Choices { name values }
    Kernel { name inputs attrs outputs input_kinds output_kinds when unknown_params }
    InferMeta { func params }
    Gradient { op inputs outputs keeps_attrs passed_attrs fixed_attrs }
    GradientSlot { slot of source }
    Checkpoint { note opset changes }
    Change { action name default }
}

macro_rules! enums {
    ($($name:ty { $($tag:literal $variant:ident $(($($field:ident)*))?)* })*) => {$(
        impl Wire for $name {
            #[cfg(feature = "reader")]
            fn put(&self, out: &mut Vec<u8>) {
                match self {
                    $(Self::$variant $(($($field),*))? => {
                        out.push($tag);
                        $($($field.put(out);)*)?
                    })*
                }
            }
            fn take(bytes: &mut &[u8]) -> Option<Self> {
                match bytes.split_off_first()? {
                    $($tag => {
                        $($(let $field = Wire::take(bytes)?;)*)?
                        Some(Self::$variant $(($($field),*))?)
                    })*
                    _ => None,
                }
            }
        }
    )*};
}

enums! {
    Scalar { 0 Bool(a) 1 Int(a) 2 Uint(a) 3 Float(a) 4 Complex(a b) }
    Value<'static> {
        0 Bool(a) 1 Int(a) 2 Long(a) 3 Float(a) 4 Double(a) 5 Str(a) 6 Scalar(a) 7 Bools(a) 8 Ints(a)
        9 Longs(a) 10 Floats(a) 11 Doubles(a) 12 Strs(a) 13 Scalars(a) 14 Var(a) 15 Vars(a)
        16 Block(a) 17 Blocks(a)
    }
    KeySource { 0 Input(a) 1 ComplexOf(a) 2 Attr(a) 3 Fixed(a) }
    Argument { 0 Input(a) 1 Attr(a) 2 Literal(a) }
    GradientSource { 0 Input 1 Output 2 OutputGrad 3 InputGrad 4 InputGradInFull }
}
