- op: leaky_gate
  args: (Tensor x, float slope = 0.25)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
