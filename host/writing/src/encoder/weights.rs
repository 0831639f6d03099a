//! Builds the network from a Hugging Face model's `config.json` and `model.safetensors`.

use std::collections::HashMap;
use std::path::Path;

use candle_core::{DType, Device, Shape, Tensor, bail};
use serde::Deserialize;
use thetabox_files::{Error, Result};

use super::network::{Dense, Embeddings, Layer, Network, Norm};

/// The settings of `config.json`. DistilBERT has its own name for most of them.
#[derive(Debug, Deserialize)]
pub(super) struct Config {
    model_type: String,
    #[serde(alias = "dim")]
    hidden_size: usize,
    #[serde(alias = "n_layers")]
    num_hidden_layers: usize,
    #[serde(alias = "n_heads")]
    num_attention_heads: usize,
    #[serde(alias = "hidden_dim")]
    intermediate_size: usize,
    #[serde(alias = "activation")]
    hidden_act: String,
    vocab_size: usize,
    max_position_embeddings: usize,
    type_vocab_size: Option<usize>,
    layer_norm_eps: Option<f32>,
    pad_token_id: Option<usize>,
    position_embedding_type: Option<String>,
}

/// What a family calls a layer's parts.
struct Names {
    layer: &'static str,
    projections: [&'static str; 3],
    merge: &'static str,
    attention_norm: &'static str,
    expand: &'static str,
    contract: &'static str,
    output_norm: &'static str,
}

const BERT: Names = Names {
    layer: "encoder.layer",
    projections: ["attention.self.query", "attention.self.key", "attention.self.value"],
    merge: "attention.output.dense",
    attention_norm: "attention.output.LayerNorm",
    expand: "intermediate.dense",
    contract: "output.dense",
    output_norm: "output.LayerNorm",
};

const DISTILBERT: Names = Names {
    layer: "transformer.layer",
    projections: ["attention.q_lin", "attention.k_lin", "attention.v_lin"],
    merge: "attention.out_lin",
    attention_norm: "sa_layer_norm",
    expand: "ffn.lin1",
    contract: "ffn.lin2",
    output_norm: "output_layer_norm",
};

/// A model with fewer positions has no room for a prompt, an essay and the special tokens.
const FEWEST_POSITIONS: usize = 16;

impl Config {
    /// Refuses a model that this network would compute wrongly.
    pub fn parse(path: &Path, json: &[u8]) -> Result<Self> {
        let unsupported = |what: &str, name: &str| {
            let usable = "choose a standard BERT, DistilBERT, RoBERTa or XLM-RoBERTa model";
            Err(Error::file(path, format!("the {what} {name:?} is not supported; {usable}")))
        };
        let unreadable =
            |cause| Error::file(path, format!("this is not an encoder's configuration: {cause}"));
        let settings: serde_json::Value = serde_json::from_slice(json).map_err(unreadable)?;
        match settings["model_type"].as_str() {
            None | Some("bert" | "distilbert" | "roberta" | "xlm-roberta") => {}
            Some(other) => return unsupported("architecture", other),
        }
        if settings["is_decoder"] == true {
            return unsupported("setting", "is_decoder");
        }
        let config = Self::deserialize(settings).map_err(unreadable)?;
        if config.hidden_act != "gelu" {
            return unsupported("activation", &config.hidden_act);
        }
        if let Some(kind) = config.position_embedding_type.as_deref().filter(|&kind| kind != "absolute") {
            return unsupported("position embedding", kind);
        }
        let sizes =
            [config.hidden_size, config.num_hidden_layers, config.intermediate_size, config.vocab_size];
        if sizes.contains(&0)
            || config.type_vocab_size == Some(0)
            || !config.hidden_size.is_multiple_of(config.num_attention_heads)
            || config.max_position_embeddings.saturating_sub(config.first_position()) < FEWEST_POSITIONS
        {
            return Err(Error::file(path, "these sizes do not make a usable encoder"));
        }
        Ok(config)
    }

    /// The settings that change the output and that the weights' shapes do not show.
    pub fn summary(&self) -> String {
        let Self { num_hidden_layers: layers, num_attention_heads: heads, .. } = self;
        format!("{layers} {heads} {} {}", self.first_position(), self.epsilon())
    }

