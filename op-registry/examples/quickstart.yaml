- op: stretch (stretch2)
  doc: Multiplies `x` by `gain`, then adds `bias`.
  args: (Tensor x, Scalar gain = 1.0, float bias = 0.0)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  kernel: {func: stretch}
