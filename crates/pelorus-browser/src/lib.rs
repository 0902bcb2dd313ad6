//! Chromium over CDP for pelorus.
