- op: shrink (Shrink)
  args: (Tensor x, float bias = 0.0, float lambd = 0.5)
  output: Tensor(out)
