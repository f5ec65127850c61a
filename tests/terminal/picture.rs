//! The README's picture: a real session, drawn cell by cell. `docs/prompt.md` has the command.

use std::fmt::Write;

use vt100::{Cell, Color};

use crate::console::{COLUMNS, Desk};

const MAIN: &str = r#"variable "service" {
  type    = object({ name = string, port = string, public = optional(bool) })
  default = { name = "shop", port = 443, public = true }
}

locals {
  tags = { team = "web", tier = 1, owner = "ada", service = var.service.name }
}
"#;

const CELL_WIDTH: f32 = 8.4;
const CELL_HEIGHT: usize = 19;
const MARGIN: usize = 16;
const STYLE: &str = "\
text { font: 14px ui-monospace, 'DejaVu Sans Mono', Menlo, Consolas, monospace; white-space: pre }
svg { fill: #d8dce3 } .screen { fill: #1b1e24 }
.c1 { fill: #f27983 } .c2 { fill: #98d17f } .c5 { fill: #d499ee } .c6 { fill: #62c9d6 }
.bold { font-weight: bold } .dim { fill-opacity: .6 }
@media (prefers-color-scheme: light) {
svg { fill: #24292f } .screen { fill: #f6f8fa }
.c1 { fill: #c4242f } .c2 { fill: #19722f } .c5 { fill: #9032b8 } .c6 { fill: #0b7285 }
}";

#[test]
#[ignore = "writes docs/screenshot.svg"]
fn draw() {
    let desk = Desk::with(&[("main.tf", MAIN)]);
    let mut console = desk.open();
    for entry in [
        "cidrsubnet(\"10.0.0.0/16\", 8, local.tags.tier)",
        ":explain var.service.port == 443",
        "var.replicas: number = var.service.public",
        "var.replicas: number = var.service.public ? 2 : 0",
        ":type [var.replicas, keys(local.tags)]",
    ] {
        console.enter(entry);
    }
    console.expect("upper(local.tags.\t", "tier");
    let picture = svg(console.screen(), console.text().lines().count());
    std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/screenshot.svg"), picture).unwrap();
}

fn svg(screen: &vt100::Screen, rows: usize) -> String {
    let x = |column: usize| format!("{:.1}", MARGIN as f32 + CELL_WIDTH * column as f32);
    let top = |row: usize| MARGIN + CELL_HEIGHT * row;
    let (width, height) = ((CELL_WIDTH * f32::from(COLUMNS)) as usize + 2 * MARGIN, top(rows) + MARGIN);
    let mut out = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xml:space=\"preserve\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\">\n<title>A tfsh session</title>\n<style>\n{STYLE}\n</style>\n\
         <rect class=\"screen\" width=\"{width}\" height=\"{height}\" rx=\"8\"/>\n"
    );
    for row in 0..rows {
        let cells: Vec<&Cell> = (0..COLUMNS).filter_map(|column| screen.cell(row as u16, column)).collect();
        let mut column = 0;
        write!(out, "<text y=\"{}\">", top(row) + 14).unwrap();
        for run in cells.chunk_by(|a, b| classes(a) == classes(b)) {
            let text: String = run.iter().map(|cell| if cell.has_contents() { cell.contents() } else { " " }).collect();
            let text = text.trim_end().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            if !text.is_empty() {
                write!(out, "<tspan x=\"{}\" class=\"{}\">{text}</tspan>", x(column), classes(run[0])).unwrap();
            }
            column += run.len();
        }
        out.push_str("</text>\n");
    }
    let (row, column) = screen.cursor_position();
    let (left, top) = (x(column.into()), top(row.into()));
    out + &format!("<rect x=\"{left}\" y=\"{top}\" width=\"{CELL_WIDTH}\" height=\"{CELL_HEIGHT}\"/>\n</svg>\n")
}

fn classes(cell: &Cell) -> String {
    let colour = if let Color::Idx(number) = cell.fgcolor() { Some(format!("c{number}")) } else { None };
    let effects = [(cell.bold(), "bold"), (cell.dim(), "dim")].map(|(is_set, name)| is_set.then(|| name.to_owned()));
    effects.into_iter().chain([colour]).flatten().collect::<Vec<_>>().join(" ")
}
