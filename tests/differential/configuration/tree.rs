//! A generated folder as blocks and arguments, which can be written in either syntax and taken apart.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

/// Arguments that the JSON form takes as source text, with no `${ }`.
const BARE: [&str; 6] = ["type", "from", "to", "provider", "when", "on_failure"];
const BARE_LISTS: [&str; 3] = ["depends_on", "ignore_changes", "replace_triggered_by"];
/// What the data sources read.
const OTHER_STATE: &str =
    r#"{"version": 4, "serial": 1, "lineage": "other", "outputs": {"a": {"value": "read", "type": "string"}}}"#;

#[derive(Clone)]
pub enum Node {
    Argument { name: String, value: String },
    Block { header: Vec<String>, body: Vec<Node> },
}

/// Reads the notation of `grammar.txt`.
pub fn parse(text: &str) -> Vec<Node> {
    fn body<'a>(lines: &mut impl Iterator<Item = &'a str>) -> Vec<Node> {
        let mut nodes = Vec::new();
        while let Some(line) = lines.next().filter(|line| *line != "}") {
            nodes.push(match line.split_once(" = ") {
                Some((name, value)) => Node::Argument { name: name.to_owned(), value: value.replace('¶', "\n") },
                None => {
                    let words = line.trim_end_matches('{').split_whitespace();
                    Node::Block { header: words.map(|word| word.replace('"', "")).collect(), body: body(lines) }
                }
            });
        }
        nodes
    }
    body(&mut text.split(';').map(str::trim).filter(|line| !line.is_empty()))
}

fn native(nodes: &[Node], indent: &str) -> String {
    let write = |node: &Node| match node {
        Node::Argument { name, value } => format!("{indent}{name} = {value}\n"),
        Node::Block { header, body } => {
            let labels: String = header[1..].iter().map(|label| format!(" {label:?}")).collect();
            format!("{indent}{}{labels} {{\n{}{indent}}}\n", header[0], native(body, &format!("{indent}  ")))
        }
    };
    nodes.iter().map(write).collect()
}

fn as_json(nodes: &[Node]) -> Value {
    let mut object = Map::new();
    for node in nodes {
        match node {
            Node::Argument { name, value } => drop(object.insert(name.clone(), json_argument(name, value))),
            Node::Block { header, body } => {
                let block = header[1..].iter().rfold(as_json(body), |inner, label| json!({ label: inner }));
                match object.get_mut(&header[0]) {
                    Some(Value::Array(earlier)) => earlier.push(block),
                    Some(first) => *first = json!([first, block]),
                    None => drop(object.insert(header[0].clone(), block)),
                }
            }
        }
    }
    object.into()
}

fn json_argument(name: &str, value: &str) -> Value {
    match value.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(items) if BARE_LISTS.contains(&name) => items.split(", ").filter(|item| !item.is_empty()).collect(),
        _ if BARE.contains(&name) || BARE_LISTS.contains(&name) => value.into(),
        _ => serde_json::from_str(value).unwrap_or_else(|_| format!("${{{value}}}").into()),
    }
}

#[derive(Clone, Default)]
pub struct Folder {
    pub files: BTreeMap<String, Vec<Node>>,
    pub state: Option<Value>,
}

impl Folder {
    /// Every file's text. With the list of modules among them, Terraform needs no `init`.
    pub fn texts(&self) -> BTreeMap<String, String> {
        let write = |(path, nodes): (&String, &Vec<Node>)| {
            (path.clone(), if path.ends_with(".json") { format!("{:#}\n", as_json(nodes)) } else { native(nodes, "") })
        };
        let mut texts: BTreeMap<_, _> = self.files.iter().map(write).collect();
        let mut modules = vec![json!({ "Key": "", "Source": "", "Dir": "." })];
        self.list_modules("", "", &mut modules);
        texts.insert(".terraform/modules/modules.json".to_owned(), json!({ "Modules": modules }).to_string());
        texts.insert("other.tfstate".to_owned(), OTHER_STATE.to_owned());
        texts.extend(self.state.iter().map(|state| ("terraform.tfstate".to_owned(), format!("{state:#}\n"))));
        texts
    }

    /// The blocks of a module's main file. `folder` is empty or ends in a slash.
    fn blocks(&self, folder: &str) -> impl Iterator<Item = (&[String], &[Node])> {
        let main = format!("{folder}main.tf");
        let nodes = self.files.iter().filter(move |(path, _)| path.starts_with(&main)).flat_map(|(_, nodes)| nodes);
        nodes.filter_map(|node| match node {
            Node::Block { header, body } => Some((header.as_slice(), body.as_slice())),
            Node::Argument { .. } => None,
        })
    }

    fn list_modules(&self, folder: &str, parent_key: &str, modules: &mut Vec<Value>) {
        for (header, body) in self.blocks(folder).filter(|(header, _)| header[0] == "module") {
            if let Some((_, source)) = arguments(body).find(|(name, _)| *name == "source") {
                let (key, source) = (format!("{parent_key}{}", header[1]), source.trim_matches('"'));
                let child = source.trim_start_matches(['.', '/']);
                modules.push(json!({ "Key": key, "Source": source, "Dir": child }));
                self.list_modules(&format!("{child}/"), &format!("{key}."), modules);
            }
        }
    }

    /// The same folder, with a harmless value for the local that was planted as a mistake.
    pub fn with_local_mended(&self) -> Self {
        let mut mended = self.clone();
        for node in mended.files.values_mut().flatten() {
            if let Node::Block { header, body } = node
                && header[0] == "locals"
                && let [Node::Argument { name, value }] = &mut body[..]
                && name == "wrong"
            {
                *value = r#""mended""#.to_owned();
            }
        }
        mended
    }

    /// For each argument of this name, at any depth, the folder without it.
    pub fn without_one(&self, argument: &str) -> impl Iterator<Item = Self> {
        fn remove(nodes: &mut Vec<Node>, argument: &str, seen: &mut usize, wanted: usize) {
            nodes.retain_mut(|node| match node {
                Node::Argument { name, .. } => name != argument || std::mem::replace(seen, *seen + 1) != wanted,
                Node::Block { body, .. } => {
                    remove(body, argument, seen, wanted);
                    true
                }
            });
        }
        (0..).map_while(move |wanted| {
            let (mut smaller, mut seen) = (self.clone(), 0);
            smaller.files.values_mut().for_each(|nodes| remove(nodes, argument, &mut seen, wanted));
            (wanted < seen).then_some(smaller)
        })
    }

    /// One expression that shows all that the root module declares.
    pub fn question(&self) -> String {
        let addresses = self.blocks("").flat_map(|(header, body)| match (header[0].as_str(), &header[1..]) {
            ("variable", [name]) => vec![format!("var.{name}")],
            ("module", [name]) => vec![format!("module.{name}")],
            ("resource", [kind, name]) => vec![format!("{kind}.{name}")],
            ("locals", _) => arguments(body).map(|(name, _)| format!("local.{name}")).collect(),
            _ => Vec::new(),
        });
        format!("{{ {} }}", addresses.map(|address| format!("{address:?} = {address}")).collect::<Vec<_>>().join(", "))
    }
}

fn arguments(body: &[Node]) -> impl Iterator<Item = (&str, &str)> {
    body.iter().filter_map(|node| match node {
        Node::Argument { name, value } => Some((name.as_str(), value.as_str())),
        Node::Block { .. } => None,
    })
}
