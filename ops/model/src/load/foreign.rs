//! Names the files that people mistake for a model's.

/// What a file that starts with these bytes is, if it is something that no importer reads.
pub fn identify(start: &[u8]) -> Option<&'static str> {
    const LFS: &str = "a Git LFS pointer (`git lfs pull` fetches the real file)";
    const ARCHIVE: &str = "an archive (unpack it first)";
    Some(match start {
        _ if start.starts_with(b"version https://git-lfs") => LFS,
        [b'P', b'K', 3, 4, ..] | [0x1f, 0x8b, ..] => ARCHIVE,
        _ if start.get(257..262) == Some(b"ustar") => ARCHIVE,
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => "UTF-16 text (save it as UTF-8)",
        [b'<', ..] => "a web page or other markup (the download may have failed)",
        [0x80, 2..=5, ..] => "a Python pickle, such as a training checkpoint (export the model)",
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => "a NumPy array",
        [0x08, 1..=20, 0x12 | 0x1a | 0x3a, ..] => "an ONNX model",
        _ => return None,
    })
}
