//! Serves the sample application until stdin closes. Its one line of output is the address, name and password.

use std::io::{self, Write};

use pelorus_testkit::SampleApp;

fn main() -> io::Result<()> {
    let app = SampleApp::broken();
    writeln!(io::stdout(), "{} {} {}", app.url(""), SampleApp::USERNAME, SampleApp::PASSWORD)?;
    io::copy(&mut io::stdin(), &mut io::sink()).map(drop)
}
