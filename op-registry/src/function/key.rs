//! Finds the target, layout and dtype that choose among a kernel's implementations.

use crate::{AttrType, AttrValue, DataType, Layout, Op, OpDesc, Place, Result, Target, Value};
use op_spec::{Attr, KeySource};

/// The names under which ops say where their tensors have the channels.
const LAYOUT_ATTRS: [&str; 3] = ["data_format", "data_layout", "data_format_str"];

/// What a saved op asks of a kernel. A part is `None` where nothing in the op decides it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KernelKey {
    /// Where it must run.
    pub target: Option<Target>,
    /// The layout of its tensors.
    pub layout: Option<Layout>,
    /// Their dtype.
    pub dtype: Option<DataType>,
}

impl Op {
    /// The key of the kernel that a saved op needs. Each part comes from what the op's `backend`,
    /// `layout` or `data_type` names, or else from its first input.
    ///
    /// Two things come before those: [`OpDesc::placement`] for the target, and for the layout a
    /// `data_format` or `data_layout` attribute that puts the channels last.
    pub fn kernel_key(&self, desc: &dyn OpDesc) -> Result<KernelKey> {
        let schema = self.schema();
        let input = |index: usize| desc.input_type(&schema.inputs[index].saved);
        let offered = |source: KeySource| {
            Ok(match source {
                KeySource::Fixed(dtype) => KernelKey {
                    dtype: Some(dtype),
                    ..KernelKey::default()
                },
                KeySource::Input(index) | KeySource::ComplexOf(index) => {
                    input(index).map_or_else(KernelKey::default, |ty| KernelKey {
                        target: Some(ty.target),
                        layout: Some(ty.layout),
                        dtype: Some(if source == KeySource::ComplexOf(index) {
                            ty.dtype.to_complex()
                        } else {
                            ty.dtype
                        }),
                    })
                }
                KeySource::Attr(index) => match self.read(desc, &schema.attrs[index])?.value {
                    AttrValue::Value(Value::Int(number)) => KernelKey {
                        target: Place(number).target(),
                        layout: None,
                        dtype: DataType::from_number(number),
                    },
                    AttrValue::Value(Value::Str(word)) => KernelKey {
                        layout: layout_named(&word),
                        ..KernelKey::default()
                    },
                    _ => KernelKey::default(),
                },
            })
        };
        let first_input = (0..schema.inputs.len())
            .find(|&index| input(index).is_some())
            .map(KeySource::Input);
        let dtype_attr = schema
            .attrs
            .iter()
            .position(|attr| attr.ty == AttrType::DataType)
            .map(KeySource::Attr);
        fn first<T>(
            sources: impl Iterator<Item = KeySource>,
            part: impl Fn(KeySource) -> Result<Option<T>>,
        ) -> Result<Option<T>> {
            sources.map(part).find_map(Result::transpose).transpose()
        }
        Ok(KernelKey {
            target: match desc.placement() {
                Some(target) => Some(target),
                None => first(
                    schema.target_from.iter().copied().chain(first_input),
                    |source| Ok(offered(source)?.target),
                )?,
            },
            layout: match self.has_channels_last(desc) {
                true => Some(Layout::Nhwc),
                false => first(
                    schema.layout_from.iter().copied().chain(first_input),
                    |source| Ok(offered(source)?.layout),
                )?,
            },
            dtype: first(
                schema
                    .dtype_from
                    .iter()
                    .copied()
                    .chain(first_input)
                    .chain(dtype_attr),
                |source| Ok(offered(source)?.dtype),
            )?,
        })
    }

    /// Saved programs type every tensor as NCHW, so only the op's attribute tells of another layout.
    /// An extra attribute does not count, since no kernel takes it.
    fn has_channels_last(&self, desc: &dyn OpDesc) -> bool {
        let schema = self.schema();
        let is_attr = |source: &KeySource| matches!(source, KeySource::Attr(_));
        if schema.layout_from.iter().any(is_attr) {
            return false;
        }
        let is_layout = |attr: &&Attr| {
            LAYOUT_ATTRS.contains(&attr.name.as_str())
                || LAYOUT_ATTRS.contains(&attr.saved.as_str())
        };
        // A fault in the attribute is reported when a kernel takes it.
        let values = schema.attrs.iter().filter(is_layout);
        values
            .filter_map(|attr| self.read(desc, attr).ok())
            .any(|reading| {
                matches!(reading.value, AttrValue::Value(Value::Str(word))
                if layout_named(&word) == Some(Layout::Nhwc))
            })
    }
}

/// The layout that a format of any rank means. `AnyLayout` means none.
fn layout_named(format: &str) -> Option<Layout> {
    let is_among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(format));
    if is_among(&["NLC", "NWC", "NHWC", "NDHWC"]) {
        Some(Layout::Nhwc)
    } else {
        is_among(&["NC", "NCL", "NCW", "NCHW", "NCDHW"]).then_some(Layout::Nchw)
    }
}
