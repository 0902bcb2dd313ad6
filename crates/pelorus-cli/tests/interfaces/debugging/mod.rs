//! Developing an application: errors, requests, mocks, emulation, pictures, points and script.

mod applications;
mod browsers;
mod emulation;
mod network;
mod pictures;
mod points;
mod scripts;