    /// RoBERTa numbers positions from after its padding token's id.
    fn first_position(&self) -> usize {
        if self.model_type.ends_with("roberta") {
            self.pad_token_id.unwrap_or(1).saturating_add(1)
        } else {
            0
        }
    }

    fn epsilon(&self) -> f32 {
        self.layer_norm_eps.unwrap_or(1e-12)
    }
}

pub(super) fn network(config: &Config, safetensors: &[u8]) -> candle_core::Result<Network> {
    let tensors = candle_core::safetensors::load_buffer(safetensors, &Device::Cpu)?;
    let tensors = tensors.into_iter().map(|(name, tensor)| (plain_name(&name), tensor)).collect();
    let weights = Weights { config, tensors };
    let layers = (0..config.num_hidden_layers).map(|index| weights.layer(index));
    Ok(Network { embeddings: weights.embeddings()?, layers: layers.collect::<candle_core::Result<_>>()? })
}

/// A model saved with a task's head has a prefix, and the first BERTs kept TensorFlow's names for a norm's parts.
fn plain_name(name: &str) -> String {
    let bare = ["bert.", "distilbert.", "roberta."].iter().find_map(|prefix| name.strip_prefix(prefix));
    bare.unwrap_or(name).replace(".gamma", ".weight").replace(".beta", ".bias")
}

struct Weights<'a> {
    config: &'a Config,
    tensors: HashMap<String, Tensor>,
}

impl Weights<'_> {
    fn tensor(&self, name: &str, shape: impl Into<Shape>) -> candle_core::Result<Tensor> {
        let shape = shape.into();
        match self.tensors.get(name) {
            None => bail!("it has no {name}"),
            Some(found) if found.shape() != &shape => {
                bail!("{name} is {:?}, and config.json says {shape:?}", found.shape())
            }
            Some(found) if !found.dtype().is_float() => bail!("{name} is quantised"),
            Some(found) => found.to_dtype(DType::F32),
        }
    }

    fn dense(&self, name: &str, outputs: usize, inputs: usize) -> candle_core::Result<Dense> {
        let weights = self.tensor(&format!("{name}.weight"), (outputs, inputs))?;
        Ok(Dense { weights, biases: self.tensor(&format!("{name}.bias"), outputs)? })
    }

    fn norm(&self, name: &str) -> candle_core::Result<Norm> {
        let part = |part| self.tensor(&format!("{name}.{part}"), self.config.hidden_size);
        Ok(Norm { gains: part("weight")?, biases: part("bias")?, epsilon: self.config.epsilon() })
    }

    fn embeddings(&self) -> candle_core::Result<Embeddings> {
        let Config { hidden_size: width, max_position_embeddings: positions, .. } = *self.config;
        let table = |kind, rows| self.tensor(&format!("embeddings.{kind}_embeddings.weight"), (rows, width));
        let first = self.config.first_position();
        Ok(Embeddings {
            words: table("word", self.config.vocab_size)?,
            positions: table("position", positions)?.narrow(0, first, positions - first)?,
            segments: match self.config.model_type.as_str() {
                "distilbert" => Tensor::zeros((1, width), DType::F32, &Device::Cpu)?,
                _ => table("token_type", self.config.type_vocab_size.unwrap_or(2))?,
            },
            norm: self.norm("embeddings.LayerNorm")?,
        })
    }

    fn layer(&self, index: usize) -> candle_core::Result<Layer> {
        let Config { hidden_size: width, intermediate_size: inner, .. } = *self.config;
        let names = if self.config.model_type == "distilbert" { DISTILBERT } else { BERT };
        let name = |part: &str| format!("{}.{index}.{part}", names.layer);
        let [query, key, value] = names.projections.map(|part| self.dense(&name(part), width, width));
        let projections = [query?, key?, value?];
        Ok(Layer {
            heads: self.config.num_attention_heads,
            project: Dense {
                weights: Tensor::cat(&projections.each_ref().map(|dense| &dense.weights), 0)?,
                biases: Tensor::cat(&projections.each_ref().map(|dense| &dense.biases), 0)?,
            },
            merge: self.dense(&name(names.merge), width, width)?,
            attention_norm: self.norm(&name(names.attention_norm))?,
            expand: self.dense(&name(names.expand), inner, width)?,
            contract: self.dense(&name(names.contract), width, inner)?,
            output_norm: self.norm(&name(names.output_norm))?,
        })
    }
}
