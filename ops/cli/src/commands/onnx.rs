//! `opreg onnx`: converts a model.

use crate::files::{Protected, real_path, replace_file, replace_files};
use crate::output::message;
use anyhow::{Context, Result};
use bytes::Bytes;
use op_model::Graph;
use op_onnx::{OPSETS, Options};
use std::fs::File;
use std::path::{Path, PathBuf};

type InputShape = (String, Vec<Option<usize>>);

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  opreg onnx ppocr_v3_det -o det.onnx
  opreg onnx ppocr_v2_cls/inference.pdmodel -o cls.onnx --opset 11 --input-shape x=-1,3,48,192")]
pub(crate) struct Args {
    /// The program file, or the folder that holds it
    model: PathBuf,
    /// The file to write. Weights past 2 GiB go to FILE.data
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The ONNX opset, 11 to 21 [default: 17, or the lowest above it that the model needs]
    #[arg(long, value_name = "N", value_parser = opset_parser())]
    opset: Option<u32>,
    /// Replaces an input's shape; -1 is a dynamic size
    #[arg(long, value_name = "NAME=-1,3,48,192", value_parser = input_shape)]
    input_shape: Vec<InputShape>,
    /// A pass to run first, or `none` [default: those of `opreg opt`]
    #[arg(long, value_name = "NAME")]
    pass: Vec<String>,
}

fn opset_parser() -> clap::builder::RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(i64::from(*OPSETS.start())..=i64::from(*OPSETS.end()))
}

fn input_shape(text: &str) -> Result<InputShape, String> {
    let (name, sizes) = text.rsplit_once('=').ok_or("expected NAME=SIZE,SIZE...")?;
    let size = |text: &str| match text.trim().parse::<i32>() {
        Ok(size @ -1..) => Ok(size.try_into().ok()),
        _ => Err(format!("`{text}` is neither a size nor -1")),
    };
    let sizes = sizes.split_terminator(',').map(size);
    Ok((name.to_owned(), sizes.collect::<Result<_, _>>()?))
}

/// The weights only pass from one file to another. Mapping them spares a copy into fresh pages,
/// which was 4.6 of the 14.7 ms that a MobileNetV3 took.
#[allow(unsafe_code)]
fn map(file: &File) -> Option<Bytes> {
    let mut options = memmap2::MmapOptions::new();
    // That saves page faults, but a large file is not read before it is known to fit the program.
    if file.metadata().ok()?.len() < 1 << 28 {
        options.populate();
    }
    // SAFETY: the file must not be changed in place while this short-lived command runs. The command
    // itself never does that: it refuses to write to a file of the model.
    let mapped = unsafe { options.map(file) };
    mapped.ok().map(Bytes::from_owner)
}

pub(crate) fn run(args: Args) -> Result<()> {
    let graph = Graph::load_sharing(&args.model, map)?;
    let mut weights = args.output.clone().into_os_string();
    weights.push(".data");
    let weights = PathBuf::from(weights);
    spare_the_model(&graph, &args, &weights)?;
    let mut options = Options::default();
    options.opset = args.opset;
    options.input_shapes = args.input_shape;
    options.passes = (!args.pass.is_empty()).then(|| {
        args.pass
            .into_iter()
            .filter(|name| name != "none")
            .collect()
    });
    let model = op_onnx::lower(&graph, &options)?;
    let encoded = model.encode();
    if encoded.fits() {
        return replace_file(&args.output, |out| encoded.write(out));
    }
    let name = weights.file_name().and_then(|name| name.to_str());
    let name = name.context("the output's name is not Unicode")?;
    let encoded = model.encode_external(name);
    replace_files(
        &[args.output, weights.clone()],
        &[],
        |index, out| match index {
            0 => encoded.write(out),
            _ => encoded.write_weights(out),
        },
    )?;
    message(format_args!(
        "the weights are in {name}, which must stay beside the model"
    ));
    Ok(())
}

/// Refuses an output that would replace a file of the model, or be taken for one.
fn spare_the_model(graph: &Graph, args: &Args, weights: &Path) -> Result<()> {
    let mut protected = Protected::model(graph, &args.model)?;
    let output = real_path(&args.output);
    if output.parent() == Some(&real_path(&args.model)) && Graph::is_program_name(&output) {
        protected.add(
            &args.output,
            "a name that the model's folder keeps for programs",
        );
    }
    protected.check("write the ONNX model to", &args.output)?;
    // Whether it is needed is known only after the conversion.
    protected.check("keep the ONNX model's external weights in", weights)
}
