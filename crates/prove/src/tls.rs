//! Whom a run trusts.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use rustls_platform_verifier::BuilderVerifierExt;
use tokio_rustls::TlsConnector;

use crate::Error;

#[derive(Clone, Debug, Default)]
pub enum Trust {
    #[default]
    System,
    /// Only the authorities in this PEM file.
    Authority(PathBuf),
    Anyone,
}

/// `protocol` is the only one that is offered to the server.
pub(crate) fn connector(trust: &Trust, protocol: &[u8]) -> Result<TlsConnector, Error> {
    #[allow(deprecated, reason = "it lacks post-quantum key exchange, but is the provider that kube brings")]
    let provider = crypto::ring::default_provider();
    let anyone = Arc::new(AnyCertificate(provider.signature_verification_algorithms));
    let builder = ClientConfig::builder_with_provider(provider.into()).with_safe_default_protocol_versions()?;
    let builder = match trust {
        Trust::System => builder.with_platform_verifier()?,
        Trust::Authority(path) => builder.with_root_certificates(authorities(path)?),
        Trust::Anyone => builder.dangerous().with_custom_certificate_verifier(anyone),
    };
    let mut config = builder.with_no_client_auth();
    config.alpn_protocols = vec![protocol.to_vec()];
    Ok(Arc::new(config).into())
}

fn authorities(path: &Path) -> Result<RootCertStore, Error> {
    let fail = |cause: &dyn ToString| Error::Authority { path: path.to_owned(), cause: cause.to_string() };
    let mut store = RootCertStore::empty();
    for certificate in CertificateDer::pem_file_iter(path).map_err(|error| fail(&error))? {
        store.add(certificate.map_err(|error| fail(&error))?).map_err(|error| fail(&error))?;
    }
    if store.is_empty() { Err(fail(&"it holds no PEM certificate")) } else { Ok(store) }
}

#[derive(Debug)]
struct AnyCertificate(WebPkiSupportedAlgorithms);

impl ServerCertVerifier for AnyCertificate {
    fn verify_server_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.0)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.0)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.supported_schemes()
    }
}
