import { API_SERVER_FOLDER, ApiServerPart } from './api-server-part';
import { KubeadmConfigProps } from './props';
import { requireList, requireText } from './refuse';
import { PerimeterError, Warning } from '../../core/errors';
import { CLUSTER_INFO_PATH, HEALTH_PATHS } from '../../core/kubeadm/anonymous';
import { API_SERVER_CONFIG_GROUP, SINCE } from '../../core/kubeadm/versions';

const WHERE = 'KubeadmConfig';
const CONFIG_PATH = `${API_SERVER_FOLDER}/authentication.yaml`;

/** Limits anonymous requests where the release can, and names the identity providers. */
export function authenticationOf(
  { additionalAnonymousPaths = [], jwtAuthenticators = [] }: KubeadmConfigProps,
  minor: number,
): ApiServerPart {
  const canLimit = minor >= SINCE.anonymousConditions;
  requireList(WHERE, 'additionalAnonymousPaths', additionalAnonymousPaths);
  requireList(WHERE, 'jwtAuthenticators', jwtAuthenticators);
  for (const path of additionalAnonymousPaths) {
    requireText(
      WHERE,
      'An anonymous path',
      path,
      (text) => /^\/[^\s*?#]*$/.test(text),
      'Give an exact path such as /version: patterns and queries never match.',
    );
  }
  if (!canLimit && additionalAnonymousPaths.length > 0) {
    throw new PerimeterError('kubeadm-needs-newer-version', {
      where: WHERE,
      problem: `additionalAnonymousPaths is set, but 1.${minor} takes anonymous requests on every path.`,
      fix: `Remove it until Kubernetes 1.${SINCE.anonymousConditions}.`,
    });
  }

  const paths = new Set([...HEALTH_PATHS, CLUSTER_INFO_PATH, ...additionalAnonymousPaths]);
  const config = {
    apiVersion: `${API_SERVER_CONFIG_GROUP}/${minor >= SINCE.authenticationConfigV1 ? 'v1' : 'v1beta1'}`,
    kind: 'AuthenticationConfiguration',
    anonymous: canLimit ? { enabled: true, conditions: [...paths].map((path) => ({ path })) } : undefined,
    jwt: jwtAuthenticators.length > 0 ? jwtAuthenticators : undefined,
  };
  const isNeeded = config.anonymous ?? config.jwt;
  const warnings: Warning[] = [];
  if (!canLimit) {
    warnings.push({
      code: 'anonymous-access-unlimited',
      message: `Kubernetes 1.${minor} takes anonymous requests on every path, and only the authorizers refuse them. From 1.${SINCE.anonymousConditions} they are limited to probes and joining.`,
    });
  }
  return {
    args: isNeeded ? [{ name: 'authentication-config', value: CONFIG_PATH }] : [],
    documents: isNeeded ? { [CONFIG_PATH]: config } : {},
    namedFiles: [],
    warnings,
  };
}
