# The ops of Paddle's inference programs, by family. docs/catalog.md explains the conventions.

- include: program.yaml
- include: activation.yaml
- include: unary.yaml
- include: binary.yaml
- include: logic.yaml
- include: reduction.yaml
- include: search.yaml
- include: linalg.yaml
- include: creation.yaml
- include: shape.yaml
- include: join.yaml
- include: slicing.yaml
- include: indexing.yaml
- include: convolution.yaml
- include: normalization.yaml
- include: image.yaml
- include: detection.yaml
- include: network.yaml
