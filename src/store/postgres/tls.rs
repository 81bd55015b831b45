//! TLS, with libpq's meanings of `sslmode` and `sslrootcert`, and a stricter default.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
};
use tokio_postgres::config::SslMode;
use tokio_postgres_rustls::MakeRustlsConnect;

use super::target::{Host, Parameters};

pub(super) struct Tls {
    pub(super) mode: SslMode,
    /// What to try if the server or the handshake refuses `mode`.
    pub(super) fallback: Option<SslMode>,
    pub(super) connector: MakeRustlsConnect,
    /// Whether it is `verify-full` because nothing else was asked for.
    is_strict_by_default: bool,
    /// Why the first connection gave up TLS for plaintext, if it did.
    downgrade: OnceLock<Option<String>>,
}

impl Tls {
    /// Reads the files that the parameters name.
    pub(super) fn new(parameters: &Parameters, hosts: &[Host]) -> Result<Tls, String> {
        let [mode, roots, certificate, key] =
            ["sslmode", "sslrootcert", "sslcert", "sslkey"].map(|key| parameters.get(key).cloned());
        let trusts_system = roots.as_deref() == Some("system");
        // Every seed crosses the connection.
        let is_strict_by_default = mode.is_none() && !hosts.iter().all(Host::is_this_machine);
        let default = if trusts_system || is_strict_by_default { "verify-full" } else { "prefer" };
        let name = mode.as_deref().unwrap_or(default);
        let (mode, fallback) = match name {
            "disable" => (SslMode::Disable, None),
            "allow" => (SslMode::Disable, Some(SslMode::Require)),
            "prefer" => (SslMode::Prefer, Some(SslMode::Disable)),
            "require" | "verify-ca" | "verify-full" => (SslMode::Require, None),
            _ => Err("sslmode must be disable, allow, prefer, require, verify-ca or verify-full")?,
        };
        if trusts_system && name != "verify-full" {
            Err("sslrootcert=system needs sslmode=verify-full: anyone can get such a certificate")?;
        }

        let is_local = hosts.iter().all(Host::is_socket);
        let roots = match roots.map(PathBuf::from).or_else(default_roots) {
            _ if is_local || name == "disable" => None,
            _ if trusts_system => Some(rustls_native_certs::load_native_certs().certs),
            Some(file) => Some(certificates("sslrootcert", file)?),
            None if name == "verify-full" => Some(rustls_native_certs::load_native_certs().certs),
            None if name == "verify-ca" => Err("sslmode=verify-ca needs sslrootcert=FILE")?,
            None => None,
        };
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange, but builds in seconds"
        )]
        let provider = rustls::crypto::ring::default_provider();
        let verifier = Verifier {
            roots: roots.map(Roots::new),
            checks_name: name == "verify-full",
            algorithms: provider.signature_verification_algorithms,
        };
        let builder = ClientConfig::builder_with_provider(Arc::new(provider))
            .with_safe_default_protocol_versions()
            .map_err(|error| error.to_string())?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier));
        let config = match (certificate, key) {
            (None, None) => builder.with_no_client_auth(),
            (Some(certificate), Some(key)) => builder
                .with_client_auth_cert(
                    certificates("sslcert", certificate.into())?,
                    // The parser's own error can quote a line of the key.
                    PrivateKeyDer::from_pem_file(&key)
                        .map_err(|_| format!("sslkey: cannot read a PEM key from {key}"))?,
                )
                .map_err(|error| format!("sslkey: {error}"))?,
            _ => Err("sslcert and sslkey must be given together")?,
        };
        Ok(Tls {
            mode,
            fallback,
            connector: MakeRustlsConnect::new(config),
            is_strict_by_default,
            downgrade: OnceLock::new(),
        })
    }

    /// What to add to the cause when TLS has failed.
    pub(super) fn advice(&self) -> &'static str {
        match self.is_strict_by_default {
            true => {
                "; beyond this machine the default is sslmode=verify-full. Give the server a \
                certificate with its name, and add sslrootcert=FILE to the URL if the system does not \
                know its root. On a network that you trust, sslmode=require or sslmode=disable gives that up"
            }
            false => "",
        }
    }

    /// Notices are read on opening, so a later connection may give up TLS only if the first did.
    pub(super) fn permit_downgrade(&self, cause: &str) -> Result<(), String> {
        match self.downgrade.get() {
            Some(None) => Err(format!(
                "{cause}; a store that is already open does not fall back to plaintext"
            )),
            _ => Ok(()),
        }
    }

    /// To be called for each connection that is put to use.
    pub(super) fn record(&self, downgrade: Option<String>) {
        self.downgrade.get_or_init(|| downgrade);
    }

    pub(super) fn notice(&self) -> Option<String> {
        let cause = self.downgrade.get()?.as_ref()?;
        Some(format!(
            "the connection to the database is NOT ENCRYPTED, and it carries every seed: TLS \
            failed ({cause}), so it went on in plaintext. The server's certificate must be \
            X.509 v3; sslmode=require forbids plaintext"
        ))
    }
}

fn default_roots() -> Option<PathBuf> {
    Some(std::env::home_dir()?.join(".postgresql/root.crt")).filter(|file| file.exists())
}

fn certificates(parameter: &str, file: PathBuf) -> Result<Vec<CertificateDer<'static>>, String> {
    let failed = |cause: String| format!("{parameter}: {}: {cause}", file.display());
    // A device would be read without end.
    if file.metadata().is_ok_and(|found| !found.is_file()) {
        return Err(failed("it is not a file".into()));
    }
    let found: Vec<_> = CertificateDer::pem_file_iter(&file)
        .and_then(Iterator::collect)
        .map_err(|error| failed(error.to_string()))?;
    if found.is_empty() { Err(failed("it holds no PEM certificate".into())) } else { Ok(found) }
}

#[derive(Debug)]
struct Roots {
    anchors: RootCertStore,
    certificates: Vec<CertificateDer<'static>>,
}

impl Roots {
    fn new(certificates: Vec<CertificateDer<'static>>) -> Roots {
        let mut anchors = RootCertStore::empty();
        anchors.add_parsable_certificates(certificates.iter().cloned());
        Roots { anchors, certificates }
    }
}

/// rustls checks both the chain and the name, and libpq's modes can ask for one or for neither.
#[derive(Debug)]
struct Verifier {
    roots: Option<Roots>,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let Some(roots) = &self.roots else { return Ok(ServerCertVerified::assertion()) };
        let parsed = ParsedCertificate::try_from(certificate)?;
        match verify_server_cert_signed_by_trust_anchor(
            &parsed,
            &roots.anchors,
            intermediates,
            now,
            self.algorithms.all,
        ) {
            // A self-signed server is its own root, which rustls objects to once the dates are right.
            Err(Error::InvalidCertificate(CertificateError::Other(_)))
                if roots.certificates.contains(certificate) => {}
            checked => checked?,
        }
        if self.checks_name {
            verify_server_name(&parsed, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
