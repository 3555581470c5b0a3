# Ops that work on each element. Several operands broadcast against each other.

- op: abs (Abs)
  doc: The magnitude of `x`.
  args: (Tensor x)
  output: Tensor(out)
  traits: pure, elementwise
  infer_meta: {func: AbsInferMeta, param: [x]}

- op: acos (Acos)
  doc: The angle whose cosine is `x`.
  args: (Tensor x)
  output: Tensor(out)
  traits: pure, elementwise

- op: acosh (Acosh)
  doc: The number whose hyperbolic cosine is `x`.
  args: (Tensor x)
  output: Tensor(out)
  traits: pure, elementwise

- op: asin (Asin)
  doc: The angle whose sine is `x`.
  args: (Tensor x)
  output: Tensor(out)
  traits: pure, elementwise

- op: asinh (Asinh)
  doc: The number whose hyperbolic sine is `x`.
  args: (Tensor x)
  output: Tensor(out)
  traits: pure, elementwise

- op: atan (Atan)
  doc: The angle whose tangent is `x`.
  args: (Tensor x)
  output: Tensor(out)
  traits: pure, elementwise

- op: atanh (Atanh)
  doc: The number whose hyperbolic tangent is `x`.
  args: (Tensor x)
  output: Tensor(out)
  traits: pure, elementwise

- op: ceil (Ceil)
  doc: Rounds up.
  args: (Tensor x)
  output: Tensor(out)
  traits: pure, elementwise

- op: cos (Cos)
  doc: The cosine.
  args: (Tensor x)
  output: Tensor(out)
  traits: pure, elementwise

- op: cosh (Cosh)
  doc: The hyperbolic cosine.
  args: (Tensor x)
  output: Tensor(out)
  traits: pure, elementwise

- op: erf (Erf)
  doc: The Gauss error function.
  args: (Tensor x)
  output: Tensor(out)
  traits: pure, elementwise

- op: exp (Exp)
  doc: e to the power `x`.
  args: (Tensor x)
  output: Tensor(out)
  traits: pure, elementwise

- op: floor (Floor)
  doc: Rounds down.
  args: (Tensor x)
  output: Tensor(out)
  traits: pure, elementwise

- op: is_inf (IsInf)
  doc: Whether `x` is infinite.
  args: (Tensor x)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: TestInferMeta, param: [x]}

- op: is_nan (IsNaN)
  doc: Whether `x` is not a number.
  args: (Tensor x)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: TestInferMeta, param: [x]}

- op: log (Log)
  doc: The logarithm to base e.
  args: (Tensor x)
  output: Tensor(out)
  traits: pure, elementwise

- op: neg (Neg)
  doc: Flips the sign.
  args: (Tensor x)
  output: Tensor(out)
  traits: pure, elementwise

- op: not (Not)
  doc: Flips a truth value.
  args: (Tensor x)
  output: Tensor(out)
  traits: pure, elementwise

- op: reciprocal (Reciprocal)
  doc: One over `x`.
  args: (Tensor x)
  output: Tensor(out)
  traits: pure, elementwise

- op: round (Round)
  doc: Rounds to the nearest integer, and a half to the even one.
  args: (Tensor x)
  output: Tensor(out)
  traits: pure, elementwise

- op: sign (Sign)
  doc: "-1, 0 or 1."
  args: (Tensor x)
  output: Tensor(out)
  traits: pure, elementwise

- op: sin (Sin)
  doc: The sine.
  args: (Tensor x)
  output: Tensor(out)
  traits: pure, elementwise

- op: sinh (Sinh)
  doc: The hyperbolic sine.
  args: (Tensor x)
  output: Tensor(out)
  traits: pure, elementwise

- op: sqrt (Sqrt)
  doc: The square root.
  args: (Tensor x)
  output: Tensor(out)
  traits: pure, elementwise

- op: tan (Tan)
  doc: The tangent.
  args: (Tensor x)
  output: Tensor(out)
  traits: pure, elementwise

- op: tanh (Tanh)
  doc: The hyperbolic tangent.
  args: (Tensor x)
  output: Tensor(out)
  traits: pure, elementwise

