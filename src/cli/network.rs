//! Where a laptop listens, and which of its addresses the room's phones are likely to reach.

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener, TcpStream, UdpSocket};
use std::time::Duration;

const USUAL_PORTS: std::ops::Range<u16> = 8080..8090;
/// How the adapters of virtual machines and containers tend to be called.
const VIRTUAL: [&str; 8] =
    ["vbox", "virtualbox", "vmnet", "vmware", "vethernet", "docker", "virbr", "br-"];

/// Listens on the first of the usual ports that is free, or else on any.
pub fn listen_anywhere(ip: Ipv4Addr) -> io::Result<TcpListener> {
    // Windows and macOS let a program bind one address of a port that another has all of.
    let is_answered = |port| {
        TcpStream::connect_timeout(&(Ipv4Addr::LOCALHOST, port).into(), Duration::from_millis(100))
            .is_ok()
    };
    let mut bound =
        USUAL_PORTS.filter(|&port| !is_answered(port)).map(|port| TcpListener::bind((ip, port)));
    bound.find(Result::is_ok).unwrap_or_else(|| TcpListener::bind((ip, 0)))
}

/// The address of the default route. Connecting a datagram socket only asks the system, and sends nothing.
fn routed() -> io::Result<IpAddr> {
    const FOR_DOCUMENTATION: Ipv4Addr = Ipv4Addr::new(192, 0, 2, 1);
    let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0))?;
    socket.connect(SocketAddr::from((FOR_DOCUMENTATION, 9)))?;
    Ok(socket.local_addr()?.ip())
}

/// Each adapter's name and address, the likeliest first.
pub fn adapters() -> Vec<(String, IpAddr)> {
    let (all, routed) = (if_addrs::get_if_addrs().unwrap_or_default().into_iter(), routed().ok());
    let mut usable =
        Vec::from_iter(all.filter(|it| it.is_oper_up()).filter_map(|it| match it.ip() {
            IpAddr::V4(ip) if !ip.is_loopback() && !ip.is_link_local() => Some((it.name, ip)),
            _ => None,
        }));
    usable.sort_by_key(|(name, ip)| {
        // On Windows, VirtualBox's is just called Ethernet 2, and only its usual network tells.
        let is_virtual = VIRTUAL.iter().any(|start| name.to_lowercase().starts_with(start))
            || ip.octets()[..3] == [192, 168, 56];
        (
            Some(IpAddr::V4(*ip)) != routed,
            is_virtual,
            ip.octets()[..2] != [192, 168],
            !ip.is_private(),
        )
    });
    usable.into_iter().map(|(name, ip)| (name, ip.into())).collect()
}
