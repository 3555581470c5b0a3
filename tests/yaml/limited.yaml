- op: blur
  args: (Tensor x, Tensor residual, int level, Scalar gain = 1.0, str mode = "near",
    bool is_test = false, int seed = 0, bool wide = false)
  output: Tensor(out)
  optional: residual, level
  inputs: {x: X, residual: Residual}
  extra:
    attrs: [str fuse = "", 'float[] scales = {1.0}']
  harmless: seed
  omittable: wide
  only: {Residual: null, level: null, gain: 1, mode: [near, far], is_test: true, fuse: "",
    scales: "{1.0}"}
  kernel: {func: blur, param: [x]}