- op: add (Add)
  doc: "`a + b`."
  args: (Tensor a, Tensor b)
  output: Tensor(out)
  traits: pure, commutative
  infer_meta: {func: AddInferMeta, param: [a, b]}

- op: sub (Sub)
  doc: "`a - b`."
  args: (Tensor a, Tensor b)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: SubInferMeta, param: [a, b]}

- op: mul (Mul)
  doc: "`a * b`."
  args: (Tensor a, Tensor b)
  output: Tensor(out)
  traits: pure, commutative
  infer_meta: {func: MulInferMeta, param: [a, b]}

- op: div (Div)
  doc: "`a / b`; of integers, rounded toward zero."
  args: (Tensor a, Tensor b)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: DivInferMeta, param: [a, b]}

- op: mod (Mod)
  doc: The remainder, with the sign of `b`, or with `fmod` that of `a`. Floats need `fmod`.
  args: (Tensor a, Tensor b, bool fmod = false)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: ModInferMeta, param: [a, b]}

- op: pow (Pow)
  doc: "`a` to the power `b`."
  args: (Tensor a, Tensor b)
  output: Tensor(out)
  traits: pure, elementwise

- op: max (Max)
  doc: The largest of the operands.
  args: (Tensor[] x)
  output: Tensor(out)
  traits: pure, elementwise

- op: min (Min)
  doc: The smallest of the operands.
  args: (Tensor[] x)
  output: Tensor(out)
  traits: pure, elementwise

- op: and (And)
  doc: Whether both hold.
  args: (Tensor a, Tensor b)
  output: Tensor(out)
  traits: pure, commutative
  infer_meta: {func: BinaryInferMeta, param: [a, b]}

- op: or (Or)
  doc: Whether either holds.
  args: (Tensor a, Tensor b)
  output: Tensor(out)
  traits: pure, commutative
  infer_meta: {func: BinaryInferMeta, param: [a, b]}

- op: xor (Xor)
  doc: Whether just one holds.
  args: (Tensor a, Tensor b)
  output: Tensor(out)
  traits: pure, commutative
  infer_meta: {func: BinaryInferMeta, param: [a, b]}

- op: bitwise_and (BitwiseAnd)
  doc: The bits that both integers have.
  args: (Tensor a, Tensor b)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: BinaryInferMeta, param: [a, b]}
  version:
    - opset: 18
      checkpoint: "The op is new."
      action: [{add_op: BitwiseAnd}]

- op: bitwise_or (BitwiseOr)
  doc: The bits that either integer has.
  args: (Tensor a, Tensor b)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: BinaryInferMeta, param: [a, b]}
  version:
    - opset: 18
      checkpoint: "The op is new."
      action: [{add_op: BitwiseOr}]

- op: bitwise_xor (BitwiseXor)
  doc: The bits that just one integer has.
  args: (Tensor a, Tensor b)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: BinaryInferMeta, param: [a, b]}
  version:
    - opset: 18
      checkpoint: "The op is new."
      action: [{add_op: BitwiseXor}]

- op: equal (Equal)
  doc: "`a == b`."
  args: (Tensor a, Tensor b)
  output: Tensor(out)
  traits: pure, commutative
  infer_meta: {func: CompareInferMeta, param: [a, b]}

- op: greater (Greater)
  doc: "`a > b`."
  args: (Tensor a, Tensor b)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: CompareInferMeta, param: [a, b]}

- op: less (Less)
  doc: "`a < b`."
  args: (Tensor a, Tensor b)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: CompareInferMeta, param: [a, b]}

- op: less_or_equal (LessOrEqual)
  doc: "`a <= b`."
  args: (Tensor a, Tensor b)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: CompareInferMeta, param: [a, b]}
  version:
    - opset: 12
      checkpoint: "The op is new."
      action: [{add_op: LessOrEqual}]

- op: where (Where)
  doc: "`x` where `condition` holds, and `y` elsewhere."
  args: (Tensor condition, Tensor x, Tensor y)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: WhereInferMeta, param: [condition, x, y]}

- op: clip (Clip)
  doc: Keeps `x` between two numbers.
  args: (Tensor x, Tensor min, Tensor max)
  output: Tensor(out)
  optional: min, max
  traits: pure, elementwise

