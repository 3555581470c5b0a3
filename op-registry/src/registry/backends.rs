//! The linked backends, and whether each can work here.

use super::{Registry, clash};
use crate::error::{Error, ErrorDetail, Result};
use crate::function::{Host, Registered};
use crate::host::BackendInfo;
use once_cell::sync::OnceCell;
use std::env::consts;

/// A registered backend, with the outcome of its probe once there is one.
pub(super) struct BackendStatus {
    info: &'static BackendInfo,
    probed: OnceCell<Result<(), String>>,
}

pub(super) fn collect() -> Result<Vec<BackendStatus>> {
    let mut infos: Vec<_> = inventory::iter::<BackendInfo>().collect();
    infos.extend(
        inventory::iter::<Registered>().filter_map(|function| match function.host {
            Host::Backend(info) => Some(info),
            _ => None,
        }),
    );
    op_spec::sort::sort_by(&mut infos, |a, b| {
        (a.name, (a.type_name)()).cmp(&(b.name, (b.type_name)()))
    });
    infos.dedup_by_key(|info| (info.type_id)());
    if let Some([a, b]) = infos.windows(2).find(|pair| pair[0].name == pair[1].name) {
        return Err(clash(
            format_args!("backends named `{}`", a.name),
            (a.type_name)(),
            (b.type_name)(),
        ));
    }
    Ok(infos
        .into_iter()
        .map(|info| BackendStatus {
            info,
            probed: OnceCell::new(),
        })
        .collect())
}

impl Registry {
    /// Every backend by name, with `Ok` if it is on and the reason if it is off.
    pub fn backends(&self) -> impl Iterator<Item = (&'static BackendInfo, Result<(), String>)> {
        self.backends
            .iter()
            .map(|backend| (backend.info, self.status(backend, &mut Vec::new())))
    }

    /// A backend that is on. The error for one that is off has the reason.
    pub fn backend(&self, name: &str) -> Result<&'static BackendInfo> {
        let Some(backend) = self
            .backends
            .iter()
            .find(|backend| backend.info.name == name)
        else {
            let linked = self.backends.iter().map(|backend| backend.info.name);
            return Err(Error::new(ErrorDetail::UnknownBackend {
                name: name.into(),
                linked: linked.collect(),
            }));
        };
        let status = self.status(backend, &mut Vec::new());
        status.map(|()| backend.info).map_err(|why| {
            Error::new(ErrorDetail::BackendOff {
                name: name.into(),
                why,
            })
        })
    }

    /// `waiting` holds the backends whose status depends on this one's.
    fn status(
        &self,
        backend: &BackendStatus,
        waiting: &mut Vec<&'static str>,
    ) -> Result<(), String> {
        let BackendInfo {
            name,
            platforms,
            needs,
            probe,
            ..
        } = *backend.info;
        let (os, arch) = (consts::OS, consts::ARCH);
        let is_here = |platform: &&str| {
            [os, arch].contains(platform) || platform.split_once('-') == Some((os, arch))
        };
        if !platforms.is_empty() && !platforms.iter().any(is_here) {
            return Err(format!(
                "it supports {}, and this is {os}-{arch}",
                platforms.join(", ")
            ));
        }
        for needed in needs {
            waiting.push(name);
            let outcome = match self
                .backends
                .iter()
                .find(|other| other.info.name == *needed)
            {
                Some(_) if waiting.contains(needed) => Err("needs it in turn".into()),
                Some(other) => self
                    .status(other, waiting)
                    .map_err(|reason| format!("is off: {reason}")),
                None if self.functions.has_target(needed) => Ok(()),
                None => Err("is not linked".into()),
            };
            waiting.pop();
            outcome.map_err(|why| format!("it needs `{needed}`, which {why}"))?;
        }
        backend.probed.get_or_init(probe).clone()
    }
}
