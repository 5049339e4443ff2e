mod against_api_server;
mod budgets;
mod clusters;
mod examples;
mod judge;
mod placement;
mod properties;
mod scope;
