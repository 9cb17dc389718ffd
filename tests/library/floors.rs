//! The imports of `src` run down the floors that `docs/architecture.md` describes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// Each floor, with the others that it may import.
const FLOORS: [(&str, &[&str]); 6] = [
    ("base", &[]),
    ("board", &["base"]),
    ("classic", &["base", "board"]),
    ("general", &["base", "board", "classic"]),
    ("files", &["base", "board", "classic"]),
    ("tasks", &["base", "board", "classic", "general", "files"]),
];

/// A module's path from the crate's root, and its code without comments or tests.
struct Module {
    path: Vec<String>,
    code: String,
}

impl Module {
    /// `file` is relative to `src`. By custom, the tests in a file come last.
    fn new(file: &Path, text: &str) -> Self {
        let names = file.with_extension("");
        let names = names.iter().map(|name| name.to_string_lossy().into_owned());
        let text = text.replace('\r', "");
        let end =
            ["#[cfg(test)]\nmod tests {", "#[cfg(test)]\n#[test]"].map(|mark| text.find(mark));
        let code = &text[..end.into_iter().flatten().min().unwrap_or(text.len())];
        let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
        Self {
            path: names.filter(|name| name != "mod").collect(),
            code: Vec::from_iter(lines).join("\n"),
        }
    }

    /// Each path that starts with `crate` or `super`, from the crate's root. A path that opens a
    /// brace ends there, with an empty name.
    fn imports(&self) -> Vec<Vec<&str>> {
        let words =
            self.code.split(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter));
        let resolve = |word| {
            let names = Vec::from_iter(str::split(word, "::"));
            let ups = names.iter().take_while(|&&name| name == "super").count();
            match names[..] {
                [_] => None,
                ["crate", ..] => Some(names[1..].to_vec()),
                ["super", ..] => {
                    let parents = self.path[..self.path.len() - ups].iter().map(String::as_str);
                    Some(parents.chain(names[ups..].iter().copied()).collect())
                }
                _ => None,
            }
        };
        words.filter_map(resolve).collect()
    }

    /// A public name such as `crate::Grid` counts too, since it hides which floor it is from.
    fn forbidden_imports(&self) -> Vec<String> {
        let (floor, lower) = FLOORS.iter().find(|(floor, _)| *floor == self.path[0]).unwrap();
        let is_allowed = |import: &Vec<&str>| import[0] == *floor || lower.contains(&import[0]);
        let forbidden = self.imports().into_iter().filter(|import| !is_allowed(import));
        forbidden.map(|import| import.join("::")).collect()
    }
}

fn src() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn modules_in(folder: &str) -> Vec<Module> {
    modules_below(&src(), folder)
}

/// The modules in a folder of a crate's sources and below it, without tests and the build script.
fn modules_below(root: &Path, folder: impl AsRef<Path>) -> Vec<Module> {
    let mut modules = vec![];
    for entry in fs::read_dir(root.join(&folder)).unwrap() {
        let file = folder.as_ref().join(entry.unwrap().file_name());
        if ["tests", "tests.rs", "build"].iter().any(|name| file.ends_with(name)) {
            continue;
        } else if root.join(&file).is_dir() {
            modules.extend(modules_below(root, file));
        } else if file.extension().is_some_and(|extension| extension == "rs") {
            modules.push(Module::new(&file, &fs::read_to_string(root.join(&file)).unwrap()));
        }
    }
    modules
}

#[test]
fn all_of_the_library_is_on_a_floor() {
    let names = fs::read_dir(src()).unwrap().map(|entry| entry.unwrap().file_name());
    let names = BTreeSet::from_iter(names.map(|name| name.into_string().unwrap()));
    let expected = FLOORS.iter().map(|(floor, _)| *floor).chain(["bin", "lib.rs", "testing.rs"]);
    let visible = names.iter().filter(|name| !name.starts_with('.'));
    assert_eq!(Vec::from_iter(visible), Vec::from_iter(BTreeSet::from_iter(expected)));
}

#[test]
fn no_import_runs_up() {
    for module in FLOORS.iter().flat_map(|(floor, _)| modules_in(floor)) {
        assert_eq!(module.forbidden_imports(), [""; 0], "in {}", module.path.join("::"));
    }
}

#[test]
fn an_import_that_runs_up_is_noticed_however_it_is_written() {
    let forbidden =
        |code| Module::new(Path::new("classic/solve/guess.rs"), code).forbidden_imports();
    assert_eq!(forbidden("use crate::files::read::Reader;"), ["files::read::Reader"]);
    assert_eq!(forbidden("let run = super::super::super::tasks::run();"), ["tasks::run"]);
    assert_eq!(forbidden("fn open(_: &crate::Reader) {}"), ["Reader"]);
    assert_eq!(forbidden("use crate::{files::encode};"), [""]);
    assert!(forbidden("use super::super::rank;\npub(crate) use crate::board::{Cells};").is_empty());
}

