use crate::{assert_fails, nn};
use op_registry::{OpDesc, Origin, Registry, SavedOp};

#[test]
fn an_upgrade_and_the_accessors_agree() {
    let op = Registry::global().get("conv").unwrap();
    let groups = |desc: &SavedOp| nn::Conv::view(desc).unwrap().groups().unwrap();
    let mut old = SavedOp::new("conv")
        .with_input("residual", ["r"])
        .with_attr("fused", true)
        .with_version(0);
    assert_eq!(
        (
            groups(&old),
            groups(&old.clone().with_version(1)),
            groups(&SavedOp::new("conv"))
        ),
        (2, 1, 1)
    );
    assert_eq!(
        op.read(&old, op.schema().saved_attr("groups").unwrap())
            .unwrap()
            .origin,
        Origin::Upgraded
    );

    assert_eq!(op.upgrade(&mut old).unwrap().len(), 3);
    assert_eq!(
        old,
        SavedOp::new("conv").with_attr("groups", 2).with_version(1)
    );
    assert_eq!(op.upgrade(&mut old).unwrap().len(), 0);
}

#[test]
fn an_upgrade_keeps_what_is_stored_and_refuses_a_newer_op() {
    let op = Registry::global().get("conv").unwrap();
    let mut desc = SavedOp::new("conv").with_attr("groups", 8).with_version(0);
    op.upgrade(&mut desc).unwrap();
    assert_eq!(desc.attr("groups"), Some(8.into()));
    assert_fails(
        op.upgrade(&mut desc.with_version(2)),
        &["`conv`", "version 2", "up to 1"],
    );
}
