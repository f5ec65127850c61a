//! No files of the library import each other in a circle.
//!
//! A module's head may use its own parts, which in turn use what it defines. That counts as no circle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

type Name = Vec<String>;

/// Converting a collection unifies its elements' types, and unifying asks what converts.
const ALLOWED: [&str; 2] = ["value::convert", "value::unify"];

/// `a::{b, c::{d, e}}` as `a::b`, `a::c::d` and `a::c::e`.
fn expanded(tree: &str) -> Vec<Name> {
    let (mut all, mut open, mut current) = (Vec::new(), Vec::new(), Name::new());
    for token in tree.split_inclusive([',', '{', '}', ';']) {
        let (words, sign) = token.split_at(token.len() - 1);
        let words = words.split(" as ").next().unwrap().split("::").map(str::trim).filter(|word| !word.is_empty());
        let before = current.len();
        current.extend(words.map(str::to_owned));
        if sign == "{" {
            open.push(current.len());
            continue;
        }
        all.extend((current.len() > before).then(|| current.clone()));
        open.truncate(open.len() - usize::from(sign == "}"));
        current.truncate(open.last().copied().unwrap_or(0));
    }
    all
}

/// Each module with a file of its own, and the full name of all that its `use` lines name.
fn read(path: &Path, module: Name, all: &mut BTreeMap<Name, Vec<Name>>) {
    if path.is_dir() {
        for entry in fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()) {
            let stem = entry.file_stem().unwrap().to_str().unwrap();
            let own = (!["mod", "lib"].contains(&stem)).then(|| stem.to_owned());
            if !["main", "bin", "tests"].contains(&stem) {
                read(&entry, module.iter().cloned().chain(own).collect(), all);
            }
        }
        return;
    }
    let text = fs::read_to_string(path).unwrap();
    let starts = ["\nuse ", "\npub use ", "\npub(crate) use ", "\npub(super) use "];
    let trees = starts.iter().flat_map(|start| text.split(start).skip(1)).map(|rest| &rest[..=rest.find(';').unwrap()]);
    let absolute = |name: Name| {
        name.into_iter().fold(module.clone(), |mut so_far, word| {
            match word.as_str() {
                "crate" => so_far.clear(),
                "super" => drop(so_far.pop()),
                "self" => {}
                _ => so_far.push(word),
            }
            so_far
        })
    };
    all.insert(module.clone(), trees.flat_map(expanded).map(absolute).collect());
}

/// The module that defines a name, past any that only hand it on.
fn home(name: &Name, all: &BTreeMap<Name, Vec<Name>>) -> Name {
    let length = (0..=name.len()).rfind(|length| all.contains_key(&name[..*length])).unwrap();
    let handed_on = all[&name[..length]].iter().find(|import| import.last() == name.get(length) && *import != name);
    handed_on.map_or_else(|| name[..length].to_vec(), |import| home(import, all))
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut all = BTreeMap::new();
    read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Name::new(), &mut all);
    let mut imports: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (module, names) in &all {
        let others = names.iter().map(|name| home(name, &all)).filter(|other| !other.starts_with(module));
        imports.insert(module.join("::"), others.map(|other| other.join("::")).collect());
    }
    assert!(imports["folder"].contains("options"), "the imports were not read");
    imports.get_mut(ALLOWED[0]).unwrap().remove(ALLOWED[1]);
    // What imports nothing, or is imported by nothing, is on no circle.
    loop {
        let (left, imported): (BTreeSet<String>, BTreeSet<String>) =
            (imports.keys().cloned().collect(), imports.values().flatten().cloned().collect());
        imports.values_mut().for_each(|others| others.retain(|other| left.contains(other)));
        imports.retain(|module, others| !others.is_empty() && imported.contains(module));
        if imports.len() == left.len() {
            break;
        }
    }
    assert!(imports.is_empty(), "these import each other: {imports:#?}");
}
