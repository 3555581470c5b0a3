//! Prints a graph for Graphviz: a node for each op, and a frame around each sub-block.

use crate::{BlockId, Graph, Role, VarId};
use std::fmt::{self, Display, Formatter, Write};

pub(super) struct Dot<'a>(pub(super) &'a Graph);

impl Display for Dot<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let graph = self.0;
        let mut printer = Printer {
            graph,
            maker: vec![None; graph.variables().len()],
            nodes: 0,
            edges: Vec::new(),
        };
        writeln!(f, "digraph model {{\n  node [shape=box, style=rounded];")?;
        for &id in graph.inputs() {
            printer.maker[id.index()] = Some(printer.node(f, graph[id].name(), true)?);
        }
        printer.ops(f, BlockId::ROOT)?;
        for (index, &id) in graph.outputs().iter().enumerate() {
            let node = printer.node(f, &format!("output {index}"), true)?;
            printer.connect(&[id], node);
        }
        // An edge inside a frame would pull both its ends into the frame.
        for (from, to, id) in printer.edges {
            writeln!(
                f,
                "  n{from} -> n{to} [label={}];",
                Label(&graph[id].type_name())
            )?;
        }
        writeln!(f, "}}")
    }
}

struct Printer<'a> {
    graph: &'a Graph,
    /// By variable, the node that makes it. Weights have none, which keeps the picture small.
    maker: Vec<Option<usize>>,
    nodes: usize,
    edges: Vec<(usize, usize, VarId)>,
}

impl Printer<'_> {
    fn node(&mut self, f: &mut Formatter, label: &str, is_end: bool) -> Result<usize, fmt::Error> {
        let shape = if is_end { ", shape=ellipse" } else { "" };
        self.nodes += 1;
        writeln!(f, "  n{} [label={}{shape}];", self.nodes, Label(label))?;
        Ok(self.nodes)
    }

    fn connect(&mut self, reads: &[VarId], node: usize) {
        let edge = |&id: &VarId| Some((self.maker[id.index()]?, node, id));
        self.edges.extend(reads.iter().filter_map(edge));
    }

    fn ops(&mut self, f: &mut Formatter, block: BlockId) -> fmt::Result {
        let graph = self.graph;
        for op in graph.ops(block).filter(|op| op.role != Role::Boundary) {
            let node = self.node(f, &op.as_saved().op_type, false)?;
            self.connect(&op.reads(), node);
            for &inner in &op.blocks {
                for id in &graph[inner].arguments {
                    self.maker[id.index()] = Some(node);
                }
                if !graph[inner].ops.is_empty() {
                    writeln!(
                        f,
                        "  subgraph cluster_{0} {{\n  label=\"block {0}\";",
                        inner.index()
                    )?;
                    self.ops(f, inner)?;
                    writeln!(f, "  }}")?;
                }
                self.connect(&graph[inner].results, node);
            }
            for id in op.writes() {
                self.maker[id.index()] = Some(node);
            }
        }
        Ok(())
    }
}

/// Text as a quoted label, in which Graphviz would otherwise read escapes and entities.
struct Label<'a>(&'a str);

impl Display for Label<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        const LONGEST: usize = 100;
        f.write_char('"')?;
        let mut characters = self.0.chars();
        for character in characters.by_ref().take(LONGEST) {
            match character {
                '"' | '\\' => write!(f, "\\{character}")?,
                '&' => f.write_str("&amp;")?,
                _ if character.is_control() => write!(f, "\\{}", character.escape_debug())?,
                _ => f.write_char(character)?,
            }
        }
        f.write_str(if characters.next().is_some() {
            "...\""
        } else {
            "\""
        })
    }
}
