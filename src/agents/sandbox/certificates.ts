import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { isIP } from 'node:net';
import { createSecureContext, type SecureContext } from 'node:tls';
import forge from 'node-forge';

const DAY_MS = 86_400_000;
const VALID_DAYS = 30;
const ISSUER = [{ name: 'commonName', value: 'mcp-assay egress' }];

interface Keys {
  pem: string;
  privateKey: forge.pki.rsa.PrivateKey;
  publicKey: forge.pki.rsa.PublicKey;
}

function newKeys(): Keys {
  const pem = String(
    generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ type: 'pkcs1', format: 'pem' }),
  );
  const privateKey = forge.pki.privateKeyFromPem(pem);
  return { pem, privateKey, publicKey: forge.pki.setRsaPublicKey(privateKey.n, privateKey.e) };
}

/** A certificate authority that only sandboxes trust. Its key never leaves this process. */
export class Authority {
  private readonly keys = newKeys();
  private readonly serverKeys = newKeys();
  private readonly contexts = new Map<string, SecureContext>();
  readonly certificate: string = this.sign(this.keys, ISSUER, [
    { name: 'basicConstraints', cA: true, critical: true },
    { name: 'keyUsage', keyCertSign: true, critical: true },
  ]);

  issue(host: string): { key: string; cert: string } {
    const cert = this.sign(
      this.serverKeys,
      [{ name: 'commonName', value: host.slice(0, 64) }],
      [
        { name: 'subjectAltName', altNames: [isIP(host) ? { type: 7, ip: host } : { type: 2, value: host }] },
        { name: 'extKeyUsage', serverAuth: true },
        {
          name: 'authorityKeyIdentifier',
          keyIdentifier: forge.pki.getPublicKeyFingerprint(this.keys.publicKey).getBytes(),
        },
      ],
    );
    return { key: this.serverKeys.pem, cert };
  }

  contextFor(host: string): SecureContext {
    const context = this.contexts.get(host) ?? createSecureContext(this.issue(host));
    this.contexts.set(host, context);
    return context;
  }

  private sign({ publicKey }: Keys, subject: forge.pki.CertificateField[], extensions: object[]): string {
    const certificate = forge.pki.createCertificate();
    certificate.publicKey = publicKey;
    certificate.serialNumber = `01${randomBytes(15).toString('hex')}`;
    certificate.validity = {
      notBefore: new Date(Date.now() - DAY_MS),
      notAfter: new Date(Date.now() + VALID_DAYS * DAY_MS),
    };
    certificate.setSubject(subject);
    certificate.setIssuer(ISSUER);
    certificate.setExtensions([...extensions, { name: 'subjectKeyIdentifier' }]);
    certificate.sign(this.keys.privateKey, forge.md.sha256.create());
    return forge.pki.certificateToPem(certificate);
  }
}
