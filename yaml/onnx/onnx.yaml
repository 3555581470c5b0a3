# The ONNX ops that the lowering rules use, for opsets 11 to 21.
#
# An entry has the inputs and attributes that rules need, from all of those opsets. Its checkpoints
# say when each came or went; the lowering refuses a node that the chosen opset does not allow.
# ONNX stores a `bool` and a `DataType` as an integer, and a `Block` as a graph.

- include: elementwise.yaml
- include: reductions.yaml
- include: tensors.yaml
- include: layers.yaml
- include: control.yaml
