//! A folder's configuration files, read into declarations.

use std::collections::hash_map::Entry;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use super::files::{Files, join};
use super::imports::{ImportsByResource, imports_in};
use super::settings::Settings;
use super::{Address, Category, Declaration, Remarks, Variable, layouts, tofu};
use crate::diagnostic::{Code, Diagnostic, Errors, Source, Span};
use crate::dialect::Dialect;
use crate::secrecy;
use crate::syntax::{Block, Body, parse_body, parse_json_body};
use crate::value::Text;

#[derive(Clone, Default)]
pub struct Module {
    /// Relative to the root module's folder, as `path.module` gives it.
    pub folder: String,
    pub dialect: Dialect,
    /// The folder with links resolved, by which a module that calls itself is recognised.
    pub real_path: Option<PathBuf>,
    /// The names of the files that it was read from.
    pub files: Vec<String>,
    overrides: Vec<Arc<Source>>,
    pub declarations: HashMap<Address, Declaration>,
    pub settings: Settings,
    /// Every block as written, for `check`.
    pub blocks: Rc<Vec<Block>>,
    /// Where the `provider` blocks are among them. [`Self::set_blocks`] keeps the two in step.
    providers: Vec<usize>,
    pub imports: Rc<ImportsByResource>,
    pub remarks: Remarks,
}

impl Module {
    pub fn empty(folder: &str, dialect: Dialect) -> Self {
        Self { folder: folder.to_owned(), dialect, ..Self::default() }
    }

    pub fn load(files: &Files, folder: &str, dialect: Dialect) -> Result<Self, Errors> {
        let (mut primary, mut overrides, mut errors) = (Vec::new(), Vec::new(), Errors::default());
        let (mut module, mut mistakes) = (Self::empty(folder, dialect), Vec::new());
        module.real_path = files.host.resolve(&files.base.join(folder)).ok();
        let (names, passed_over) = tofu::module_files(files, folder, dialect)?;
        module.remarks.warnings.extend(passed_over);
        for name in names {
            module.files.push(join(folder, &name));
            let body = files.read(&join(folder, &name)).and_then(|source| parse_file(&source, dialect));
            if let Some(body) = errors.keep(body.inspect_err(|error| mistakes.extend(error.span().cloned()))) {
                tofu::check_file(&body, dialect, "a configuration file", &mut errors);
                let is_override = tofu::FileName::of(&name).is_some_and(|name| name.is_override());
                if is_override { &mut overrides } else { &mut primary }.extend(body.blocks);
            }
        }
        secrecy::in_module(primary.iter().chain(&overrides), &mistakes, &files.secrets.of_module(folder));
        let declared = errors.keep(declare(&primary, &overrides, &mut module.remarks));
        module.declarations = declared.unwrap_or_default();
        module.settings = errors.keep(Settings::read(&primary, &overrides)).unwrap_or_default();
        module.overrides = overrides.iter().map(|block| block.header.source.clone()).collect();
        module.imports = Rc::new(imports_in(&primary));
        errors.keep(tofu::check_blocks(dialect, &primary, &overrides));
        primary.extend(overrides);
        module.set_blocks(primary);
        errors.or(module)
    }

    pub fn set_blocks(&mut self, blocks: Vec<Block>) {
        self.providers = (0..blocks.len()).filter(|at| blocks[*at].kind == "provider").collect();
        self.blocks = Rc::new(blocks);
    }

    pub fn provider_blocks(&self) -> impl Iterator<Item = &Block> {
        self.providers.iter().map(|at| &self.blocks[*at])
    }

    /// Whether two readings agree in all that can change a declaration from outside its own text.
    pub fn has_same_surroundings(&self, other: &Self) -> bool {
        let has_same_overrides = self.overrides.iter().map(Arc::as_ptr).eq(other.overrides.iter().map(Arc::as_ptr));
        self.dialect == other.dialect && has_same_overrides && self.undeclaring_texts().eq(other.undeclaring_texts())
    }

