- op: blend
  args: (Tensor x, flaot ratio = 0.5)
  output: Tensor(out)
  kernel: {func: blend, data_type: y}
