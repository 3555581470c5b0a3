# A made-up device's ops, with every kind of argument and names that Rust has taken.
- op: fma (Fma)
  args: (Tensor x, Tensor addend, float factor = 1.0, str rounding = "even")
  output: Tensor(out), Tensor(flags), Tensor(scratch)
  optional: addend, flags
  intermediate: scratch
  choices: {rounding: [even, down]}
  attrs: {factor: k}

- op: match
  args: (Tensor[] type, int build, IntArray sizes = {}, Scalar self = 0, str[] tags = {},
    DataType dtype = DataType::FLOAT32, Place place = CPUPlace(), int ipu_stage = 0)
  output: Tensor[](out)
