mod changes;
mod docs;
mod fit;
mod fleet;
mod interface;
mod live;
mod run;
mod volume;
