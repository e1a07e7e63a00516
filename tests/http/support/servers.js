// PostgreSQL, an S3 server and nginx of a test's own, on loopback. Each ends with the process that started it.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import net from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const POSTGRES = existsSync('/usr/lib/postgresql') && readdirSync('/usr/lib/postgresql').map((version) => `/usr/lib/postgresql/${version}/bin`).findLast((bin) => existsSync(`${bin}/initdb`));
const [MINIO, NGINX] = [path.resolve(process.env.TOOLS ?? 'build-tools', 's3/bin/minio'), '/usr/sbin/nginx'];

/** Each is a reason to skip a test, or false. */
export const lacks = {
  postgres: !POSTGRES && 'PostgreSQL is not installed',
  s3: !existsSync(MINIO) && 'MinIO is not installed',
  nginx: !existsSync(NGINX) && 'nginx is not installed',
};

async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

class Server {
  folder = mkdtempSync(path.join(tmpdir(), 'refshot-server-'));

  /** `signal` ends it at once. */
  constructor(signal) {
    this.signal = signal;
    process.on('exit', () => {
      this.child?.kill(signal);
      rmSync(this.folder, { recursive: true, force: true, maxRetries: 20 });
    });
  }

  async launch(words, isUp, variables) {
    this.child = spawn('setpriv', ['--pdeathsig', this.signal.slice(3), ...words], { cwd: this.folder, stdio: 'ignore', env: { ...process.env, ...variables } });
    this.child.unref();
    while (!(await isUp().catch(() => false))) {
      if (this.child.exitCode !== null) throw new Error(`${words.join(' ')} did not start`);
      await sleep(20);
    }
    return this;
  }

  async stop() {
    this.child.ref();
    this.child.kill(this.signal);
    await once(this.child, 'exit');
  }
}

/** It refuses to run as root. */
const AS_NOBODY = process.getuid() === 0 ? ['--reuid', '65534', '--regid', '65534', '--clear-groups'] : [];

export class Postgres extends Server {
  static PASSWORD = 'secret/p@ss';
  #databases = 0;

  /** Its collation is not that of bytes, as a user's would not be. Without `isDurable` it never syncs. */
  static async start({ isDurable } = {}) {
    const server = Object.assign(new Postgres('SIGQUIT'), { port: await freePort(), isDurable });
    chmodSync(server.folder, 0o777);
    writeFileSync(path.join(server.folder, 'password'), Postgres.PASSWORD);
    execFileSync('setpriv', [...AS_NOBODY, '--', `${POSTGRES}/initdb`, '--no-sync', '-D', 'data', '-U', 'test', '-A', 'md5', '--pwfile', 'password',
      '-E', 'UTF8', '--locale', 'C', '--locale-provider', 'icu', '--icu-locale', 'en'], { cwd: server.folder, stdio: 'pipe' });
    return server.resume();
  }

  resume() {
    return this.launch([...AS_NOBODY, `${POSTGRES}/postgres`, '-D', 'data', '-p', `${this.port}`, '-h', '127.0.0.1', '-k', '', '-c', 'max_connections=300', ...(this.isDurable ? [] : ['-F'])],
      async () => this.sql(this.urlOf('postgres'), 'SELECT 1'));
  }

  urlOf(database) {
    return `postgresql://test:${encodeURIComponent(Postgres.PASSWORD)}@127.0.0.1:${this.port}/${database}`;
  }

  run(program, ...words) {
    return execFileSync(`${POSTGRES}/${program}`, words, { encoding: 'utf8', stdio: 'pipe' }).trim();
  }

  sql(url, statement) {
    return this.run('psql', '-XAtc', statement, url);
  }

  /** Gives its URL. */
  newDatabase() {
    this.sql(this.urlOf('postgres'), `CREATE DATABASE store${++this.#databases}`);
    return this.urlOf(`store${this.#databases}`);
  }
}

/** It has the bucket `shots`. Gives the variables that reach it. */
export async function startS3() {
  const url = `http://127.0.0.1:${await freePort()}`;
  const [id, secret] = ['tester', 'not-a-secret'];
  await new Server('SIGKILL').launch([MINIO, 'server', '--address', url.slice(7), '--certs-dir', 'certs', 'data'],
    async () => execFileSync('curl', ['-fsX', 'PUT', '--aws-sigv4', 'aws:amz:us-east-1:s3', '-u', `${id}:${secret}`, `${url}/shots`]),
    { MINIO_ROOT_USER: id, MINIO_ROOT_PASSWORD: secret, MINIO_BROWSER: 'off', MINIO_UPDATE: 'off' });
  return { AWS_ENDPOINT_URL: url, AWS_ENDPOINT_URL_S3: '', AWS_REGION: 'us-east-1', AWS_ACCESS_KEY_ID: id, AWS_SECRET_ACCESS_KEY: secret, AWS_SESSION_TOKEN: '' };
}

/** Writes `key` and `certificate`, for 127.0.0.1 and signed by itself. */
export function makeCertificate(folder) {
  execFileSync('openssl', ['req', '-x509', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', 'key', '-out', 'certificate',
    '-subj', '/CN=test', '-addext', 'subjectAltName=IP:127.0.0.1'], { cwd: folder, stdio: 'ignore' });
}

/**
 * With a configuration that is shipped. `hosts` has the URLs of the daemons for each name in it. One with TLS takes
 * its certificate from the folder `keys`. Gives its own URL.
 */
export async function startNginx(file, hosts, keys) {
  const port = await freePort();
  const site = readFileSync(file, 'utf8').replace(/^( +listen) \d+/m, `$1 127.0.0.1:${port}`)
    .replace(/(ssl_certificate) .*;/, `$1 ${keys}/certificate;`).replace(/(ssl_certificate_key) .*;/, `$1 ${keys}/key;`)
    .replace(/server (\w+):8152(.*)/g, (_, name, rest) => hosts[name].map((url) => `server ${new URL(url).host}${rest}`).join('\n'));
  const paths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${name};`).join(' ');
  const server = new Server('SIGKILL');
  writeFileSync(path.join(server.folder, 'nginx.conf'), `daemon off; master_process off; pid pid; error_log log; events {} http { access_log off; ${paths} ${site} }`);
  await server.launch([NGINX, '-p', server.folder, '-c', 'nginx.conf', '-e', 'log'], () => fetch(`http://127.0.0.1:${port}/healthz`));
  return `${keys ? 'https' : 'http'}://127.0.0.1:${port}`;
}
