mod fuzz_seeds;
mod names;
mod prices;
mod scheduler_config;
mod syntax;
mod wire;
mod words;
