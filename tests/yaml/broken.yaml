- op: blend
  args: (Tensor x)
   output: Tensor(out)