- op: cast (Cast)
  doc: Converts `x` to the dtype `to`.
  args: (Tensor x, DataType to)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: CastInferMeta, param: [x, to]}

- op: identity (Identity)
  doc: "`x` under another name."
  args: (Tensor x)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}

- op: relu (Relu)
  doc: "`x` where it is positive, else zero."
  args: (Tensor x)
  output: Tensor(out)
  traits: pure, elementwise

- op: leaky_relu (LeakyRelu)
  doc: "`x` where it is positive, else `alpha * x`."
  args: (Tensor x, float alpha = 0.01)
  output: Tensor(out)
  traits: pure, elementwise

- op: prelu (PRelu)
  doc: "`x` where it is positive, else `slope * x`."
  args: (Tensor x, Tensor slope)
  output: Tensor(out)
  traits: pure, elementwise

- op: elu (Elu)
  doc: "`x` where it is positive, else `alpha * (exp(x) - 1)`."
  args: (Tensor x, float alpha = 1.0)
  output: Tensor(out)
  traits: pure, elementwise

- op: selu (Selu)
  doc: "`gamma` times the `Elu` of `x`."
  args: (Tensor x, float alpha = 1.6732632, float gamma = 1.050701)
  output: Tensor(out)
  traits: pure, elementwise

- op: gelu (Gelu)
  doc: "`x` times the normal distribution function at `x`."
  args: (Tensor x, str approximate = "none")
  output: Tensor(out)
  choices:
    approximate: {name: GeluApproximation, values: [none, tanh]}
  traits: pure, elementwise
  version:
    - opset: 20
      checkpoint: "The op is new."
      action: [{add_op: Gelu}]

- op: sigmoid (Sigmoid)
  doc: "`1 / (1 + exp(-x))`."
  args: (Tensor x)
  output: Tensor(out)
  traits: pure, elementwise

- op: hard_sigmoid (HardSigmoid)
  doc: "`alpha * x + beta`, kept between 0 and 1."
  args: (Tensor x, float alpha = 0.2, float beta = 0.5)
  output: Tensor(out)
  traits: pure, elementwise

- op: hard_swish (HardSwish)
  doc: "`x * clip(x / 6 + 0.5, 0, 1)`."
  args: (Tensor x)
  output: Tensor(out)
  traits: pure, elementwise
  version:
    - opset: 14
      checkpoint: "The op is new."
      action: [{add_op: HardSwish}]

- op: softplus (Softplus)
  doc: "`log(1 + exp(x))`."
  args: (Tensor x)
  output: Tensor(out)
  traits: pure, elementwise

- op: softsign (Softsign)
  doc: "`x / (1 + abs(x))`."
  args: (Tensor x)
  output: Tensor(out)
  traits: pure, elementwise

- op: quantize_linear (QuantizeLinear)
  doc: Divides by the scale and rounds into the dtype of the zero point.
  args: (Tensor x, Tensor scale, Tensor zero_point, int64_t axis = 1)
  output: Tensor(out)
  optional: zero_point
  traits: pure
  infer_meta: {func: QuantizeInferMeta, param: [x, zero_point]}
  version:
    - opset: 13
      checkpoint: "`axis` is new."
      action: [{add_attr: axis}]

- op: dequantize_linear (DequantizeLinear)
  doc: Subtracts the zero point and multiplies by the scale.
  args: (Tensor x, Tensor scale, Tensor zero_point, int64_t axis = 1)
  output: Tensor(out)
  optional: zero_point
  traits: pure
  infer_meta: {func: DequantizeInferMeta, param: [x, scale]}
  version:
    - opset: 13
      checkpoint: "`axis` is new."
      action: [{add_attr: axis}]

- op: random_normal_like (RandomNormalLike)
  doc: Normally distributed numbers in the shape of `x`.
  args: (Tensor x, float seed, float mean = 0.0, float scale = 1.0)
  output: Tensor(out)
  optional: seed
  infer_meta: {func: UnchangedInferMeta, param: [x]}

- op: random_uniform_like (RandomUniformLike)
  doc: Evenly distributed numbers in the shape of `x`.
  args: (Tensor x, float seed, float low = 0.0, float high = 1.0)
  output: Tensor(out)
  optional: seed
  infer_meta: {func: UnchangedInferMeta, param: [x]}
