//! `coppice-js-glue MODULE FOLDER` writes a compiled module and its JavaScript glue to a folder.
//!
//! It does the work of the `wasm-bindgen` command, whose version must equal that of the crate. Here
//! one lock file holds both, and there is nothing to install.

use std::env;
use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder] = &Vec::from_iter(env::args_os())[..] else {
        return Err("usage: coppice-js-glue MODULE FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).web(true)?.typescript(true).omit_default_module_path(true);
    // The names of functions help a profiler, and are a tenth of the download.
    bindgen.remove_name_section(env::var_os("COPPICE_KEEP_NAMES").is_none());
    Ok(bindgen.remove_producers_section(true).generate(folder)?)
}
