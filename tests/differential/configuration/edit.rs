//! The changes that a folder goes through after Terraform has applied it.

use fastrand::Rng;
use serde_json::Value;

use super::author::{Author, Spot};
use super::design::{Item, Kind, Repetition};

/// An edit does nothing if the module lacks what it needs.
type Edit = fn(&mut Author, usize) -> Option<()>;

/// Each with its weight.
const EDITS: [(Edit, usize); 12] = [
    (rewrite_line, 8),
    (change_keys, 4),
    (rename, 4),
    (move_into_child, 2),
    (move_out_of_child, 2),
    (move_at_random, 2),
    (remove, 1),
    (import, 3),
    (add_override, 4),
    (use_json, 2),
    (set_variable, 1),
    (add_block, 2),
];

pub fn edit(author: &mut Author) {
    let edits: Vec<Edit> = EDITS.iter().flat_map(|(edit, weight)| vec![*edit; *weight]).collect();
    let some_module = |rng: &mut Rng| [0, 0, 0, 1, 1, 2][rng.usize(..6)];
    for _ in 0..author.rng.usize(2..9) {
        let (edit, module) = (edits[author.rng.usize(..edits.len())], some_module(&mut author.rng));
        edit(author, module);
    }
    let module = some_module(&mut author.rng);
    match author.rng.u8(..100) {
        0..24 => add(author, module, "@mistake"),
        24..26 => {
            let block = author.expand("@wrong_override", author.end_of(module));
            author.design.modules[module].other_overrides.push(block);
        }
        _ => {}
    }
}

/// Taints or deposes a few instances, as an apply that failed would.
pub fn damage(state: &mut Value, rng: &mut Rng) {
    let resources = state["resources"].as_array_mut().into_iter().flatten();
    let resources = resources.filter(|resource| resource["mode"] == "managed");
    for instance in resources.filter_map(|resource| resource["instances"].as_array_mut()).flatten() {
        match rng.u8(..12) {
            0 => instance["status"] = "tainted".into(),
            1 => instance["deposed"] = "00000001".into(),
            _ => {}
        }
    }
}

fn pick(author: &mut Author, module: usize, wanted: fn(Kind) -> bool) -> Option<Spot> {
    let items = author.design.modules[module].items.iter().enumerate();
    let positions: Vec<usize> = items.filter(|(_, item)| wanted(item.kind)).map(|(position, _)| position).collect();
    Some(Spot { module, position: author.rng.choice(positions)? })
}

fn is_resource(kind: Kind) -> bool {
    kind == Kind::Resource
}

fn is_call(kind: Kind) -> bool {
    matches!(kind, Kind::Call(_))
}

fn repeats(kind: Kind) -> bool {
    is_resource(kind) || is_call(kind)
}

fn add(author: &mut Author, module: usize, pattern: &str) {
    let block = author.expand(pattern, author.end_of(module));
    let blocks = &mut author.design.modules[module].other_blocks;
    blocks.insert(author.rng.usize(..=blocks.len()), block);
}

fn moved(author: &mut Author, module: usize, from: &str, to: &str) {
    add(author, module, &format!("moved {{; from = {from}; to = {to}; }}"));
}

fn some_instance(item: &Item, rng: &mut Rng) -> String {
    format!("{}{}", item.address(), item.repetition.keys()[usize::from(rng.u8(..3) == 0)])
}

/// Picks a call, and gives the address of one of its instances and the module that it calls.
fn some_child(author: &mut Author, module: usize) -> Option<(String, usize)> {
    let spot = pick(author, module, is_call)?;
    let call = author.item(spot).clone();
    let Kind::Call(child) = call.kind else { return None };
    Some((some_instance(&call, &mut author.rng), child))
}

fn rewrite_line(author: &mut Author, module: usize) -> Option<()> {
    let spot = pick(author, module, |_| true)?;
    let lines = Author::lines_of(author.item(spot).kind);
    let (name, pattern, _) = lines[author.rng.usize(..lines.len()).min(author.rng.usize(..lines.len() * 2))];
    let line = author.expand(pattern, spot);
    author.item(spot).lines.insert(name, line);
    Some(())
}

fn change_keys(author: &mut Author, module: usize) -> Option<()> {
    let spot = pick(author, module, repeats)?;
    let before = author.item(spot).clone();
    author.item(spot).repetition = author.repetition(spot);
    let after = author.item(spot).clone();
    if before.repetition.keys() != after.repetition.keys() && author.rng.u8(..3) > 0 {
        let (from, to) = (some_instance(&before, &mut author.rng), some_instance(&after, &mut author.rng));
        moved(author, module, &from, &to);
    }
    Some(())
}

