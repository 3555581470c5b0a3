//! Converts Paddle programs to ONNX.
