//! What a generated folder declares. References are held by number, so that they survive a change of name or of keys.

use std::collections::BTreeMap;

use super::tree::{Folder, parse};

/// The root module's folder, and those of two modules. Each may call the ones after it.
pub const FOLDERS: [&str; 3] = ["", "child/", "leaf/"];

/// What every module has, so that any piece of the grammar fits anywhere.
const COMMON: &str = r#"variable "size" {; type = number; default = 2; }; variable "given" {; default = null; };
    variable "names" {; type = set(string); default = ["a", "b"]; };
    variable "label" {; type = string; default = "first"; }; output "label" {; value = var.label; }"#;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Variable,
    Local,
    Resource,
    /// A data source, with a local that shows whether the plan has read it. Nothing refers to it.
    Reader,
    /// A call of the module with this position in `FOLDERS`.
    Call(usize),
}

#[derive(Clone)]
pub enum Repetition {
    Once,
    Count(String),
    ForEach(String),
}

impl Repetition {
    /// The keys that the grammar's instances usually have.
    pub fn keys(&self) -> [&'static str; 2] {
        match self {
            Self::Once => ["", ""],
            Self::Count(_) => ["[0]", "[1]"],
            Self::ForEach(_) => [r#"["a"]"#, r#"["b"]"#],
        }
    }
}

#[derive(Clone)]
pub struct Item {
    pub number: usize,
    pub name: String,
    pub kind: Kind,
    pub repetition: Repetition,
    /// The lines of its block, each under a name by which an edit can replace it.
    pub lines: BTreeMap<&'static str, String>,
    /// The body of a block that overrides it.
    pub overrides: Vec<String>,
}

impl Item {
    pub fn address(&self) -> String {
        match self.kind {
            Kind::Variable => format!("var.{}", self.name),
            Kind::Local | Kind::Reader => format!("local.{}", self.name),
            Kind::Resource => format!("terraform_data.{}", self.name),
            Kind::Call(_) => format!("module.{}", self.name),
        }
    }

    fn block(&self, body: &str) -> String {
        match self.kind {
            Kind::Variable => format!("variable {} {{; {body}; }};", self.name),
            Kind::Local => format!("locals {{; {} = {body}; }};", self.name),
            Kind::Resource => format!("resource terraform_data {} {{; {body}; }};", self.name),
            Kind::Reader => {
                let (name, source) = (&self.name, r#"backend = "local"; config = { path = "other.tfstate" }"#);
                let local = format!("locals {{; {name} = data.terraform_remote_state.{name}.outputs; }};");
                format!("data terraform_remote_state {name} {{; {source}; {body}; }}; {local}")
            }
            Kind::Call(_) => format!("module {} {{; {body}; }};", self.name),
        }
    }

    fn body(&self) -> String {
        let repetition = match &self.repetition {
            Repetition::Once => None,
            Repetition::Count(count) => Some(format!("count = {count}")),
            Repetition::ForEach(each) => Some(format!("for_each = {each}")),
        };
        repetition.into_iter().chain(self.lines.values().cloned()).collect::<Vec<_>>().join("; ")
    }
}

#[derive(Clone, Default)]
pub struct Module {
    /// Each refers only to those before it.
    pub items: Vec<Item>,
    pub other_blocks: Vec<String>,
    pub other_overrides: Vec<String>,
    pub is_json: bool,
    pub has_json_overrides: bool,
}

impl Module {
    /// Writes out each `@hole:number`. A value that refers to something which has gone becomes `[]`.
    fn link(&self, text: &str, repetition: &Repetition) -> String {
        let key = match repetition {
            Repetition::Once => "0",
            Repetition::Count(_) => "count.index",
            Repetition::ForEach(_) => "each.key",
        };
        let link_piece = |piece: &str| {
            let (hole, rest) = piece.split_once(':')?;
            let (number, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
            let item = self.items.iter().find(|item| item.number.to_string() == number)?;
            let index = match hole {
                "resources" | "modules" => String::new(),
                "matching" if !key.starts_with('0') && item.repetition.keys() == repetition.keys() => {
                    format!("[{key}]")
                }
                _ => item.repetition.keys()[0].to_owned(),
            };
            Some(format!("{}{index}{rest}", item.address()))
        };
        let link_line = |line: &str| {
            let line = line.replace("@key", key);
            let mut pieces = line.split('@');
            let start = pieces.next().unwrap_or_default();
            match pieces.map(link_piece).collect::<Option<String>>() {
                Some(rest) => format!("{start}{rest}"),
                None => format!("{} = []", line.split(" = ").next().unwrap_or_default()),
            }
        };
        text.split(';').map(link_line).collect::<Vec<_>>().join(";")
    }

    fn write(&self, path: &str, folder: &mut Folder) {
        let (mut main, mut overrides) = (format!("{COMMON};"), [String::new(), String::new()]);
        for item in &self.items {
            main += &self.link(&item.block(&item.body()), &item.repetition);
            if !path.is_empty() {
                main += &format!("output {} {{; value = {}; }};", item.name, item.address());
            }
            for (file, body) in overrides.iter_mut().zip(&item.overrides) {
                *file += &self.link(&item.block(body), &item.repetition);
            }
        }
        main += &self.link(&self.other_blocks.join(";"), &Repetition::Once);
        overrides[0] += &self.link(&self.other_overrides.join(";"), &Repetition::Once);
        let [first, second] = overrides;
        let files =
            [("main", main, self.is_json), ("a_override", first, self.has_json_overrides), ("override", second, false)];
        for (stem, text, is_json) in files.into_iter().filter(|(_, text, _)| !text.is_empty()) {
            folder.files.insert(format!("{path}{stem}.tf{}", if is_json { ".json" } else { "" }), parse(&text));
        }
    }
}

#[derive(Clone, Default)]
pub struct Design {
    pub modules: [Module; 3],
    pub tfvars: Option<String>,
    /// How many numbers have been given out.
    pub numbers: usize,
}

impl Design {
    pub fn folder(&self) -> Folder {
        let mut folder = Folder::default();
        self.modules.iter().zip(FOLDERS).for_each(|(module, path)| module.write(path, &mut folder));
        folder.files.insert("bare/main.tf".to_owned(), parse(COMMON));
        folder.files.extend(self.tfvars.iter().map(|text| ("terraform.tfvars".to_owned(), parse(text))));
        folder
    }
}
