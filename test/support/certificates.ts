import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const CONFIG = `
[ca]
default_ca = own
[own]
database = index
serial = serial
new_certs_dir = .
default_md = sha256
unique_subject = no
policy = anything
[anything]
commonName = supplied
[req]
distinguished_name = anything
[authority]
basicConstraints = critical,CA:true
[loopback]
subjectAltName = IP:127.0.0.2
[elsewhere]
subjectAltName = DNS:elsewhere.test
`;

/** Gives a function that makes certificates in `folder` with the `openssl` command. */
export function certificateMaker(folder) {
  const openssl = (line) => execFileSync('openssl', line.split(' '), { cwd: folder, stdio: 'pipe' });
  const read = (name) => readFileSync(join(folder, name), 'utf8');
  for (const [name, text] of Object.entries({ config: CONFIG, index: '', serial: '01' }))
    writeFileSync(join(folder, name), text);

  return (name, { issuer = null, use = 'loopback', from = '2020', until = '2049' } = {}) => {
    openssl(`ecparam -name prime256v1 -genkey -noout -out ${name}.key`);
    openssl(`req -config config -new -key ${name}.key -subj /CN=${name} -out ${name}.csr`);
    const signer = issuer ? `-cert ${issuer}.pem -keyfile ${issuer}.key` : `-selfsign -keyfile ${name}.key`;
    const dates = `-startdate ${from}0101000000Z -enddate ${until}0101000000Z`;
    openssl(`ca -config config -batch -notext ${signer} ${dates} -extensions ${use} -in ${name}.csr -out ${name}.pem`);
    return { key: read(`${name}.key`), cert: read(`${name}.pem`) };
  };
}
