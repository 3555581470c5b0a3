- op: blank
  args: (Place place = CPUPlace())
  output: Tensor(out)
  kernel: {func: blank, backend: place}