fn rename(author: &mut Author, module: usize) -> Option<()> {
    let spot = pick(author, module, repeats)?;
    for _ in 0..author.rng.usize(1..3) {
        let before = author.item(spot).clone();
        author.item(spot).name = author.fresh_name();
        let after = author.item(spot).clone();
        match author.rng.u8(..8) {
            0 => {}
            1 | 2 => {
                let (from, to) = (some_instance(&before, &mut author.rng), some_instance(&after, &mut author.rng));
                moved(author, module, &from, &to);
            }
            _ => moved(author, module, &before.address(), &after.address()),
        }
    }
    Some(())
}

/// Moves a resource to the end of another module, and gives its address there.
fn transfer(author: &mut Author, from: usize, to: usize) -> Option<String> {
    let spot = pick(author, from, is_resource)?;
    let item = author.design.modules[from].items.remove(spot.position);
    let address = item.address();
    author.design.modules[to].items.push(item);
    Some(address)
}

fn move_into_child(author: &mut Author, module: usize) -> Option<()> {
    let (instance, child) = some_child(author, module)?;
    let address = transfer(author, module, child)?;
    moved(author, module, &address, &format!("{instance}.{address}"));
    Some(())
}

fn move_out_of_child(author: &mut Author, module: usize) -> Option<()> {
    let (instance, child) = some_child(author, module)?;
    let address = transfer(author, child, module)?;
    moved(author, module, &format!("{instance}.{address}"), &address);
    Some(())
}

/// Gives the objects of a block that is deleted to another, which may have its own.
fn move_at_random(author: &mut Author, module: usize) -> Option<()> {
    let wanted = if author.rng.u8(..3) == 0 { is_call } else { is_resource };
    let spot = pick(author, module, wanted)?;
    let gone = author.design.modules[module].items.remove(spot.position);
    let spot = match pick(author, module, wanted) {
        Some(spot) if author.rng.bool() => spot,
        _ => author.declare(module, gone.kind),
    };
    let heir = author.item(spot).clone();
    let [from, to] =
        [gone, heir].map(|item| if author.rng.bool() { item.address() } else { some_instance(&item, &mut author.rng) });
    moved(author, module, &from, &to);
    Some(())
}

fn remove(author: &mut Author, module: usize) -> Option<()> {
    let spot = pick(author, module, repeats)?;
    let (address, destroy) = (author.design.modules[module].items.remove(spot.position).address(), author.rng.bool());
    add(author, module, &format!("removed {{; from = {address}; lifecycle {{; destroy = {destroy}; }}; }}"));
    Some(())
}

fn import(author: &mut Author, module: usize) -> Option<()> {
    let (prefix, module) = match module {
        0 => (String::new(), 0),
        _ => some_child(author, 0).map(|(instance, child)| (instance + ".", child))?,
    };
    let spot = if author.rng.u8(..3) == 0 {
        pick(author, module, is_resource)?
    } else {
        author.declare(module, Kind::Resource)
    };
    let item = author.item(spot).clone();
    let (each, address) = match item.repetition {
        Repetition::Count(_) if author.rng.bool() => (r#"for_each = ["x"];"#, item.address() + "[each.key]"),
        Repetition::ForEach(_) if author.rng.bool() => (r#"for_each = { a = "x" };"#, item.address() + "[each.key]"),
        _ => ("", some_instance(&item, &mut author.rng)),
    };
    let id = if each.is_empty() { ["\"i-1\"", "var.label", "7"][author.rng.usize(..3)] } else { "\"i-${each.value}\"" };
    add(author, 0, &format!("import {{; {each} to = {prefix}{address}; id = {id}; }}"));
    Some(())
}

fn add_override(author: &mut Author, module: usize) -> Option<()> {
    let spot = pick(author, module, |_| true)?;
    let item = author.item(spot).clone();
    let pattern = match (item.kind, item.repetition) {
        (_, Repetition::Count(_)) if author.rng.u8(..5) == 0 => "count = @count",
        (Kind::Variable, _) => "@variable_override",
        (Kind::Local, _) => "@value",
        (Kind::Reader, _) => return None,
        (Kind::Resource, _) => "@resource_override",
        (Kind::Call(_), _) => "@call_override",
    };
    let body = author.expand(pattern, spot);
    author.item(spot).overrides.push(body);
    author.design.modules[module].has_json_overrides = author.rng.u8(..4) == 0;
    Some(())
}

fn use_json(author: &mut Author, module: usize) -> Option<()> {
    author.design.modules[module].is_json = true;
    Some(())
}

fn set_variable(author: &mut Author, _: usize) -> Option<()> {
    author.design.tfvars = Some(author.expand("@tfvars", author.end_of(0)));
    Some(())
}

fn add_block(author: &mut Author, module: usize) -> Option<()> {
    add(author, module, "@extra");
    Some(())
}
