//! Loads the dumps named on the command line, and prints what was read and how long each stage took.
//! With `DEMO_NODES=5000` in the environment, it makes the shop demo instead.

use std::time::Instant;

use whatif_load::source::{self, Source};
use whatif_load::{Builder, Error, demo};

fn main() -> Result<(), Error> {
    let sources: Vec<Source> = std::env::args_os().skip(1).map(Source::from_arg).collect();
    let (start, builder) = (Instant::now(), Builder::new());
    let inventory = match std::env::var("DEMO_NODES") {
        Ok(nodes) => demo::feed("shop", nodes.parse().ok(), &builder)?,
        Err(_) => source::read(&sources, &builder)?,
    };
    let read = start.elapsed();
    let cluster = builder.finish("the input", inventory)?;
    println!("read in {read:.2?}, indexed in {:.2?}", start.elapsed() - read);
    println!("{:?}", cluster.provenance);
    // Freeing a large cluster takes time that the program never spends.
    std::mem::forget(cluster);
    Ok(())
}
