//! Runs wasm-bindgen as a library, so that its command need not be installed.
//!
//! Usage: `xtask INPUT.wasm OUT_DIR NAME`. Writes `NAME.wasm`, `NAME.js` and `NAME.d.ts`.

use std::{env, fs, path::Path};

use anyhow::{Context, Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let args: Vec<String> = env::args().skip(1).collect();
    let [input, out_dir, name] = args.as_slice() else { bail!("usage: xtask INPUT.wasm OUT_DIR NAME") };
    let mut output = Bindgen::new()
        .input_path(input)
        .no_modules(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .generate_output()?;

    let file = |extension| Path::new(out_dir).join(name).with_extension(extension);
    fs::create_dir_all(out_dir)?;
    fs::write(file("js"), glue_factory(output.js()))?;
    fs::write(file("d.ts"), declarations(output.ts().context("no declarations were generated")?, name)?)?;
    fs::write(file("wasm"), output.wasm_mut().emit_wasm())?;
    Ok(())
}

/// The glue keeps its instance in closure state, so a factory gives a clean start after a trap.
/// `document` is shadowed because the glue would look up a script URL that it never uses.
fn glue_factory(glue: &str) -> String {
    format!("export function createGlue() {{\nconst document = undefined;\n{glue}\nreturn wasm_bindgen;\n}}\n")
}

/// The members of the generated global namespace, as a module's exports.
fn declarations(generated: &str, name: &str) -> Result<String> {
    let (members, _) = generated
        .strip_prefix("declare namespace wasm_bindgen {\n")
        .and_then(|rest| rest.split_once("\n}\ndeclare "))
        .context("wasm-bindgen's declarations have a new shape")?;
    Ok(format!(
        "/// <reference lib=\"esnext.disposable\" />\n{members}\n\
         export type Glue = Omit<typeof import('./{name}.js'), 'createGlue'>;\n\
         export function createGlue(): Glue & {{ initSync(source: {{ module: object }}): unknown }};\n"
    ))
}
