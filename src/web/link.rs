//! Joins ES modules into one script, since a page opened from a file can import nothing.
//!
//! Each module keeps its own scope. The lint in `tools/web` allows only the forms that are known
//! here: `import { names } from 'path';`, `export function` and `export const`.

use super::assets::Asset;

/// `modules` are in an order where none imports a later one.
pub(super) fn link<'a>(modules: impl Iterator<Item = &'a Asset>) -> String {
    let mut script = String::from("const modules = {};\n");
    for Asset { path, text } in modules {
        script += &format!("modules['{path}'] = (() => {{\n");
        let mut exports = Vec::new();
        for line in code_lines(text) {
            if let Some((names, source)) = import(&line) {
                script += &format!("const {names} = modules['{}'];", resolve(path, source));
            } else if let Some(declaration) = line.strip_prefix("export ") {
                exports.extend(declaration.split([' ', '(']).nth(1).map(str::to_owned));
                script += declaration;
            } else {
                script += &line;
            }
            script.push('\n');
        }
        script += &format!("return {{ {} }};\n}})();\n", exports.join(", "));
    }
    script
}

/// The lines without their indentation and comments. An import is one line, however it was wrapped.
fn code_lines(text: &str) -> impl Iterator<Item = String> {
    let mut lines = text.lines().map(str::trim_start).filter(|line| !is_comment(line));
    std::iter::from_fn(move || {
        let mut line = lines.next()?.to_owned();
        while line.starts_with("import ") && !line.ends_with(';') {
            line = format!("{line} {}", lines.next()?);
        }
        Some(line)
    })
}

/// A line that is nothing but a comment, or nothing at all.
fn is_comment(line: &str) -> bool {
    let is_whole_block = line.starts_with("/**") && line.find("*/") == Some(line.len() - 2);
    is_whole_block || line.is_empty() || line.starts_with("//")
}

/// The braces with the names in them, and the path.
fn import(line: &str) -> Option<(&str, &str)> {
    line.strip_prefix("import ")?.strip_suffix("';")?.split_once(" from '")
}

/// Every module lies one folder below `assets/`.
fn resolve(importer: &str, source: &str) -> String {
    let folder = importer.split('/').next().unwrap_or_default();
    source.strip_prefix("../").map_or_else(|| source.replacen('.', folder, 1), str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::web::assets::{REPORT, SHARED};

    #[test]
    fn a_module_gets_a_scope_and_returns_what_it_exports() {
        let text = "// Why.\nimport {\n  a,\n  b,\n} from '../x/one.js';\nimport { c } from './two.js';\n\
            /** What. */\nexport function f(x) {\n  /** @type {1} */ (x).y();\n}\nexport const G = 1;";
        assert_eq!(
            link([Asset { path: "y/three.js", text }].iter()),
            "const modules = {};\nmodules['y/three.js'] = (() => {\n\
            const { a, b, } = modules['x/one.js'];\nconst { c } = modules['y/two.js'];\n\
            function f(x) {\n/** @type {1} */ (x).y();\n}\nconst G = 1;\nreturn { f, G };\n})();\n"
        );
    }

    #[test]
    fn each_module_comes_after_its_imports_and_cannot_end_its_element() {
        let mut earlier = Vec::new();
        #[cfg(feature = "server")]
        let served = &{
            use crate::web::assets::{APP, SEASON, SEASON_FILE};
            [SEASON, SEASON_FILE, APP].concat()
        };
        #[cfg(not(feature = "server"))]
        let served: &[Asset] = &[];
        for Asset { path, text } in SHARED.iter().chain(REPORT).chain(served) {
            for line in code_lines(text).filter(|line| line.starts_with("import ")) {
                let (_, source) = import(&line).expect(&line);
                assert!(earlier.contains(&resolve(path, source)), "{path}: {line}");
                assert!(!line.contains(" as "), "{path}: {line}");
            }
            assert!(!text.contains("</") && !text.contains("<!--"), "{path}");
            earlier.push(path.to_string());
        }
    }
}
