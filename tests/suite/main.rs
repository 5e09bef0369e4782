//! Tests on the public API, in one binary so that they link once.

mod air;
mod always;
mod blasts;
mod bodies;
mod catalogues;
mod chemistry;
mod child;
mod definitions;
mod earth;
mod editing;
mod embedding;
mod files;
mod formats;
mod gas;
mod heat;
mod layers;
mod liquid;
mod maps;
mod particles;
mod powder;
mod release_1_api;
mod rig;
mod scenes;
mod scheduled;
mod storage;
mod streaming;
