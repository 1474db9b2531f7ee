import type { Reason } from '../model/reason.ts';
import { PRIVATE_ADDRESS_CODE } from './address-guard.ts';

/** The proxy could not be reached, or would not pass the request on. */
export class ProxyFailure extends Error {
  readonly code = 'ERR_PROXY';
}

/** The codes are those of libuv, OpenSSL (as Node.js names them) and llhttp. The first match wins. */
const FAULTS: [RegExp, Reason][] = [
  [new RegExp(PRIVATE_ADDRESS_CODE), 'private-address'],
  [/^ERR_PROXY$/, 'proxy-failure'],
  [/^(ENOTFOUND|EAI_NODATA|EAI_NONAME)$/, 'host-not-found'],
  [/^(EMFILE|ENFILE|ENOBUFS|ENOMEM|EADDRNOTAVAIL|EADDRINUSE|EAI_MEMORY|EAI_SYSTEM|EBUSY)$/, 'local-network'],
  [/^(ENETDOWN|ENETUNREACH|EACCES|EPERM|EAFNOSUPPORT)$/, 'local-network'],
  [/^EAI_/, 'dns-failure'],
  [/^ECONNREFUSED$/, 'connection-refused'],
  [/^(EHOSTUNREACH|EHOSTDOWN)$/, 'host-unreachable'],
  [/^ETIMEDOUT$/, 'timeout'],
  [/^CERT_HAS_EXPIRED$/, 'certificate-expired'],
  [/^CERT_NOT_YET_VALID$/, 'certificate-not-yet-valid'],
  [/^DEPTH_ZERO_SELF_SIGNED_CERT$/, 'certificate-self-signed'],
  [/^(SELF_SIGNED_CERT_IN_CHAIN|CERT_UNTRUSTED|CERT_REJECTED)$/, 'certificate-untrusted'],
  [/^ERR_TLS_CERT_ALTNAME_INVALID$/, 'certificate-wrong-host'],
  [/^UNABLE_TO_(VERIFY_LEAF_SIGNATURE|GET_ISSUER_CERT)/, 'certificate-chain-incomplete'],
  [/^(CERT_|ERROR_IN_CERT_|INVALID_CA$|INVALID_PURPOSE$|PATH_LENGTH_EXCEEDED$)/, 'certificate-invalid'],
  [/^ERR_SSL_(WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG)$/, 'tls-not-offered'],
  [/^(ERR_SSL_|ERR_TLS_|EPROTO$)/, 'tls-handshake-failed'],
  [/^HPE_/, 'bad-reply'],
];

/** How a machine without IPv6 fails to reach such an address. */
function lacksIpv6({ code = '', address = '' }: Error & { code?: string; address?: string }): boolean {
  return address.includes(':') && /^(ENETUNREACH|EHOSTUNREACH|EADDRNOTAVAIL|EAFNOSUPPORT)$/.test(code);
}

export function faultOf(error: Error): Reason {
  if (error instanceof AggregateError) {
    // A name with several addresses is only refused if each that we could try refused.
    const tried = error.errors.filter((each) => !lacksIpv6(each));
    if (tried.length === 0) return 'host-unreachable';
    const faults = tried.map(faultOf).filter((fault) => fault !== 'local-network');
    return faults.find((fault) => fault !== 'connection-refused') ?? faults[0] ?? 'local-network';
  }
  if (lacksIpv6(error)) return 'host-unreachable';
  const code = (error as NodeJS.ErrnoException).code ?? error.name;
  return FAULTS.find(([pattern]) => pattern.test(code))?.[1] ?? 'connection-lost';
}
