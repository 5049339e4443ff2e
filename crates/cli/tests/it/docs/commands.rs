//! The commands that pages show and that cannot be run here still have to name real subcommands and flags.

use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

use super::{Page, assert_no_faults, sample};
use crate::run::{Run, command, whatif};

/// What may come before the program's arguments.
const PROGRAMS: [&[&str]; 3] = [&["whatif"], &["kubectl", "whatif"], &["cargo", "run", "--"]];
/// A shell's operators, and what stands before a command in a prompt or in YAML.
const SEPARATORS: [&str; 13] = ["|", "&&", "||", ";", ">", ">>", "<", "&", "$", "-", "run:", "script:", "exec"];

/// The arguments of each use of the program in a line of shell.
fn invocations(line: &str) -> Vec<Vec<String>> {
    // Help puts a comment after a command without a `#`.
    let words = shlex::split(line.trim().split("   ").next().unwrap_or_default()).unwrap_or_default();
    let arguments = |start: usize| {
        let starts_command = start == 0 || SEPARATORS.contains(&&*words[start - 1]) || words[start - 1].contains('=');
        let rest = &words[start..];
        let program =
            PROGRAMS.iter().find(|it| starts_command && rest.get(..it.len()).is_some_and(|own| own == **it))?;
        // Alone, a dash is an argument that stands for standard input.
        let is_own = |word: &&String| *word == "-" || !(SEPARATORS.contains(&word.as_str()) || *word == "--");
        Some(rest[program.len()..].iter().take_while(is_own).cloned().collect())
    };
    (0..words.len()).filter_map(arguments).collect()
}

/// With `--help` last, every argument is parsed and nothing is done.
fn refusal(arguments: &[String]) -> Option<String> {
    let run = Run::of(command("").args(arguments).arg("--help"), "");
    let why = run.stderr.lines().next().unwrap_or_default();
    (run.code != 0).then(|| format!("`whatif {}`: {why}", arguments.join(" ")))
}

/// In running text values are often placeholders, so only the names are held against the help.
fn unknown_name(arguments: &[String]) -> Option<String> {
    let subcommand = arguments.first().filter(|word| word.starts_with(|c: char| c.is_ascii_lowercase()))?;
    let help = whatif(&format!("{subcommand} --help"));
    let is_known = |flag: &str| help.stdout.split([' ', ',', '[', '=', '\n']).any(|word| word == flag);
    let flags = arguments.iter().filter(|word| word.len() > 1 && word.starts_with('-'));
    let unknown = flags.filter_map(|word| word.split('=').next()).find(|flag| !is_known(flag));
    let unknown = if help.code == 0 { unknown? } else { subcommand };
    Some(format!("`whatif {}`: there is no {unknown}", arguments.join(" ")))
}

/// Such as `whatif completion <SHELL>`, which is generated from the flags.
fn is_synopsis(line: &str) -> bool {
    line.contains("[OPTIONS]") || line.split(' ').any(|word| word.starts_with('<') && word.contains('>'))
}

fn faults(page: &Page) -> Vec<String> {
    let (mut faults, mut block, mut is_console) = (Vec::new(), String::new(), false);
    for event in page.events() {
        match event {
            Event::Start(Tag::CodeBlock(kind)) => {
                is_console = matches!(kind, CodeBlockKind::Fenced(language) if &*language == "console");
                block.clear();
            }
            Event::Text(text) => block += &text,
            Event::End(TagEnd::CodeBlock) => {
                let joined = block.split("\\\n").map(str::trim_start).collect::<String>();
                let is_command = |line: &&str| (!is_console || line.starts_with("$ ")) && !is_synopsis(line);
                faults.extend(joined.lines().filter(is_command).flat_map(invocations).filter_map(|it| refusal(&it)));
            }
            Event::Code(code) => faults.extend(invocations(&code).iter().filter_map(|it| unknown_name(it))),
            _ => {}
        }
    }
    faults
}

#[test]
fn commands_parse_against_the_real_flags() {
    assert_no_faults(faults);
}

#[test]
fn a_wrong_command_is_found_wherever_it_stands() {
    for (sound, wrong) in [("drain n1 --force", "drain n1 --forse"), ("audit", "audti")] {
        for form in [
            "Run `whatif {}`.",
            "    helm template . | whatif {} > out",
            "```sh\nA=b kubectl whatif \\\n  {} # why\n```",
            "```yaml\n- run: whatif {}\n```",
            "```console\n$ whatif {}\nwhatif … --flag\n```",
        ] {
            let found = [sound, wrong].map(|arguments| faults(&sample(&form.replace("{}", arguments))).len());
            assert_eq!(found, [0, 1], "{form} {wrong}");
        }
    }
    assert_eq!(faults(&sample("    whatif upgrade --provider ekz")).len(), 1);
}
