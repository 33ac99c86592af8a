import { createHash } from 'node:crypto';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { Fn, Token } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as iam from 'aws-cdk-lib/aws-iam';
import { Asset } from 'aws-cdk-lib/aws-s3-assets';
import { Construct } from 'constructs';
import { NAMESPACE, PerimeterError } from '../../core/errors';
import { listSome } from '../../core/text';
import { PACKAGE_ROOT } from '../../package-root';
import { shellWord } from '../../private/shell';
import { withTokensAs } from '../../private/tokens';

/** Content by absolute path on the machine. */
export type Files = Readonly<Record<string, string>>;

export const INSTALL_DIR = '/opt/kube-perimeter';

const SCRIPTS = join(PACKAGE_ROOT, 'assets', 'kubeadm');
const BUNDLE_EXTENSION = '.kube-perimeter';
/** These fetch the bundle and report a failure to do so, so they must be in the user data itself. */
const BOOTSTRAP_SCRIPTS = [`${INSTALL_DIR}/bin/kube-perimeter-node`, `${INSTALL_DIR}/bin/kube-perimeter-cloud`];
const MAX_USER_DATA_BYTES = 16 * 1024;
/** The assumed size of a token's value. It is generous for an ARN, a host name or an ID. */
const BYTES_PER_TOKEN = 150;

/**
 * Gets files onto machines. Those known at synthesis travel in one asset, whose checksum the user data holds;
 * those with deploy-time values travel in the user data.
 */
export class BootFiles extends Construct {
  private readonly inline: Files;
  private readonly bundleLocation: Record<string, string>;

  constructor(scope: Construct, id: string, files: Files, reader: iam.IRole) {
    super(scope, id);
    const all = Object.entries({ ...scripts(this.node.path), ...files });
    const isInline = ([path, content]: [string, string]): boolean =>
      BOOTSTRAP_SCRIPTS.includes(path) || Token.isUnresolved(content);
    const bundle = all
      .filter((file) => !isInline(file))
      .map(([path, content]) => putCommand(path, content))
      .join('');
    const asset = this.publish(bundle);
    this.inline = Object.fromEntries(all.filter(isInline));
    this.bundleLocation = {
      bundleBucket: asset.s3BucketName,
      bundleKey: asset.s3ObjectKey,
      bundleSha256: createHash('sha256').update(bundle).digest('hex'),
    };

    // Grants every bundle, but no other asset: during an update or a rollback, machines need the previous one too.
    reader.addToPrincipalPolicy(
      new iam.PolicyStatement({
        actions: ['s3:GetObject'],
        resources: [asset.bucket.arnForObjects(`*${BUNDLE_EXTENSION}`)],
      }),
    );
  }

  /** The user data of a machine with these settings. */
  public userData(settings: object): ec2.UserData {
    const files = Object.entries({
      ...this.inline,
      [`${INSTALL_DIR}/settings.json`]: JSON.stringify({ ...settings, ...this.bundleLocation }),
    });
    const prelude = readFileSync(join(SCRIPTS, 'user-data.sh'), 'utf8');
    const script = (transform: (content: string) => string): string => {
      const commands = files.map(([path, content]) => putCommand(path, transform(content))).join('');
      return `${prelude}\n${commands}start\n`;
    };

    const tokenStandIn = 'x'.repeat(BYTES_PER_TOKEN);
    const bytes = Buffer.byteLength(script((content) => withTokensAs(content, tokenStandIn)));
    if (bytes > MAX_USER_DATA_BYTES) {
      const paths = files.map(([path]) => path).filter((path) => !BOOTSTRAP_SCRIPTS.includes(path));
      throw new PerimeterError('user-data-too-large', {
        where: this.node.path,
        problem: `The user data may reach ${bytes} bytes, and EC2 takes ${MAX_USER_DATA_BYTES}. It holds ${listSome(paths)}.`,
        fix: 'Keep tokens out of large files, which then travel as an asset, or use fewer secretFiles.',
      });
    }
    return ec2.UserData.custom(script((content) => content));
  }

  private publish(bundle: string): Asset {
    const folder = mkdtempSync(join(tmpdir(), 'kube-perimeter-'));
    const path = join(folder, `bundle${BUNDLE_EXTENSION}`);
    writeFileSync(path, bundle);
    const asset = new Asset(this, 'Bundle', { path });
    // With asset staging turned off, the path is absolute and the assembly refers to this file, so it must stay.
    if (!isAbsolute(asset.assetPath)) rmSync(folder, { recursive: true });
    return asset;
  }
}

function scripts(where: string): Files {
  if (!existsSync(join(SCRIPTS, 'user-data.sh'))) {
    throw new PerimeterError('boot-scripts-missing', {
      where,
      problem: `The boot scripts are not in ${SCRIPTS}. A bundler leaves them behind when it copies this library into the app.`,
      fix: `Mark ${NAMESPACE} as external; for esbuild, add --external:${NAMESPACE} or --packages=external.`,
    });
  }
  const destinations = { bin: `${INSTALL_DIR}/bin`, lib: `${INSTALL_DIR}/lib`, units: '/etc/systemd/system' };
  return Object.fromEntries(
    Object.entries(destinations).flatMap(([folder, destination]) =>
      readdirSync(join(SCRIPTS, folder))
        .sort()
        .map((name) => [`${destination}/${name}`, readFileSync(join(SCRIPTS, folder, name), 'utf8')]),
    ),
  );
}

/** A call of `put` in user-data.sh. */
function putCommand(path: string, content: string): string {
  const encoded = Token.isUnresolved(content) ? Fn.base64(content) : Buffer.from(content).toString('base64');
  const mode = path.startsWith(`${INSTALL_DIR}/bin/`) ? 755 : 644;
  return `put ${shellWord(path)} ${mode} '${encoded}'\n`;
}
