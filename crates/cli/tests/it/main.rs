mod changes;
mod docs;
mod fit;
mod interface;
mod live;
mod run;
