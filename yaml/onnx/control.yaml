# Control flow, and sequences of tensors.

- op: if (If)
  doc: Runs one of two graphs, and gives its outputs.
  args: (Tensor condition, Block then_branch, Block else_branch)
  output: Tensor[](out)
  traits: pure

- op: loop (Loop)
  doc: Runs `body`, which takes the round, the condition and the carried values, and gives the last two anew.
  args: (Tensor rounds, Tensor condition, Tensor[] initial, Block body)
  output: Tensor[](out)
  optional: rounds, condition, initial
  traits: pure

- op: sequence_empty (SequenceEmpty)
  doc: A sequence with no tensors.
  args: (DataType dtype)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: SequenceEmptyInferMeta, param: [dtype]}

- op: sequence_length (SequenceLength)
  doc: The number of tensors in a sequence.
  args: (Tensor sequence)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: SequenceLengthInferMeta, param: [sequence]}

- op: sequence_at (SequenceAt)
  doc: The tensor at `position`.
  args: (Tensor sequence, Tensor position)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: SequenceAtInferMeta, param: [sequence]}

- op: sequence_insert (SequenceInsert)
  doc: The sequence with one more tensor, by default at the end.
  args: (Tensor sequence, Tensor tensor, Tensor position)
  output: Tensor(out)
  optional: position
  traits: pure
  infer_meta: {func: SequenceInsertInferMeta, param: [sequence, tensor]}

- op: sequence_erase (SequenceErase)
  doc: The sequence without one tensor, by default the last.
  args: (Tensor sequence, Tensor position)
  output: Tensor(out)
  optional: position
  traits: pure
  infer_meta: {func: SequenceEraseInferMeta, param: [sequence]}

- op: concat_from_sequence (ConcatFromSequence)
  doc: Joins the tensors of a sequence along an axis, which may be a new one.
  args: (Tensor sequence, int64_t axis, bool new_axis = false)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: ConcatFromSequenceInferMeta, param: [sequence, new_axis]}
