//! Run by `scripts/bench`: `scale OBJECTS.jsonl COPIES`, `scale worst-day MEASUREMENT SIZE`, `scale stuck-scrape SIZE`
//! or `scale year STATE_FILE`.

use anyhow::{Result, bail};
use stagewatch::workbench::{scale, worst_day, year};

fn main() -> Result<()> {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [part, measurement, size] if part == "worst-day" => {
            println!("{}", worst_day::run(measurement, size.parse()?)?)
        }
        [part, clusters] if part == "stuck-scrape" => print!("{}", worst_day::scrape(clusters.parse()?)?),
        [part, state_file] if part == "year" => year::write(state_file.as_ref())?,
        [path, copies] => println!("{}", scale::run(&std::fs::read_to_string(path)?, copies.parse()?)?),
        _ => bail!(
            "usage: scale OBJECTS.jsonl COPIES, scale worst-day MEASUREMENT SIZE, scale stuck-scrape SIZE or scale year STATE_FILE"
        ),
    }
    Ok(())
}
