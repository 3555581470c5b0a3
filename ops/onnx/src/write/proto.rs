//! The numbers in `onnx.proto`: of each message's fields, and of its enums.

macro_rules! numbers {
    ($($module:ident: $ty:ty { $($name:ident = $number:literal),* $(,)? })*) => {$(
        pub(super) mod $module {
            $(pub(crate) const $name: $ty = $number;)*
        }
    )*};
}

numbers! {
    model: u64 { IR_VERSION = 1, PRODUCER_NAME = 2, PRODUCER_VERSION = 3, GRAPH = 7, OPSET_IMPORT = 8 }
    opset: u64 { DOMAIN = 1, VERSION = 2 }
    graph: u64 { NODE = 1, NAME = 2, INITIALIZER = 5, INPUT = 11, OUTPUT = 12 }
    node: u64 { INPUT = 1, OUTPUT = 2, NAME = 3, OP_TYPE = 4, ATTRIBUTE = 5 }
    attribute: u64 { NAME = 1, F = 2, I = 3, S = 4, G = 6, FLOATS = 7, INTS = 8, STRINGS = 9, TYPE = 20 }
    attribute_type: i64 { FLOAT = 1, INT = 2, STRING = 3, GRAPH = 5, FLOATS = 6, INTS = 7, STRINGS = 8 }
    value_info: u64 { NAME = 1, TYPE = 2 }
    value_type: u64 { TENSOR = 1, SEQUENCE = 4 }
    sequence_type: u64 { ELEM_TYPE = 1 }
    tensor_type: u64 { ELEM_TYPE = 1, SHAPE = 2 }
    shape: u64 { DIM = 1 }
    dimension: u64 { VALUE = 1, PARAM = 2 }
    tensor: u64 { DIMS = 1, DATA_TYPE = 2, NAME = 8, RAW_DATA = 9, EXTERNAL_DATA = 13, DATA_LOCATION = 14 }
    data_location: i64 { EXTERNAL = 1 }
    entry: u64 { KEY = 1, VALUE = 2 }
}
