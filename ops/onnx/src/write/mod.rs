//! Writes a graph of the `onnx` dialect as an ONNX file.

mod graph;
mod proto;
mod wire;

pub(crate) use graph::ATTRIBUTE_TYPES;

use bytes::Bytes;
use op_model::Graph;
use std::io::{self, Read, Write};
use wire::Message;

/// The size of the largest message that protobuf's readers take.
const PROTOBUF_LIMIT: usize = i32::MAX as usize;

/// A converted model.
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) graph: Graph,
    pub(crate) opset: u32,
}

impl Model {
    /// Its graph, whose ops are of the `onnx` dialect and record their origin.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The opset that it is written for.
    pub fn opset(&self) -> u32 {
        self.opset
    }

    /// Encodes it with the weights inside. They are shared, not copied.
    pub fn encode(&self) -> Encoded {
        self.encode_with(None)
    }

    /// Encodes it with the weights in a file of this name, which must lie beside the model.
    pub fn encode_external(&self, weights_file: &str) -> Encoded {
        self.encode_with(Some(weights_file))
    }

    fn encode_with(&self, weights_file: Option<&str>) -> Encoded {
        // The oldest version of the file format that knows the opset.
        let ir_version = match self.opset {
            ..=11 => 6,
            12..=14 => 7,
            15..=18 => 8,
            19..=20 => 9,
            21.. => 10,
        };
        let mut writer = graph::Writer::new(&self.graph, weights_file);
        let mut model = Message::default();
        model
            .int(proto::model::IR_VERSION, ir_version)
            .text(proto::model::PRODUCER_NAME, "opreg")
            .text(proto::model::PRODUCER_VERSION, env!("CARGO_PKG_VERSION"))
            .nest(proto::model::GRAPH, |graph| writer.root(graph))
            .nest(proto::model::OPSET_IMPORT, |import| {
                _ = import
                    .text(proto::opset::DOMAIN, "")
                    .int(proto::opset::VERSION, self.opset.into())
            });
        Encoded {
            model,
            external: writer.external,
        }
    }
}

/// The bytes of a model, ready to be written.
pub struct Encoded {
    model: Message,
    /// The weights that the model refers to, each with its offset.
    external: Vec<(u64, Bytes)>,
}

impl Encoded {
    /// Whether it is within protobuf's 2 GiB. If not, use [`Model::encode_external`].
    pub fn fits(&self) -> bool {
        self.model.len() <= PROTOBUF_LIMIT
    }

    /// Writes the model, or fails before the first byte if it does not [fit](Self::fits).
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        if !self.fits() {
            let size = self.model.len();
            let text = format!("the model takes {size} bytes, and protobuf's limit is 2 GiB");
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, text));
        }
        self.model.write(out)
    }

    /// Writes the file that [`Model::encode_external`] was given the name of.
    pub fn write_weights(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut end = 0;
        for (offset, bytes) in &self.external {
            io::copy(&mut io::repeat(0).take(offset - end), out)?;
            out.write_all(bytes)?;
            end = offset + bytes.len() as u64;
        }
        Ok(())
    }
}
