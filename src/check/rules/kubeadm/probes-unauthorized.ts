import { violationIn } from './violations';
import { PROBE_PATHS } from '../../../core/kubeadm/anonymous';
import { fieldsOf, isMapping, itemsOf } from '../../../core/kubeadm/fault';
import { kubeadmModel } from '../../model/kubeadm';
import { Rule } from '../rule';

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
  *check({ inputs }) {
    const fix = `Allow anonymous requests for ${PROBE_PATHS.join(' and ')}, or patch the probes.`;
    for (const { manifest, components, authenticationFile } of kubeadmModel(inputs).clusters) {
      const flag = components.apiServer.args.filter(({ name }) => name === 'anonymous-auth').at(-1);
      if (flag && /^(0|f|false)$/i.test(flag.value ?? '')) {
        yield violationIn(manifest, {
          problem: "anonymous-auth is false, so the API server's probes get 401.",
          fix,
          path: flag.path,
        });
      }

      const anonymous = authenticationFile?.body.anonymous;
      if (!authenticationFile || !isMapping(anonymous)) continue;
      const { enabled, conditions } = anonymous;
      const paths = itemsOf(conditions).map((condition) => fieldsOf(condition).path);
      // An empty list allows every path.
      const refused = PROBE_PATHS.filter((path) => enabled !== true || (paths.length > 0 && !paths.includes(path)));
      if (refused.length === 0) continue;
      const problem = `Anonymous requests for ${refused.join(' and ')} are not allowed, so the API server's probes get 401.`;
      yield { ...violationIn(authenticationFile, { problem, fix, path: ['anonymous'] }), related: [manifest] };
    }
  },
};
