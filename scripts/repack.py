"""Makes archives and npm packages beside the given wheels, from the binaries that those hold."""

import argparse
import hashlib
import io
import json
import tarfile
import zipfile
from dataclasses import dataclass
from email.parser import BytesParser
from fnmatch import fnmatch
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# For each pattern of a wheel's platform tag: Rust's target, and Node.js's names for the system and the processor.
PLATFORMS = {
    "manylinux*_x86_64": ("x86_64-unknown-linux-gnu", "linux", "x64"),
    "manylinux*_aarch64": ("aarch64-unknown-linux-gnu", "linux", "arm64"),
    "macosx_*_x86_64": ("x86_64-apple-darwin", "darwin", "x64"),
    "macosx_*_arm64": ("aarch64-apple-darwin", "darwin", "arm64"),
    "win_amd64": ("x86_64-pc-windows-msvc", "win32", "x64"),
}
# The time that npm gives every file, so that the same binary always makes the same package.
FILE_TIME = 499162500

Files = dict[str, bytes]


@dataclass(frozen=True)
class Build:
    """What one wheel holds."""

    version: str
    description: str
    license: str
    target: str
    system: str
    processor: str
    program: str
    binary: bytes

    @property
    def npm_name(self) -> str:
        return f"pelorus-{self.system}-{self.processor}"


def read_wheel(path: Path) -> Build:
    tag = path.stem.rpartition("-")[2]
    platform = next((names for pattern, names in PLATFORMS.items() if fnmatch(tag, pattern)), None)
    if platform is None:
        raise SystemExit(f"repack: {path} is for {tag}, and packages are made only for {', '.join(PLATFORMS)}")
    with zipfile.ZipFile(path) as wheel:
        [program] = (name for name in wheel.namelist() if fnmatch(name, "*.data/scripts/pelorus*"))
        [metadata] = (name for name in wheel.namelist() if name.endswith(".dist-info/METADATA"))
        fields = BytesParser().parsebytes(wheel.read(metadata))
        about = fields["Version"], fields["Summary"], fields["License-Expression"]
        return Build(*about, *platform, program.rpartition("/")[2], wheel.read(program))


def write_tar(path: Path, folder: str, files: Files, program: str) -> Path:
    with tarfile.open(path, "w:gz") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(f"{folder}/{name}")
            entry.size, entry.mtime, entry.mode = len(content), FILE_TIME, 0o755 if name == program else 0o644
            archive.addfile(entry, io.BytesIO(content))
    return path


def write_archive(out: Path, build: Build, notices: Files) -> Path:
    name, files = f"pelorus-{build.target}", {build.program: build.binary} | notices
    if build.system != "win32":
        return write_tar(out / f"{name}.tar.gz", name, files, build.program)
    with zipfile.ZipFile(out / f"{name}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for file, content in files.items():
            archive.writestr(f"{name}/{file}", content)
    return out / f"{name}.zip"


def write_npm(out: Path, build: Build, name: str, fields: dict[str, object], files: Files, program: str) -> Path:
    manifest = {"name": name, "version": build.version, "description": build.description, "license": build.license}
    files = {"package.json": json.dumps(manifest | fields, indent=2).encode() + b"\n"} | files
    return write_tar(out / f"{name}-{build.version}.tgz", "package", files, program)


def write_platform_package(out: Path, build: Build, notices: Files) -> Path:
    fields: dict[str, object] = {"os": [build.system], "cpu": [build.processor], "preferUnplugged": True}
    if build.system == "linux":
        fields["libc"] = ["glibc"]
    return write_npm(out, build, build.npm_name, fields, {build.program: build.binary} | notices, build.program)


def write_launcher_package(out: Path, builds: list[Build], notices: Files) -> Path:
    """A package manager installs only that optional dependency which suits the machine."""
    fields: dict[str, object] = {
        "bin": {"pelorus": "pelorus.mjs"},
        "scripts": {"postinstall": "node install.mjs"},
        "engines": {"node": ">=18"},
        "optionalDependencies": {build.npm_name: build.version for build in builds},
    }
    scripts = {path.name: path.read_bytes() for path in sorted((ROOT / "packaging/npm").glob("*.mjs"))}
    return write_npm(out, builds[0], "pelorus", fields, scripts | notices, "pelorus.mjs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheels", nargs="+", type=Path, metavar="WHEEL", help="one for each platform, of one version")
    wheels: list[Path] = parser.parse_args().wheels
    builds, out = [read_wheel(wheel) for wheel in wheels], wheels[0].parent
    if len({build.version for build in builds}) > 1 or len({build.target for build in builds}) < len(builds):
        parser.error("the wheels must be of one version, and each for another platform")
    notices = {name: (ROOT / name).read_bytes() for name in ("README.md", "LICENSE-APACHE", "LICENSE-MIT")}
    made = [*wheels, write_launcher_package(out, builds, notices)]
    for build in builds:
        made += [write_platform_package(out, build, notices), write_archive(out, build, notices)]
    sums = (f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n" for path in made)
    (out / "SHA256SUMS").write_text("".join(sums), newline="\n")
    print(*made, sep="\n")


if __name__ == "__main__":
    main()
