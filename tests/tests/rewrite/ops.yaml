- op: add_relu
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  traits: pure, elementwise
- op: hen
  args: (Tensor x)
  output: Tensor(out)
- op: egg
  args: (Tensor x)
  output: Tensor(out)
