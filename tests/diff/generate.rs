//! Random expressions over unknowns, in pairs that are nearly the same.

use fastrand::Rng;

/// Each sort of value, and the ways to make one. `<S>` is any string, and `<S:$>` one that may use the
/// loop's variable `$`. `!TYPE` passes the rest through a module's variable of that type. The first
/// `leaves` ways need no other.
struct Sort {
    letter: char,
    leaves: usize,
    ways: &'static [&'static str],
}

#[rustfmt::skip]
const SORTS: &[Sort] = &[
    Sort { letter: 'S', leaves: 9, ways: &[
        r#""a""#, r#""b""#, r#""""#, "demo_box.a.id", "demo_box.b.id", "demo_box.a.arn", "var.s", "var.o.name", "demo_box.a.note",
        r#""${<S>}-${<S>}""#, r#""${<S>}${<N>}""#, "upper(<S>)", "lower(<S>)", r#"format("%s/%s", <S>, <S>)"#, "(<B> ? <S> : <S>)",
        "join(<S>, <L>)", "try(<M>[<S>], <S>)", "try(<L>[<N>], <S>)", "lookup(<M>, <S>, <S>)", "element(concat(<L>, [<S>]), <N>)",
        r#"coalesce(<S>, <S>, "z")"#, "jsonencode(<X>)", "jsonencode({ k = <X>, l = <X> })", r#"try([demo_box.a.tags["a"], "${<S>}${var.s}"][1], <S>)"#,
        r#""%{ for $ in <L> }${<S:$>},%{ endfor }""#, r#""%{ if <B> }${<S>}%{ endif }""#, r#"templatefile("t.tftpl", { x = <S>, y = <L> })"#,
        "!string <S>", "!string <N>", "nonsensitive(sensitive(<S>))", "tolist(toset([<S>, <S>]))[0]", "[for $ in toset([var.s, demo_box.a.id]) : <S:$>][0]",
    ] },
    Sort { letter: 'N', leaves: 5, ways: &[
        "0", "1", "demo_box.a.port", "demo_box.b.port", "var.n",
        "(<N> + <N>)", "(<N> * <N> + <N>)", "(<N> * (<N> + <N>))", "length(<L>)", "length(<S>)", "max(<N>, <N>)", "min([<N>, <N>]...)", "(<B> ? <N> : <N>)", "!number <N>",
    ] },
    Sort { letter: 'B', leaves: 4, ways: &[
        "true", "false", "demo_box.a.on", "var.b",
        "(<S> == <S>)", "(<S> != <S>)", "(<N> < <N>)", "(<N> <= <N>)", "(<B> && <B>)", "(<B> || <B>)", "(!<B>)", "contains(<L>, <S>)", "can(<M>[<S>])", "(<L> == <L>)",
    ] },
    Sort { letter: 'L', leaves: 5, ways: &[
        r#"["b", "a"]"#, "demo_box.a.ids", "var.l", "demo_box.a.rules[*].from", "demo_box.a.rules[*].to",
        "[<S>, <S>]", "concat(<L>, <L>)", "reverse(<L>)", "sort(<L>)", "distinct(<L>)", "compact(<L>)", "flatten([<L>, <S>])", "values(<M>)", "keys(<M>)",
        "[for $ in <L> : <S:$>]", "[for $ in <L> : <S:$> if <B:$>]", "[for $, _ in <M> : <S:$>]", "[for _, $ in <M> : <S:$>]", "flatten([for $ in <L> : <L:$>])",
        "(<B> ? <L> : <L>)", "!list(string) <L>", "tolist(toset(<L>))", "[{ p = <S> }, { p = <S> }][*].p",
    ] },
    Sort { letter: 'M', leaves: 4, ways: &[
        r#"{ a = "b" }"#, "demo_box.a.tags", "demo_box.b.tags", "var.m",
        "{ a = <S>, b = <S> }", "{ (<S>) = <S> }", "merge(<M>, <M>)", "{ for $ in distinct(<L>) : $ => <S:$> }", "{ for $, _ in <M> : $ => <S:$> if <B:$> }",
        r#"zipmap(["a", "b"], [<S>, <S>])"#, "!map(string) <M>",
        r#"!object({a=optional(string,"a")}) { a = demo_box.a.maybe }"#, r#"!object({a=optional(string,"b")}) { a = demo_box.a.maybe }"#,
        r#"!object({c=optional(string,"a")}) demo_box.a.tags"#, r#"!object({c=optional(string,"b")}) demo_box.a.tags"#,
    ] },
    Sort { letter: 'X', leaves: 8, ways: &[
        "<S>", "<N>", "<B>", "<L>", "<M>", "!string <N>", "!set(string) <L>", r#"(true ? demo_box.a.port : "")"#,
    ] },
];

