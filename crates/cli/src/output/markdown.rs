//! A document for a pull request or a job summary, in GitHub's Markdown.

use itertools::Itertools;

use super::clean::{self, markdown as escape};
use super::document::{Block, Document, Row, Table, Tone, more};

pub fn render(document: &Document) -> String {
    document.blocks.iter().enumerate().map(|(position, it)| block(it, position == 0)).join("\n\n") + "\n"
}

fn block(block: &Block, is_first: bool) -> String {
    match block {
        Block::Headline(tone, text) => {
            let mark = match tone {
                Tone::Good => "✅ ",
                Tone::Bad => "❌ ",
                Tone::Caution => "⚠️ ",
                Tone::Unsure => "❓ ",
                Tone::Plain => "",
            };
            format!("{} {mark}{}", if is_first { "###" } else { "####" }, escape(text))
        }
        Block::Rows(all) => all.chunk_by(|a, b| a.label == b.label).map(rows).join("\n"),
        Block::Table(it) => table(it),
        Block::Note(text) => escape(text),
        Block::Code(introduction, lines) if introduction.is_empty() => fenced(lines, "").trim_start().to_owned(),
        Block::Code(introduction, lines) => format!("{}\n{}", escape(introduction), fenced(lines, "")),
        Block::Warnings(warnings) => {
            let label = |tone: &Tone| if *tone == Tone::Plain { "Note" } else { "Warning" };
            warnings.iter().map(|(tone, text)| format!("> **{}:** {}", label(tone), escape(text))).join("\n>\n")
        }
    }
}

/// A block of code that starts on a new line.
fn fenced(lines: &str, indent: &str) -> String {
    let longest_run = lines.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat((longest_run + 1).max(3));
    let lines = [&*fence].into_iter().chain(lines.lines()).chain([&*fence]);
    lines.map(|line| format!("\n{indent}{}", clean::line(line))).collect()
}

/// Rows that share a label.
fn rows(rows: &[Row]) -> String {
    let item = |row: &Row, indent: &str| {
        let line =
            [&row.subject, &row.text].into_iter().filter(|part| !part.is_empty()).map(|it| escape(it)).join(": ");
        let code = if row.code.is_empty() { String::new() } else { fenced(&row.code.join("\n"), indent) };
        line + &row.details.iter().map(|detail| format!("\n{indent}- {}", escape(detail))).join("") + &code
    };
    match rows {
        [row] => format!("- **{}** {}", escape(&row.label), item(row, "  ")),
        _ => {
            format!("- **{}**\n  - {}", escape(&rows[0].label), rows.iter().map(|row| item(row, "    ")).join("\n  - "))
        }
    }
}

fn table(table: &Table) -> String {
    let line = |cells: &Vec<String>| format!("| {} |", cells.iter().map(|cell| escape(cell)).join(" | "));
    let rule = (0..table.header.len()).map(|column| if table.is_numeric(column) { "--:" } else { "---" }).join("|");
    let text = format!("{}\n|{rule}|\n{}", line(&table.header), table.rows.iter().map(line).join("\n"));
    if table.hidden == 0 { text } else { format!("{text}\n\n{}", more(table.hidden, "row")) }
}
