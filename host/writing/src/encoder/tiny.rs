//! Writes a tiny encoder with random weights, as Hugging Face would save it. The end-to-end tests use it too.

use std::fs;
use std::path::Path;

use rand::RngExt;
use serde_json::{Map, Value, json};

/// No size is a multiple of the kernels' sixteen lanes.
pub const WIDTH: usize = 24;
const INNER: usize = 40;
const LAYERS: usize = 3;
const POSITIONS: usize = 66;
const MARKS: [&str; 4] = ["[CLS]", "[PAD]", "[SEP]", "[UNK]"];

/// `family` is `bert`, `distilbert`, `roberta` or `xlm-roberta`. Each ASCII character and kana is a token.
pub fn write(folder: &Path, family: &str, random: &mut impl RngExt) {
    let letters = ('!'..='~').chain('ぁ'..='ヿ').map(String::from);
    let vocabulary: Vec<String> = MARKS.map(String::from).into_iter().chain(letters).collect();
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join("config.json"), config(family, vocabulary.len()).to_string()).unwrap();
    fs::write(folder.join("tokenizer.json"), tokenizer(&vocabulary).to_string()).unwrap();
    fs::write(folder.join("model.safetensors"), safetensors(shapes(family, vocabulary.len()), random))
        .unwrap();
}

fn config(family: &str, words: usize) -> Value {
    if family == "distilbert" {
        return json!({
            "model_type": family, "dim": WIDTH, "n_layers": LAYERS, "n_heads": 2, "hidden_dim": INNER,
            "activation": "gelu", "vocab_size": words, "max_position_embeddings": POSITIONS, "pad_token_id": 1,
        });
    }
    json!({
        "model_type": family, "hidden_size": WIDTH, "num_hidden_layers": LAYERS, "num_attention_heads": 2,
        "intermediate_size": INNER, "hidden_act": "gelu", "vocab_size": words, "type_vocab_size": 2,
        "max_position_embeddings": POSITIONS, "layer_norm_eps": 1e-5, "pad_token_id": 1,
    })
}

fn tokenizer(vocabulary: &[String]) -> Value {
    let ids: Map<_, _> =
        vocabulary.iter().enumerate().map(|(id, token)| (token.clone(), id.into())).collect();
    let marks = MARKS.map(|mark| {
        json!({
            "id": ids[mark], "content": mark, "special": true,
            "single_word": false, "lstrip": false, "rstrip": false, "normalized": false,
        })
    });
    json!({
        "version": "1.0",
        "added_tokens": marks,
        "pre_tokenizer": { "type": "WhitespaceSplit" },
        "post_processor": { "type": "BertProcessing", "cls": ["[CLS]", 0], "sep": ["[SEP]", 2] },
        "model": { "type": "BPE", "vocab": ids, "merges": [], "unk_token": "[UNK]" },
    })
}

fn shapes(family: &str, words: usize) -> Vec<(String, Vec<usize>)> {
    let (stack, parts) = match family {
        "distilbert" => (
            "transformer",
            "attention.q_lin attention.k_lin attention.v_lin attention.out_lin sa_layer_norm ffn.lin1 ffn.lin2 \
             output_layer_norm",
        ),
        _ => (
            "encoder",
            "attention.self.query attention.self.key attention.self.value attention.output.dense \
             attention.output.LayerNorm intermediate.dense output.dense output.LayerNorm",
        ),
    };
    let tables = [("word", words), ("position", POSITIONS), ("token_type", 2)];
    let table = |(kind, rows)| (format!("embeddings.{kind}_embeddings.weight"), vec![rows, WIDTH]);
    let mut shapes = tables.map(table).to_vec();
    let mut add = |name: String, shape: &[usize]| {
        shapes.extend([(format!("{name}.weight"), shape.to_vec()), (format!("{name}.bias"), vec![shape[0]])]);
    };
    let (square, norm): (&[usize], &[usize]) = (&[WIDTH, WIDTH], &[WIDTH]);
    add("embeddings.LayerNorm".into(), norm);
    for layer in 0..LAYERS {
        let sizes = [square, square, square, square, norm, &[INNER, WIDTH], &[WIDTH, INNER], norm];
        for (part, shape) in parts.split(' ').zip(sizes) {
            add(format!("{stack}.layer.{layer}.{part}"), shape);
        }
    }
    shapes
}

fn safetensors(shapes: Vec<(String, Vec<usize>)>, random: &mut impl RngExt) -> Vec<u8> {
    let (mut header, mut data) = (Map::new(), Vec::new());
    for (name, shape) in shapes {
        let (start, is_gain) = (data.len(), shape.len() == 1 && name.ends_with("weight"));
        for _ in 0..shape.iter().product() {
            data.extend((f32::from(is_gain) + 0.6 * (random.random::<f32>() - 0.5)).to_le_bytes());
        }
        header.insert(name, json!({ "dtype": "F32", "shape": shape, "data_offsets": [start, data.len()] }));
    }
    let header = Value::Object(header).to_string();
    [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &data].concat()
}
