//! `opreg run --backend openvino`
