//! Each file in `ui/` makes one mistake, and has what the compiler says beside it.
//! `OPREG_BLESS=1` writes those snapshots anew.

use op_tests::workspace;
use std::{env, fs};

#[test]
fn each_mistake_is_explained_at_the_users_own_token() {
    let (outside, folder) = (
        crate::with_registry("ui"),
        workspace().join("tests/tests/outside/ui"),
    );
    let mut cases = Vec::new();
    for path in fs::read_dir(&folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        if name == "lib" {
            outside.copy(&path, "src/lib.rs");
        } else if path.extension().unwrap() == "rs" {
            outside.write(
                &format!("src/bin/{name}.rs"),
                format!("#![allow(unused)] {}", fs::read_to_string(&path).unwrap()),
            );
            cases.push(name);
        }
    }
    let messages = outside.messages();
    assert!(
        cases.len() > 60 && messages.iter().all(|message| message.target != "ui"),
        "{messages:#?}"
    );
    let mut differences = String::new();
    for name in cases {
        let mut own: Vec<_> = messages
            .iter()
            .filter(|message| message.target == name)
            .collect();
        // How often rustc repeats an unmet bound depends on whether it builds incrementally.
        own.dedup_by(|a, b| a.text == b.text);
        assert_eq!(
            own.first().map(|first| &first.file),
            Some(&format!("src/bin/{name}.rs")),
            "{own:#?}"
        );
        let said: String = own
            .iter()
            .map(|message| {
                format!(
                    "{}: {}\n\n{}\n",
                    message.level, message.text, message.excerpt
                )
            })
            .collect();
        let said = said.replace(&outside.path("").display().to_string(), "");
        let snapshot = folder.join(format!("{name}.txt"));
        if env::var_os("OPREG_BLESS").is_some() {
            fs::write(&snapshot, &said).unwrap();
        } else if fs::read_to_string(&snapshot).ok().as_ref() != Some(&said) {
            differences += &format!("{name} now says:\n{said}\n");
        }
    }
    assert!(differences.is_empty(), "{differences}");
}
