//! Run by `scripts/bench`: `scale OBJECTS.jsonl COPIES`.

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let [path, copies] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        bail!("usage: scale OBJECTS.jsonl COPIES");
    };
    println!("{}", stagewatch::workbench::scale::run(&std::fs::read_to_string(path)?, copies.parse()?)?);
    Ok(())
}
