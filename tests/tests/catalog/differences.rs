//! Where the catalogue departs from Paddle 2.6.2's schemas, and why.

/// Saved op names, and what the catalogue says of each instead.
type Differences = &'static [(&'static str, &'static str)];

/// Each reason with the differences that it accounts for.
pub(crate) const DELIBERATE: &[(&str, Differences)] = &[
    (
        "Only Paddle 3 has the op.",
        &[("baddbmm masked_fill shape64", "op: added")],
    ),
    (
        "Paddle 3 saves the attribute.",
        &[
            ("argsort", "stable: added"),
            ("assign_value", "values: added"),
            ("cumprod", "exclusive: added"),
            ("cumprod", "reverse: added"),
            (POOLS_WITH_INDEX, "ceil_mode: added"),
            ("quantize_linear dequantize_linear", "qmin: added"),
            ("quantize_linear dequantize_linear", "qmax: added"),
            ("range", "dtype: added"),
            ("round", "decimals: added"),
            ("thresholded_relu", "value: added"),
        ],
    ),
    (
        "The importer sets the attribute for a release that computes the op otherwise.",
        &[
            ("elementwise_max elementwise_min", "propagate_nan: added"),
            ("equal equal_all not_equal", "exact: added"),
            ("grid_sampler round", "to_even: added"),
            ("hard_shrink", "inclusive: added"),
            (INTERPOLATIONS, "centre_single: added"),
            (INTERPOLATIONS, "double_scale: added"),
            ("set_value strided_slice", "python_bounds: added"),
        ],
    ),
    (
        "An earlier release saves the attribute, and the result depends on it.",
        &[
            ("conv2d", "fuse_activation: added"),
            ("conv2d", "fuse_relu: added"),
            ("conv2d", "fuse_residual_connection: added"),
            ("relu6", "threshold: extra false"),
            ("roll", "dims: added"),
            ("set_value", "bool_values: added"),
            ("set_value", "fp16_values: added"),
            ("set_value", "fp32_values: added"),
            ("set_value", "fp64_values: added"),
            ("set_value", "int32_values: added"),
            ("set_value", "int64_values: added"),
            ("swish", "beta: extra false"),
        ],
    ),
    (
        "Paddle 3 saves the op at version 1, which must not be refused as too new.",
        &[
            ("argsort assign_value cumprod", "version: 1"),
            ("round thresholded_relu", "version: 1"),
            (POOLS_WITH_INDEX, "version: 1"),
        ],
    ),
    (
        "Earlier releases save the op at version 1, a checkpoint that 2.6.2 no longer registers.",
        &[
            ("arg_max arg_min expand_as_v2 unique", "version: 1"),
            ("elementwise_floordiv elementwise_mod", "version: 1"),
            ("elementwise_max elementwise_min", "version: 1"),
            ("gaussian_random softmax_with_cross_entropy", "version: 1"),
        ],
    ),
    (
        "Programs leave the slot empty.",
        &[
            ("assert", "Data: dispensable true"),
            ("conditional_block", "Input: dispensable true"),
            ("conditional_block while", "Out: dispensable true"),
            ("deformable_conv", "Mask: dispensable true"),
            ("while", "X: dispensable true"),
        ],
    ),
    (
        "The kernel takes the attribute.",
        &[
            ("dropout", "fix_seed: extra false"),
            ("dropout", "seed: extra false"),
        ],
    ),
    (
        "Paddle's default, the empty string, is no kind of pooling.",
        &[("pool2d pool3d", "pooling_type: default null")],
    ),
    (
        "The attribute repeats the dtype of a tensor, and Paddle 3 leaves it out.",
        &[
            ("cast", "in_dtype: default -1"),
            ("cast reduce_sum", "in_dtype: extra true"),
            (REDUCTIONS, "in_dtype: extra true"),
            (REDUCTIONS, "out_dtype: extra true"),
            ("set_value", "dtype: extra true"),
        ],
    ),
    (
        "It is a hint to one device, which no kernel or lowering rule should have to take.",
        &[
            ("bilinear_interp nearest_interp", "use_mkldnn: extra true"),
            ("cast reshape", "use_mkldnn: extra true"),
            (ONEDNN_TYPED, "use_mkldnn: extra true"),
            (ONEDNN_TYPED, "mkldnn_data_type: extra true"),
            ("equal less_equal less_than", "force_cpu: extra true"),
            ("not_equal greater_equal", "force_cpu: extra true"),
            ("greater_than fill_constant", "force_cpu: extra true"),
            ("fill_constant_batch_size_like", "force_cpu: extra true"),
            ("fill_constant", "place_type: extra true"),
            ("full_int_array", "place: extra true"),
            ("matmul", "Scale_out: extra true"),
            ("matmul", "Scale_x: extra true"),
            ("matmul", "Scale_y: extra true"),
            ("matmul", "force_fp32_output: extra true"),
            ("matmul", "head_number: extra true"),
            ("matmul", "use_quantizer: extra true"),
            ("pool2d pool3d", "use_cudnn: extra true"),
            ("transpose", "data_format: extra true"),
        ],
    ),
    (
        "It matters only in training.",
        &[
            ("batch_norm", "MomentumTensor: extra true"),
            ("data_norm", "summary_decay_rate: extra true"),
            ("data_norm", "sync_stats: extra true"),
            ("lookup_table", "entry: extra true"),
            ("lookup_table", "entry_config: extra true"),
            ("lookup_table", "epmap: extra true"),
            ("lookup_table", "grad_inplace: extra true"),
            ("lookup_table", "height_sections: extra true"),
            ("lookup_table", "is_distributed: extra true"),
            ("lookup_table", "is_sparse: extra true"),
            ("lookup_table while", "is_test: extra true"),
            ("lookup_table", "remote_prefetch: extra true"),
            ("lookup_table", "slot: extra true"),
            ("lookup_table", "table_class: extra true"),
            ("lookup_table", "table_names: extra true"),
            ("lookup_table", "trainer_id: extra true"),
        ],
    ),
];

const POOLS_WITH_INDEX: &str = "max_pool2d_with_index max_pool3d_with_index";
const INTERPOLATIONS: &str = "bicubic_interp_v2 bilinear_interp_v2 linear_interp_v2 \
                              nearest_interp_v2 trilinear_interp_v2";
const ONEDNN_TYPED: &str = "flatten2 matmul split sum transpose";
const REDUCTIONS: &str = "reduce_all reduce_amax reduce_amin reduce_any reduce_max reduce_mean \
                          reduce_min reduce_prod";
