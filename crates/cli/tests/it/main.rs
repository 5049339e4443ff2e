mod changes;
mod docs;
mod fit;
mod interface;
mod run;
