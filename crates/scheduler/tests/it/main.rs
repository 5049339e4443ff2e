mod plain;
mod random_edits;
