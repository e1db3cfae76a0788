//! The options that say where the other end is.

use std::time::Duration;

use kado_protocol::{Address, Endpoint};

use crate::common::thinking::{one_of, time_limit, variable};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Connection (standard input and output by default)")]
pub struct LinkArgs {
    /// Connect to a server
    #[arg(long, value_name = "HOST:PORT", env = variable("KADO_CONNECT"))]
    connect: Option<Address>,

    /// How long to keep trying until the server has spoken
    #[arg(long, value_name = "TIME", env = variable("KADO_RETRY_TIME"), default_value = "30s", value_parser = time_limit)]
    retry_time: Duration,

    /// Serve one client after another; a port alone means loopback
    #[arg(long, value_name = "ADDR", env = variable("KADO_LISTEN"))]
    listen: Option<Address>,

    /// How long a client may be silent before the listener drops it
    #[arg(long, value_name = "TIME", env = variable("KADO_IDLE_TIME"), default_value = "30m", value_parser = time_limit)]
    idle_time: Duration,
}

impl LinkArgs {
    pub fn endpoint(&self) -> anyhow::Result<Endpoint> {
        Ok(match one_of(("connect", self.connect.clone()), ("listen", self.listen.clone()))? {
            (Some(address), _) => Endpoint::connect(address, self.retry_time),
            (_, Some(address)) => Endpoint::listen(address, self.idle_time),
            (None, None) => Endpoint::stdio()?,
        })
    }
}