    fn undeclaring_texts(&self) -> impl Iterator<Item = &str> {
        let blocks = self.blocks.iter().filter(|block| block.kind != "locals" && Address::of_block(block).is_none());
        blocks.map(|Block { header: Span { source, range }, end, .. }| match source.name.ends_with(".json") {
            true => source.text.as_str(),
            false => &source.text[range.start..*end],
        })
    }

    /// The blocks of the ordinary files, and those of the override files.
    pub fn layers(&self) -> (&[Block], &[Block]) {
        self.blocks.split_at(self.blocks.len() - self.overrides.len())
    }

    pub fn variable(&self, name: &Text) -> Option<&Rc<Variable>> {
        match self.declarations.get(&Address::new(Category::Variable, name.clone()))? {
            Declaration::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    /// The declarations of one category, in the order of their addresses.
    pub fn all(&self, category: Category) -> Vec<(&Address, &Declaration)> {
        let mut found: Vec<_> = self.declarations.iter().filter(|(address, _)| address.category == category).collect();
        found.sort_by_key(|(address, _)| *address);
        found
    }

    pub fn variables(&self) -> impl Iterator<Item = &Rc<Variable>> {
        self.all(Category::Variable).into_iter().filter_map(|(address, _)| self.variable(&address.name))
    }
}

fn parse_file(source: &Arc<Source>, dialect: Dialect) -> Result<Body, Diagnostic> {
    if source.name.ends_with(".json") {
        parse_json_body(source, tofu::file_layout(dialect))
    } else {
        parse_body(source)
    }
}

/// What these blocks declare. They have been through the layout's check, which reports any that are malformed.
pub fn declare(
    primary: &[Block],
    overrides: &[Block],
    remarks: &mut Remarks,
) -> Result<HashMap<Address, Declaration>, Errors> {
    let (mut declarations, mut errors) = (HashMap::default(), Errors::default());
    let mut later: HashMap<Address, Vec<&Block>> = HashMap::default();
    for block in overrides {
        Address::of_block(block).into_iter().for_each(|address| later.entry(address).or_default().push(block));
    }
    let mut add = |address: Address, declaration: Declaration, errors: &mut Errors| match declarations.entry(address) {
        Entry::Vacant(vacancy) => drop(vacancy.insert(declaration)),
        Entry::Occupied(first) => {
            let error =
                Diagnostic::error(Code::Duplicate, format!("{} is declared twice", first.key())).at(declaration.span());
            errors.add(error.label(Declaration::span(first.get()), "first declared here"));
        }
    };
    for block in primary.iter().flat_map(|block| [block].into_iter().chain(scoped_data(block))) {
        if let Some(address) = Address::of_block(block) {
            let layers: Vec<&Block> = [block].into_iter().chain(later.remove(&address).unwrap_or_default()).collect();
            if let Some(declaration) = errors.keep(Declaration::decode(&address, &layers, remarks)) {
                add(address, declaration, &mut errors);
            }
        } else {
            locals(block).for_each(|(address, local)| add(address, local, &mut errors));
            if let Some(layout) = layouts::FILE.named_block(&block.kind) {
                layout.check_complete(&block.body, Some(&block.header), &mut errors);
            }
        }
    }
    let no_base = |address: &Address, span: Span| {
        Diagnostic::error(Code::Override, format!("{address} is overridden here, but no other file declares it"))
            .at(span)
    };
    for block in overrides {
        if let Some(address) = Address::of_block(block).filter(|address| later.contains_key(address)) {
            errors.add(no_base(&address, block.header.clone()));
        }
        for (address, local) in locals(block) {
            if declarations.insert(address.clone(), local.clone()).is_none() {
                errors.add(no_base(&address, local.span()));
            }
        }
    }
    errors.or(declarations)
}

fn scoped_data(block: &Block) -> impl Iterator<Item = &Block> {
    block.body.blocks_of("data").filter(|_| block.kind == "check")
}

fn locals(block: &Block) -> impl Iterator<Item = (Address, Declaration)> {
    let arguments = if block.kind == "locals" { block.body.arguments.as_slice() } else { &[] };
    arguments
        .iter()
        .map(|local| (Address::new(Category::Local, local.name.clone()), Declaration::Local(local.value.clone())))
}
