import { createHash } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { Fn, Token } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as iam from 'aws-cdk-lib/aws-iam';
import { Asset } from 'aws-cdk-lib/aws-s3-assets';
import { Construct } from 'constructs';
import { PerimeterError } from '../../core/errors';
import { listSome } from '../../core/text';
import { PACKAGE_ROOT } from '../../package-root';
import { withTokensAs } from '../config/tokens';

/** Content by absolute path on the machine. */
export type Files = Readonly<Record<string, string>>;

export const HOME = '/opt/kube-perimeter';

const SCRIPTS = join(PACKAGE_ROOT, 'assets', 'kubeadm');
const BUNDLE_EXTENSION = '.kube-perimeter';
/** What it takes to fetch the bundle, and to report a failure to do so. */
const FIRST_SCRIPTS = [`${HOME}/bin/kube-perimeter-node`, `${HOME}/bin/kube-perimeter-cloud`];
const USER_DATA_BYTES = 16 * 1024;
/** Generous for an ARN, a host name or an ID. */
const BYTES_PER_TOKEN = 150;

/**
 * Gets files onto machines. Those known at synthesis travel in one asset, whose checksum the user data holds;
 * those with deploy-time values travel in the user data.
 */
export class BootFiles extends Construct {
  private readonly inline: Files;
  private readonly location: Record<string, string>;

  constructor(scope: Construct, id: string, files: Files, reader: iam.IRole) {
    super(scope, id);
    const all = Object.entries({ ...scripts(), ...files });
    const isInline = ([path, content]: [string, string]): boolean =>
      FIRST_SCRIPTS.includes(path) || Token.isUnresolved(content);
    const bundle = all
      .filter((file) => !isInline(file))
      .map(([path, content]) => put(path, content))
      .join('');
    const asset = this.publish(bundle);
    this.inline = Object.fromEntries(all.filter(isInline));
    this.location = {
      bundleBucket: asset.s3BucketName,
      bundleKey: asset.s3ObjectKey,
      bundleSha256: createHash('sha256').update(bundle).digest('hex'),
    };

    // Every bundle and no other asset: during an update or a rollback, machines need the previous one too.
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
      [`${HOME}/settings.json`]: JSON.stringify({ ...settings, ...this.location }),
    });
    const text = (fill: (content: string) => string): string =>
      `${readFileSync(join(SCRIPTS, 'user-data.sh'), 'utf8')}\n${files.map(([path, content]) => put(path, fill(content))).join('')}start\n`;

    const bytes = Buffer.byteLength(text((content) => withTokensAs(content, 'x'.repeat(BYTES_PER_TOKEN))));
    if (bytes > USER_DATA_BYTES) {
      throw new PerimeterError('user-data-too-large', {
        where: this.node.path,
        problem: `The user data may reach ${bytes} bytes, and EC2 takes ${USER_DATA_BYTES}. It holds ${listSome(files.map(([path]) => path).filter((path) => !FIRST_SCRIPTS.includes(path)))}.`,
        fix: 'Keep tokens out of large files, which then travel as an asset, or use fewer secretFiles.',
      });
    }
    return ec2.UserData.custom(text((content) => content));
  }

  private publish(bundle: string): Asset {
    const folder = mkdtempSync(join(tmpdir(), 'kube-perimeter-'));
    const path = join(folder, `bundle${BUNDLE_EXTENSION}`);
    writeFileSync(path, bundle);
    const asset = new Asset(this, 'Bundle', { path });
    // With staging turned off, the assembly refers to this very file.
    if (!isAbsolute(asset.assetPath)) rmSync(folder, { recursive: true });
    return asset;
  }
}

function scripts(): Files {
  const destinations = { bin: `${HOME}/bin`, lib: `${HOME}/lib`, units: '/etc/systemd/system' };
  return Object.fromEntries(
    Object.entries(destinations).flatMap(([folder, destination]) =>
      readdirSync(join(SCRIPTS, folder))
        .sort()
        .map((name) => [`${destination}/${name}`, readFileSync(join(SCRIPTS, folder, name), 'utf8')]),
    ),
  );
}

/** A call of `put` in user-data.sh. */
function put(path: string, content: string): string {
  const encoded = Token.isUnresolved(content) ? Fn.base64(content) : Buffer.from(content).toString('base64');
  return `put '${path.replace(/'/g, "'\\''")}' ${path.startsWith(`${HOME}/bin/`) ? 755 : 644} '${encoded}'\n`;
}
