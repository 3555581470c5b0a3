//! What functions are written for: backends and lowering targets.

use crate::{AnyTensor, Target};
use std::any::TypeId;

/// A set of kernels with a tensor type of its own. Its kernels register it; one that has none needs
/// [`register_backend!`](crate::register_backend).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a backend",
    label = "expected a type that implements `Backend`"
)]
pub trait Backend: Sized + 'static {
    /// The tensor that a runtime passes to and gets from its kernels.
    type Tensor: AnyTensor;
    /// What a kernel may take as its first parameter: a stream, an allocator, or `()`.
    type Context: 'static;

    /// The name by which users ask for it.
    const NAME: &'static str;
    /// Its version, for display.
    const VERSION: &'static str;
    /// Where its tensors live.
    const TARGET: Target = Target::X86;
    /// The platforms that it supports, each an operating system, an architecture or both:
    /// `linux`, `aarch64`, `macos-aarch64`. Empty means all.
    const PLATFORMS: &'static [&'static str] = &[];
    /// The backends and lowering targets that it cannot work without.
    const NEEDS: &'static [&'static str] = &[];

    #[doc(hidden)]
    const INFO: BackendInfo = BackendInfo::of::<Self>();

    /// Says why it cannot work here, such as for a missing library. It is called at most once per
    /// registry, and only when someone asks about this backend.
    fn probe() -> Result<(), String> {
        Ok(())
    }
}

/// Registers a [`Backend`].
#[macro_export]
macro_rules! register_backend {
    ($backend:ty) => {
        $crate::__private::inventory::submit! { <$backend as $crate::Backend>::INFO }
    };
}

/// What a [`Backend`] says about itself.
#[derive(Clone, Copy, Debug)]
pub struct BackendInfo {
    /// [`Backend::NAME`]
    pub name: &'static str,
    /// [`Backend::VERSION`]
    pub version: &'static str,
    /// [`Backend::TARGET`]
    pub target: Target,
    /// [`Backend::PLATFORMS`]
    pub platforms: &'static [&'static str],
    /// [`Backend::NEEDS`]
    pub needs: &'static [&'static str],
    pub(crate) probe: fn() -> Result<(), String>,
    pub(crate) type_id: fn() -> TypeId,
    pub(crate) type_name: fn() -> &'static str,
}

inventory::collect!(BackendInfo);

impl BackendInfo {
    const fn of<B: Backend>() -> Self {
        Self {
            name: B::NAME,
            version: B::VERSION,
            target: B::TARGET,
            platforms: B::PLATFORMS,
            needs: B::NEEDS,
            probe: B::probe,
            type_id: TypeId::of::<B>,
            type_name: std::any::type_name::<B>,
        }
    }
}

/// An op set that graphs are rewritten into. `#[lowering]` registers its rules.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a lowering target",
    label = "expected a type that implements `LoweringTarget`"
)]
pub trait LoweringTarget: 'static {
    /// What stands for a tensor in the graph that is being built.
    type Tensor: AnyTensor;
    /// What a rule takes as its first parameter: the graph builder.
    type Context: 'static;
    /// The target's name. A [`Backend`] can list it among its needs.
    const NAME: &'static str;
}
