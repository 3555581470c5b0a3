- op: parse
  args: (Tensor x, str text)
  output: Tensor(out)
  kernel: {func: parse}