/// Writes one side's expressions, and the locals and modules that they need.
#[derive(Default)]
pub struct Writer {
    pub declarations: String,
    pub modules: Vec<&'static str>,
    names: usize,
}

/// What decides one expression. Two with the same `seed` differ only at the node numbered `altered`.
pub struct Plan {
    pub seed: u64,
    pub altered: Option<usize>,
    /// Decides what changes no value: names, and what is moved into locals and modules.
    pub style: Rng,
    pub nodes: usize,
}

impl Writer {
    pub fn expression(&mut self, sort: char, plan: &mut Plan, bound: &[String]) -> String {
        let seed = plan.seed;
        plan.seed += 1;
        self.node(sort, seed, 3, plan, bound, true)
    }

    fn node(
        &mut self,
        letter: char,
        seed: u64,
        depth: usize,
        plan: &mut Plan,
        bound: &[String],
        may_move: bool,
    ) -> String {
        let (sort, mut random) = (SORTS.iter().find(|sort| sort.letter == letter).unwrap(), Rng::with_seed(seed));
        let (mut choice, children) = (random.usize(..), random.u64(..) >> 1);
        plan.nodes += 1;
        if plan.altered == Some(plan.nodes) {
            // Neighbours in the table are often alike.
            choice = if random.bool() { choice + 1 } else { random.usize(..) };
        }
        if letter == 'S' && !bound.is_empty() && choice % 5 < 2 {
            return bound[choice % bound.len()].clone();
        }
        let way = sort.ways[choice % if depth == 0 { sort.leaves } else { sort.ways.len() }];
        let (ty, way) =
            way.strip_prefix('!').and_then(|way| way.split_once(' ')).map_or((None, way), |(ty, way)| (Some(ty), way));
        // An error that moves out of `try` is no longer caught.
        let parts_may_move = may_move && !way.starts_with("try") && !way.starts_with("can");
        let variable = format!("loop{}_{}", bound.len(), plan.style.u8(..3));
        let mut text = way.replace("$ ", &format!("{variable} ")).replace("$,", &format!("{variable},"));
        for child in children.. {
            let Some(start) =
                text.match_indices('<').map(|(at, _)| at).find(|at| text[at + 1..].starts_with(char::is_uppercase))
            else {
                break;
            };
            let end = start + text[start..].find('>').unwrap();
            let mut inner = if ty.is_some() { Vec::new() } else { bound.to_vec() };
            inner.extend(text[start..end].ends_with('$').then(|| variable.clone()));
            let letter = text[start + 1..].chars().next().unwrap();
            let part = self.node(letter, child, depth.saturating_sub(1), plan, &inner, parts_may_move);
            text.replace_range(start..=end, &part);
        }
        let is_closed = !bound.iter().any(|name| text.contains(name));
        match (ty, plan.style.u8(..8)) {
            (Some(ty), _) => self.through_module(ty, &text, plan),
            (None, 0) if may_move && is_closed && bound.is_empty() => self.through_module("any", &text, plan),
            (None, 1 | 2) if may_move && is_closed && bound.is_empty() => {
                let name = self.name(plan);
                self.declarations += &format!("locals {{\n  {name} = {text}\n}}\n");
                format!("local.{name}")
            }
            _ => text,
        }
    }

    fn name(&mut self, plan: &mut Plan) -> String {
        self.names += 1;
        format!("{}{}", plan.style.lowercase(), self.names)
    }

    fn through_module(&mut self, ty: &'static str, text: &str, plan: &mut Plan) -> String {
        let folder = self.modules.iter().position(|known| *known == ty).unwrap_or_else(|| {
            self.modules.push(ty);
            self.modules.len() - 1
        });
        let name = self.name(plan);
        self.declarations += &format!("module \"{name}\" {{\n  source = \"./m{folder}\"\n  given = {text}\n}}\n");
        format!("module.{name}.taken")
    }
}