/// The engine's methods on a `Puzzle` need no import, so they are looked for by name.
#[test]
fn files_work_nothing_out() {
    let results = ["grade::Grade", "rate::Rated", "rate::Se", "rate::steps"];
    let methods =
        ["solve", "solutions", "count_solutions", "only_solution", "grade", "rate", "explain"];
    let calls = methods.map(|method| format!(".{method}("));
    for module in modules_in("files") {
        let name = module.path.join("::");
        for import in module.imports().into_iter().filter(|import| import[0] == "classic") {
            let import = import[1..].join("::");
            assert!(results.iter().any(|result| import.starts_with(result)), "{name}: {import}");
        }
        for call in calls.iter().map(String::as_str).chain(["Grade::of(", "Rated::of("]) {
            assert!(!module.code.contains(call), "{name} calls {call}");
        }
    }
}

/// Otherwise the tests that set one against the other would prove little.
#[test]
fn the_two_engines_share_only_names() {
    let names = [
        "generate::Recipe",
        "generate::Symmetry",
        "generate::",
        "grade::Grade",
        "grade::Difficulty",
        "grade::",
        "rate::Technique",
        "rate::steps::",
    ];
    for module in modules_in("general") {
        for import in module.imports().into_iter().filter(|import| import[0] == "classic") {
            assert!(names.contains(&&*import[1..].join("::")), "{import:?}");
        }
        assert!(!module.code.contains("Grade::of("), "{:?}", module.path);
    }
}

#[test]
fn files_import_each_other_in_no_cycle() {
    let reader = ["files/read", "files/read/forms/json", "files/read/rows", "files/read/text"];
    let tasks = ["tasks/convert", "tasks/folder", "tasks/stream", "tasks/verify"];
    for folder in reader.into_iter().chain(tasks).chain(["classic/rate/chain"]) {
        assert_eq!(
            cycle_among(folder.split('/').count(), &modules_in(folder)),
            [""; 0],
            "in {folder}"
        );
    }
    // The packaged crate does not have the Python package.
    let python = src().join("../python/src");
    if python.exists() {
        let modules = modules_below(&python, "");
        assert_eq!(cycle_among(0, &modules), [""; 0], "in python/src");
        assert_eq!(
            cycle_among(1, &modules_below(&python, "files")),
            [""; 0],
            "in python/src/files"
        );
    }
}

/// A variant has 81 cells too, and must not reach the classic engine by its length.
#[test]
fn only_the_engine_of_tasks_calls_a_solver_or_rearranges() {
    let algorithms = [
        "classic::solve",
        "classic::symmetry",
        "general::solve",
        "general::ladder",
        "general::transform",
    ];
    for module in modules_in("tasks").iter().filter(|module| module.path != ["tasks", "engine"]) {
        for import in module.imports().iter().map(|import| import.join("::")) {
            assert!(
                !algorithms.iter().any(|it| import.starts_with(it)),
                "{:?}: {import}",
                module.path
            );
        }
    }
}

#[test]
fn no_two_types_share_a_name() {
    let mut homes = BTreeMap::new();
    for module in FLOORS.iter().flat_map(|(floor, _)| modules_in(floor)) {
        // An indented line declares an associated or a local type.
        for line in module
            .code
            .lines()
            .filter(|line| !line.starts_with([' ', '#']) && !line.starts_with("use"))
        {
            let words = Vec::from_iter(
                line.split(|letter: char| !letter.is_alphanumeric() && letter != '_'),
            );
            let kinds = ["struct", "enum", "trait", "type"];
            if let Some(pair) = words.windows(2).find(|pair| kinds.contains(&pair[0])) {
                let other = homes.insert(pair[1].to_owned(), module.path.clone());
                assert_eq!(other, None, "{} is also in {:?}", pair[1], module.path);
            }
        }
    }
    assert!(homes.contains_key("Board"));
}

/// Among the modules of a folder at this depth, those that are in a cycle of imports or import one that is.
fn cycle_among(depth: usize, modules: &[Module]) -> Vec<String> {
    let mut imports = BTreeMap::<String, BTreeSet<String>>::new();
    for module in modules.iter().filter(|module| module.path.len() > depth) {
        let siblings = module.imports().into_iter().filter(|import| import.len() > depth);
        let siblings = siblings.filter(|import| import[..depth] == module.path[..depth]);
        let names = siblings.map(|import| import[depth].to_owned());
        let own = &module.path[depth];
        imports.entry(own.clone()).or_default().extend(names.filter(|name| name != own));
    }
    assert!(imports.len() > 1);
    // Take away files that import no remaining one, until none is left or all are in cycles.
    loop {
        let remaining = BTreeSet::from_iter(imports.keys().cloned());
        imports.retain(|_, names| !names.is_disjoint(&remaining));
        if imports.len() == remaining.len() {
            return remaining.into_iter().collect();
        }
    }
}
