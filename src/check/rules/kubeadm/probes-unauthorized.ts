import { PROBE_PATHS } from '../../../core/kubeadm/anonymous';
import { Rule } from '../../analysis';
import { AnonymousAccess } from '../../model/kubeadm';

export const probesUnauthorized: Rule = {
  id: 'probes-unauthorized',
  group: 'kubeadm',
  severity: 'warning',
  summary: 'The API server refuses the anonymous requests that its probes make.',
  explanation:
    "The probes in kubeadm's manifest ask for `/livez` and `/readyz` without credentials. With anonymous access off, or " +
    'limited to other paths, they get 401 and the kubelet restarts the API server, unless a patch replaces the probes.',
  remedy:
    'From Kubernetes 1.32, leave anonymous access on and limit it to those paths in an `AuthenticationConfiguration`, as ' +
    '`KubeadmConfig` does. Joining by token also needs `/api/v1/namespaces/kube-public/configmaps/cluster-info`.',
  *check({ kubeadmClusters }) {
    const fix = `Allow anonymous requests for ${PROBE_PATHS.join(' and ')}, or patch the probes.`;
    for (const { subject, components, anonymousAccess } of kubeadmClusters) {
      const flag = components.apiServer.args.filter(({ name }) => name === 'anonymous-auth').at(-1);
      if (flag && /^(0|f|false)$/i.test(flag.value ?? '')) {
        const message = "anonymous-auth is false, so the API server's probes get 401.";
        yield { subject, location: subject.locate(flag.path), key: [flag.name], message, fix };
      }

      const refused = anonymousAccess?.value ? refusedProbes(anonymousAccess.value) : [];
      if (!anonymousAccess || refused.length === 0) continue;
      const { subject: file, path } = anonymousAccess.origin;
      const message = `Anonymous requests for ${refused.join(' and ')} are not allowed, so the API server's probes get 401.`;
      yield { subject: file, location: file.locate(path), related: [subject], key: refused, message, fix };
    }
  },
};

function refusedProbes({ isEnabled, paths }: AnonymousAccess): readonly string[] {
  if (!isEnabled) return PROBE_PATHS;
  return paths.length === 0 ? [] : PROBE_PATHS.filter((path) => !paths.includes(path));
}
