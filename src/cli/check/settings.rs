//! Checking the local settings against Backlog.

use serde_json::Value;
use tokio::time::Instant;

use super::Steps;
use crate::backlog::{Caller, Error, IdOrKey, Params, ProjectKey, Session, SpaceRoute, text};
use crate::config::{Env, Fence};
use crate::service::Service;
use crate::tools::Scope;
use crate::{logging, reader};

pub async fn settings(env: &Env) -> anyhow::Result<()> {
    let mut steps = Steps::default();
    run(&mut steps, env).await;
    steps.finish()
}

/// Stops at a failure that every later step would repeat.
async fn run(steps: &mut Steps, env: &Env) -> Option<()> {
    let service = logging::level(env).map_err(Into::into).and_then(|_| Service::new(env));
    let service = steps.report("settings", service, |service| format!("{} access", service.config.access))?;
    if let Some(tokens) = &service.tokens {
        steps.report("client token", tokens.get().await, |_| "readable and long enough".into());
    }
    for warning in &service.warnings {
        eprintln!("warning: {warning}");
    }
    let session = service.caller.session(Instant::now() + Scope::LONGEST);
    steps.report_reader(reader::check(&session).await.map_err(Into::into));
    for caller in service.callers.all() {
        if let Some(name) = caller.space_name() {
            steps.report("organization", Ok::<_, Error>(name), |name| (*name).to_owned());
        }
        space(steps, caller).await;
    }
    Some(())
}

async fn space(steps: &mut Steps, caller: &Caller) -> Option<()> {
    steps.report("key's secret", caller.account().key().get().await, |_| "readable".into())?;
    let session = || caller.session(Instant::now() + Scope::LONGEST);

    let myself = session().space(SpaceRoute::Myself).get(Params::NONE).await;
    let myself = myself.and_then(|user| if user["id"].is_u64() { Ok(user) } else { Err(Error::NoSpace) });
    let reached = myself
        .as_ref()
        .err()
        .filter(|error| !matches!(error, Error::Refused { .. } | Error::RateLimited { .. }))
        .map_or(Ok(()), Err);
    steps.report("domain", reached, |()| format!("{} answers as Backlog", caller.account().space_url()))?;
    let myself = steps.report("key", myself, |_| "accepted".into())?;
    steps.report("user", Ok::<_, Error>(myself), |user| format!("{}, {}", text(user, "name"), role(user)));

    match caller.fence() {
        Fence::Only(keys) => {
            for key in keys {
                steps.report(&format!("project {key}"), count_issues(&session(), key).await, |count| {
                    format!("{count} issues")
                });
            }
        }
        Fence::Open => {
            let joined = session()
                .project_keys()
                .await
                .and_then(|keys| if keys.is_empty() { Err(Error::NoProjects) } else { Ok(keys) });
            steps.report("projects", joined, |keys| {
                format!(
                    "BACKLOG_PROJECTS is * or unset, so all are allowed: {}",
                    keys.iter().map(ProjectKey::as_str).collect::<Vec<_>>().join(", ")
                )
            });
        }
    }
    steps.report("rate limits", session().space(SpaceRoute::RateLimit).get(Params::NONE).await, |answer| {
        let left = |class| {
            format!(
                "{class} {} of {}",
                answer["rateLimit"][class]["remaining"], answer["rateLimit"][class]["limit"]
            )
        };
        format!("{} left this minute", ["read", "search", "update"].map(left).join(", "))
    });
    Some(())
}

async fn count_issues(session: &Session, key: &ProjectKey) -> anyhow::Result<Value> {
    let projects = session.projects().await?;
    let joined = projects.into_iter().find(|project| project.is(&IdOrKey::Key(key.clone())));
    let project = joined.ok_or_else(|| {
        anyhow::anyhow!(
            "The key's user is in no such project. Correct BACKLOG_PROJECTS, or add the user to it."
        )
    })?;
    Ok(session.search(&[project]).await?.count(Params::NONE).await?["count"].take())
}

fn role(user: &Value) -> &'static str {
    match user["roleType"].as_u64() {
        Some(1) => "an administrator. A dedicated ordinary member is safer",
        Some(2) => "an ordinary member or guest",
        Some(3 | 4) => "a restricted user, who may be refused attachments and pull requests",
        _ => "of an unknown role",
    }
}
