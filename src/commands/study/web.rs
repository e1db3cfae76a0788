//! `kado web`.

use anyhow::Context;
use clap::builder::RangedU64ValueParser;
use kado_protocol::Address;
use kado_web::Settings;
use tokio::signal::unix::{SignalKind, signal};

use crate::common::output;
use crate::common::thinking::ThinkingArgs;

/// Serve a board for the browser, to play on and to study
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kado web
  kado web --listen 0.0.0.0:8014    # also for a phone on your network")]
pub struct Args {
    /// HOST:PORT, or a port alone for this machine only
    #[arg(long, value_name = "ADDR", default_value = "8014")]
    listen: Address,

    /// Answer to this name too, beside localhost and numeric addresses
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,

    /// How many searches may run at once, each with its own --threads and --hash
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = RangedU64ValueParser::<usize>::from(1..=256))]
    searches: usize,

    #[command(flatten)]
    thinking: ThinkingArgs,
}

impl Args {
    pub fn run(mut self) -> anyhow::Result<()> {
        self.allow_host.push(self.listen.parts().0.into());
        let settings = Settings {
            engine: self.thinking.options()?,
            limits: self.thinking.given_limits(),
            searches: self.searches,
            hosts: self.allow_host,
        };
        tokio::runtime::Runtime::new()?.block_on(async {
            // Process 1 of a container gets no signal that it has not asked for.
            let mut terminate = signal(SignalKind::terminate())?;
            let mut interrupt = signal(SignalKind::interrupt())?;
            let listener = self.listen.bind().await.with_context(|| {
                format!("cannot listen on {} (--listen takes another address)", self.listen)
            })?;
            output::line(format_args!("Kado is at http://{}/", listener.local_addr()?))?;
            tokio::select! {
                served = kado_web::serve(listener, settings) => Ok(served?),
                _ = terminate.recv() => Ok(()),
                _ = interrupt.recv() => Ok(()),
            }
        })
    }
}
