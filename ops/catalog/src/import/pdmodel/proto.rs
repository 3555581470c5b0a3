//! The numbers in Paddle's `framework.proto`: of each message's fields, and of its enums.

macro_rules! numbers {
    ($($module:ident: $ty:ty { $($name:ident = $number:literal),* $(,)? })*) => {$(
        pub(super) mod $module {
            $(pub(crate) const $name: $ty = $number;)*
        }
    )*};
}

numbers! {
    program: u64 { BLOCKS = 1, VERSION = 4, OP_VERSION_MAP = 5 }
    version: u64 { NUMBER = 1 }
    op_version_map: u64 { PAIR = 1 }
    op_version_pair: u64 { OP_NAME = 1, OP_VERSION = 2 }
    block: u64 { PARENT = 2, VARS = 3, OPS = 4, FORWARD = 5 }
    op: u64 { INPUTS = 1, OUTPUTS = 2, TYPE = 3, ATTRS = 4 }
    slot: u64 { PARAMETER = 1, ARGUMENTS = 2 }
    var: u64 { NAME = 1, TYPE = 2, PERSISTABLE = 3 }
    var_type: u64 { TYPE = 1, SELECTED_ROWS = 2, DENSE = 3, ARRAY = 4, SPARSE_COO = 11, SPARSE_CSR = 12 }
    dense_desc: u64 { TENSOR = 1 }
    tensor: u64 { DATA_TYPE = 1, DIMS = 2 }
    kind: i64 { DENSE = 7, SELECTED_ROWS = 8, ARRAY = 13, SPARSE_COO = 30, SPARSE_CSR = 31 }
    attr: u64 {
        NAME = 1, TYPE = 2, I = 3, F = 4, S = 5, INTS = 6, FLOATS = 7, STRINGS = 8, B = 10, BOOLS = 11,
        BLOCK = 12, L = 13, BLOCKS = 14, LONGS = 15, FLOAT64S = 16, VAR = 17, VARS = 18, FLOAT64 = 19,
        SCALAR = 20, SCALARS = 21,
    }
    attr_type: u8 {
        INT = 0, FLOAT = 1, STRING = 2, INTS = 3, FLOATS = 4, STRINGS = 5, BOOLEAN = 6, BOOLEANS = 7,
        BLOCK = 8, LONG = 9, BLOCKS = 10, LONGS = 11, FLOAT64S = 12, VAR = 13, VARS = 14, FLOAT64 = 15,
        SCALAR = 16, SCALARS = 17,
    }
    scalar: u64 { TYPE = 1, B = 2, I = 3, R = 4, C = 5 }
    scalar_type: i64 { BOOLEAN = 1, LONG = 2, FLOAT64 = 3, COMPLEX128 = 4 }
    complex: u64 { R = 1, I = 2 }
}
