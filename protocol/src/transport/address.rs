//! Where to connect or listen.

use std::path::Path;
use std::str::FromStr;
use std::{env, fmt, io};

use tokio::net::TcpListener;

use crate::excerpt;

/// `HOST:PORT`, or a port alone, which means loopback. The host is looked up when it is used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    host: String,
    port: u16,
}

/// A text that is not an address.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not an address: use HOST:PORT, or a port alone for this machine")]
pub struct BadAddress(String);

impl Address {
    /// The host's name or number, and the port.
    pub fn parts(&self) -> (&str, u16) {
        (&self.host, self.port)
    }

    /// Listens here. Inside a container, it logs a warning if nothing outside could connect.
    pub async fn bind(&self) -> io::Result<TcpListener> {
        let listener = TcpListener::bind(self.parts()).await?;
        let bound = listener.local_addr()?;
        if bound.ip().is_loopback() && is_in_container() {
            tracing::warn!(
                "{bound} is loopback, which can't be reached from outside this container: \
                 listen on 0.0.0.0:{} for that",
                bound.port()
            );
        }
        Ok(listener)
    }
}

/// Looks for the marks of Docker, Podman, Kubernetes, systemd-nspawn and Kado's own image.
fn is_in_container() -> bool {
    ["/.dockerenv", "/run/.containerenv"].iter().any(|mark| Path::new(mark).exists())
        || ["KUBERNETES_SERVICE_HOST", "container"].iter().any(|mark| env::var_os(mark).is_some())
}

impl FromStr for Address {
    type Err = BadAddress;

    fn from_str(text: &str) -> Result<Self, BadAddress> {
        let (host, port) = text.rsplit_once(':').unwrap_or(("127.0.0.1", text));
        let bracketed = host.strip_prefix('[').and_then(|host| host.strip_suffix(']'));
        let plain = !host.is_empty() && !host.contains([':', '/', ' ']);
        let address = bracketed.or(plain.then_some(host)).zip(port.parse().ok());
        let address = address.map(|(host, port)| Self { host: host.to_owned(), port });
        address.ok_or_else(|| BadAddress(excerpt(text.as_bytes())))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { host, port } = self;
        if host.contains(':') { write!(f, "[{host}]:{port}") } else { write!(f, "{host}:{port}") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_port_alone_is_loopback() {
        assert_eq!("10000".parse::<Address>().unwrap().parts(), ("127.0.0.1", 10000));
    }

    #[test]
    fn names_and_both_kinds_of_number_read_back() {
        for text in ["host:1", "0.0.0.0:0", "[::1]:65535"] {
            assert_eq!(text.parse::<Address>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn anything_else_is_refused() {
        for text in ["", "host", "host:", ":1", "host:65536", "::1", "tcp://host:1"] {
            assert!(text.parse::<Address>().is_err(), "{text}");
        }
    }
}
