mod admission;
mod changes;
mod devices;
