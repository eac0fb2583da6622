//! The program without a command, which takes the flags and variables of Nulab's server.

use std::io::Write;

use clap::{ArgAction, Args};

use super::{serve, stdio};
use crate::config::{self, Env, Listener, MAX_TOKENS, Warning};
use crate::logging;
use crate::tools::{self, Descriptions};

/// Each flag beats the variable that it names. Nulab's parser also takes a flag in camel case.
#[derive(Args)]
#[command(next_help_heading = "Without a command, the options of Nulab's server")]
pub struct Flags {
    /// stdio or http [MCP_TRANSPORT; default: stdio]
    #[arg(long)]
    transport: Option<String>,
    /// The address to listen on. Any but a loopback one needs MCP_AUTH_TOKEN [MCP_HTTP_HOST; default: 127.0.0.1]
    #[arg(long, alias = "httpHost", value_name = "ADDRESS")]
    http_host: Option<String>,
    /// [MCP_HTTP_PORT; default: 3333]
    #[arg(long, alias = "httpPort", value_name = "PORT")]
    http_port: Option<String>,
    /// [MCP_HTTP_PATH; default: /mcp]
    #[arg(long, alias = "httpPath", value_name = "PATH")]
    http_path: Option<String>,
    /// The names that the Host header may have [MCP_HTTP_ALLOWED_HOSTS]
    #[arg(long, alias = "httpAllowedHosts", value_name = "NAMES")]
    http_allowed_hosts: Option<String>,
    /// The host names that the Origin header may have [MCP_HTTP_ALLOWED_ORIGINS]
    #[arg(long, alias = "httpAllowedOrigins", value_name = "NAMES")]
    http_allowed_origins: Option<String>,
    /// The size limit of one result [MAX_TOKENS; default: 20000]
    #[arg(long, alias = "maxTokens", value_name = "TOKENS")]
    max_tokens: Option<String>,
    /// Put before every tool's name [PREFIX]
    #[arg(long)]
    prefix: Option<String>,
    /// The toolsets to offer [ENABLE_TOOLSETS; default: all]
    #[arg(long, alias = "enableToolsets", value_name = "TOOLSET", num_args = 1.., action = ArgAction::Append)]
    enable_toolsets: Vec<String>,
    /// Give the list tools a `fields` argument [OPTIMIZE_RESPONSE]
    #[arg(long, alias = "optimizeResponse", value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    optimize_response: Option<String>,
    #[arg(long, hide = true, overrides_with = "optimize_response")]
    no_optimize_response: bool,
    /// Print every description with the key that overrides it, as JSON
    #[arg(long, aliases = ["exportDescriptions", "export-translations"])]
    export_descriptions: bool,
    /// These change nothing: answers are always JSON, and Nulab's server too has dropped dynamic toolsets.
    #[arg(
        long = "http-json-response",
        aliases = ["httpJsonResponse", "no-http-json-response", "dynamic-toolsets"],
        hide = true,
        num_args = 0..=1,
        action = ArgAction::Append
    )]
    _without_effect: Vec<String>,
}

impl Flags {
    /// `env` as these flags change it, with the values that Nulab's server forgives mended.
    pub fn over(&self, mut env: Env, warnings: &mut Vec<Warning>) -> Env {
        let toolsets = Some(self.enable_toolsets.join(",")).filter(|toolsets| !toolsets.is_empty());
        for (variable, flag) in [
            ("MCP_TRANSPORT", &self.transport),
            ("MCP_HTTP_HOST", &self.http_host),
            ("MCP_HTTP_PORT", &self.http_port),
            ("MCP_HTTP_PATH", &self.http_path),
            ("MCP_HTTP_ALLOWED_HOSTS", &self.http_allowed_hosts),
            ("MCP_HTTP_ALLOWED_ORIGINS", &self.http_allowed_origins),
            ("MAX_TOKENS", &self.max_tokens),
            ("PREFIX", &self.prefix),
            ("ENABLE_TOOLSETS", &toolsets),
            ("OPTIMIZE_RESPONSE", &self.optimize_response),
            ("OPTIMIZE_RESPONSE", &self.no_optimize_response.then(String::new)),
        ] {
            if let Some(value) = flag {
                env = env.with(variable, value);
            }
        }
        if logging::level(&env).is_err() {
            warnings.push(Warning::UnknownLogLevel);
            env = env.with("LOG_LEVEL", "");
        }
        if let Some(asked) = env.get("MAX_TOKENS").and_then(|tokens| tokens.parse::<usize>().ok())
            && !MAX_TOKENS.contains(&asked)
        {
            let nearest = asked.clamp(*MAX_TOKENS.start(), *MAX_TOKENS.end());
            warnings.push(Warning::MaxTokensOutOfRange(nearest));
            env = env.with("MAX_TOKENS", &nearest.to_string());
        }
        env
    }

    pub async fn run(&self, env: &Env) -> anyhow::Result<()> {
        if self.export_descriptions {
            return export_descriptions(env);
        }
        match Listener::read(env)? {
            Some(listener) => serve::run(env, listener).await,
            None => stdio::run(env).await,
        }
    }
}

fn export_descriptions(env: &Env) -> anyhow::Result<()> {
    let mut tools = tools::all();
    tools.push(tools::list_organizations());
    let descriptions = Descriptions::new(config::descriptions(env));
    descriptions.check(&tools).iter().for_each(Warning::log);
    Ok(writeln!(std::io::stdout(), "{:#}", serde_json::json!(descriptions.export(&tools)))?)
}
