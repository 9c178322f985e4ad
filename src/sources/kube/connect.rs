//! Finds the management cluster's credentials, as kubectl does.

use std::path::PathBuf;

use kube::config::{KubeConfigOptions, Kubeconfig, KubeconfigError};

use super::api::Api;
use crate::config::Kubernetes;

fn kubeconfig_files(config: &Kubernetes) -> Vec<PathBuf> {
    if let Some(path) = &config.kubeconfig {
        return vec![path.clone()];
    }
    match std::env::var_os("KUBECONFIG").filter(|paths| !paths.is_empty()) {
        Some(paths) => {
            let paths: Vec<_> =
                std::env::split_paths(&paths).filter(|path| !path.as_os_str().is_empty()).collect();
            let present: Vec<_> = paths.iter().filter(|path| path.exists()).cloned().collect();
            if present.is_empty() { paths } else { present }
        }
        None => std::env::home_dir()
            .map(|home| home.join(".kube/config"))
            .filter(|path| path.exists())
            .into_iter()
            .collect(),
    }
}

pub fn has_credentials(config: &Kubernetes) -> bool {
    !kubeconfig_files(config).is_empty() || std::env::var_os("KUBERNETES_SERVICE_HOST").is_some()
}

/// The error is one sentence that says what to do.
pub async fn connect(config: &Kubernetes) -> Result<Api, String> {
    let files = kubeconfig_files(config);
    let settings = if !files.is_empty() {
        from_files(&files, config.context.clone()).await?
    } else if std::env::var_os("KUBERNETES_SERVICE_HOST").is_some() {
        kube::Config::incluster().map_err(|error| {
            format!("the pod's service account cannot be used ({error}); mount its token or set KUBECONFIG")
        })?
    } else {
        return Err("no Kubernetes credentials were found; set KUBECONFIG, or read saved files with --from"
            .to_owned());
    };
    Api::new(settings).map_err(|error| match error {
        kube::Error::Auth(_) => {
            "the kubeconfig's credentials cannot be loaded; check that kubectl works with it".to_owned()
        }
        other => format!("the kubeconfig cannot be used ({other}); check that kubectl works with it"),
    })
}

async fn from_files(files: &[PathBuf], context: Option<String>) -> Result<kube::Config, String> {
    let mut merged = Kubeconfig::default();
    for file in files {
        let shown = file.display();
        merged =
            Kubeconfig::read_from(file).and_then(|next| merged.merge(next)).map_err(|error| match error {
                KubeconfigError::ReadConfig(error, _) => {
                    format!("kubeconfig {shown} cannot be read ({error}); set KUBECONFIG to a file that can")
                }
                // The parser's message may quote a token.
                _ => format!("{shown} is not a valid kubeconfig; check it with `kubectl config view`"),
            })?;
    }
    let contexts: Vec<_> = merged.contexts.iter().map(|context| context.name.clone()).take(10).collect();
    let choose = match contexts.is_empty() {
        true => "set KUBECONFIG to a file that has one".to_owned(),
        false => format!("set kubernetes.context or current-context to one of: {}", contexts.join(", ")),
    };
    let shown = files[0].display();
    let options = KubeConfigOptions { context, ..KubeConfigOptions::default() };
    kube::Config::from_custom_kubeconfig(merged, &options).await.map_err(|error| match error {
        KubeconfigError::CurrentContextNotSet => {
            format!("kubeconfig {shown} has no current context; {choose}")
        }
        KubeconfigError::LoadContext(name) => format!("kubeconfig {shown} has no context `{name}`; {choose}"),
        other => format!("kubeconfig {shown} cannot be used ({other}); check that kubectl works with it"),
    })
}
