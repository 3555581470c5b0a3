- op: leaky_gate
  args: (Tensor x, float slope = 0.25)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}

- op: shrunk
  args: (Tensor x, bool on_device)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
