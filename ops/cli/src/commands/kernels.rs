//! `opreg kernels`

use crate::{output::stdout, spec::counted};
use op_model::rewrite::Builder;
use op_registry::{DEFAULT_DIALECT, DataType, Layout, Registry};
use std::{collections::BTreeMap, io::Write};

pub(crate) fn run() -> anyhow::Result<()> {
    let registry = Registry::try_global()?;
    let mut dtypes: BTreeMap<_, BTreeMap<_, Vec<_>>> = BTreeMap::new();
    for kernel in registry
        .kernels()
        .filter(|kernel| kernel.dialect == DEFAULT_DIALECT)
    {
        let key = (kernel.backend, kernel.layout.map_or("any", Layout::name));
        dtypes
            .entry(kernel.name)
            .or_default()
            .entry(key)
            .or_default()
            .push(kernel.dtype.map_or("any", DataType::name));
    }
    let row = |[op, kernel, backend, layout, dtypes]: [&str; 5]| {
        writeln!(
            stdout(),
            "{op:<30} {kernel:<26} {backend:<8} {layout:<7} {dtypes}"
        )
    };
    row(["OP", "KERNEL", "BACKEND", "LAYOUT", "DTYPES"])?;
    let mut without = Vec::new();
    for op in registry.ops() {
        let schema = op.schema();
        let served = || {
            schema
                .kernels
                .iter()
                .filter_map(|kernel| dtypes.get_key_value(kernel.name.as_str()))
        };
        for (kernel, by_key) in served() {
            by_key.iter().try_for_each(|((backend, layout), dtypes)| {
                row([&schema.saved, kernel, backend, layout, &dtypes.join(", ")])
            })?;
        }
        if served().next().is_none() {
            let note = if registry.has_lowering::<Builder>(op) {
                " (runs by its decomposition)"
            } else {
                ""
            };
            without.push(format!("{}{note}", schema.saved));
        }
    }
    writeln!(
        stdout(),
        "\n{} with no kernel:",
        counted(without.len(), "op")
    )?;
    Ok(without
        .iter()
        .try_for_each(|op| writeln!(stdout(), "{op}"))?)
}
