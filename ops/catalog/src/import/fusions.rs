//! Takes apart the ops that Paddle's optimiser has merged for oneDNN.
//!
//! What is not known here keeps its attribute, and is then refused by the op's `only`.

use super::{editor::Editor, releases::Release};
use op_model::{Op, VarId};

pub(super) fn expand(it: &mut Editor, release: Release) {
    let is_onednn = || it.flag("use_mkldnn") || it.flag("use_onednn");
    match it.op.op_type.as_str() {
        "conv2d" | "depthwise_conv2d" | "conv3d" if is_onednn() => {
            // Since 2.5 the op has no such inputs. Paddle runs one that has a bias without it.
            if release.since(2, 1) && !release.since(2, 5) {
                bias(it);
                residual(it);
            } else {
                it.take_input("Bias");
            }
            activation(it, "Output");
        }
        "conv2d_transpose" | "depthwise_conv2d_transpose" if is_onednn() => {
            bias(it);
            activation(it, "Output");
        }
        "batch_norm" => {
            if it.flag("fuse_with_relu") && is_onednn() {
                it.op.attrs.set("fuse_with_relu", false);
                it.after("Y", None, |x| Op::new("relu").with_input("X", [x]));
            }
            // Only training reads the momentum.
            if it.flag("is_test") && !it.flag("trainable_statistics") {
                it.take_input("MomentumTensor");
            }
        }
        "elementwise_add" | "elementwise_sub" | "elementwise_mul" | "elementwise_div"
        | "matmul" | "matmul_v2" | "softplus"
            if is_onednn() =>
        {
            activation(it, "Out")
        }
        _ => {}
    }
}

fn add(x: VarId, y: VarId) -> Op {
    Op::new("elementwise_add")
        .with_input("X", [x])
        .with_input("Y", [y])
}

fn bias(it: &mut Editor) {
    if let Some(bias) = it.take_input("Bias") {
        let is_last = it
            .text("data_format")
            .is_some_and(|format| format.ends_with('C'));
        let axis = if is_last { -1 } else { 1 };
        it.after("Output", None, |x| add(x, bias).with_attr("axis", axis));
    }
}

fn residual(it: &mut Editor) {
    if it.flag("fuse_residual_connection")
        && let Some(residual) = it.take_input("ResidualData")
    {
        it.op.attrs.set("fuse_residual_connection", false);
        it.after("Output", None, |x| add(x, residual));
    }
}

fn activation(it: &mut Editor, slot: &str) {
    let number = |name| it.float(name).unwrap_or(0.0);
    let (alpha, beta) = (number("fuse_alpha"), number("fuse_beta"));
    let op = match it.text("fuse_activation").as_deref().unwrap_or_default() {
        "" if it.flag("fuse_relu") => Op::new("relu"),
        // oneDNN's `relu` has a slope.
        "relu" | "leaky_relu" if alpha != 0.0 => Op::new("leaky_relu").with_attr("alpha", alpha),
        "relu" | "leaky_relu" => Op::new("relu"),
        // Releases store the bound in either.
        "relu6" if alpha.max(beta) == 6.0 && alpha.min(beta) == 0.0 => Op::new("relu6"),
        "clip" => Op::new("clip")
            .with_attr("min", alpha)
            .with_attr("max", beta),
        "swish" => Op::new("swish").with_attr("beta", alpha),
        "hard_sigmoid" => Op::new("hard_sigmoid")
            .with_attr("slope", alpha)
            .with_attr("offset", beta),
        "gelu" | "gelu_erf" => Op::new("gelu"),
        "gelu_tanh" => Op::new("gelu").with_attr("approximate", true),
        name @ ("abs" | "hard_swish" | "mish" | "sigmoid" | "sqrt" | "tanh") => Op::new(name),
        _ => return,
    };
    it.op.attrs.set("fuse_activation", "");
    it.op.attrs.set("fuse_relu", false);
    it.after(slot, None, |x| op.with_input("X", [x]));
}
