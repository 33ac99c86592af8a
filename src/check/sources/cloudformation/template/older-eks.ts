import { Fields, Value } from '../../../read/inputs';
import { isFields, isList } from '../../../read/values';

/** The custom resource with which `aws-eks` creates a cluster. */
export const OLDER_CLUSTER_TYPE = 'Custom::AWSCDK-EKS-Cluster';

/** Its `Config` is a CreateCluster request, which differs from AWS::EKS::Cluster's properties in the case of its keys. */
export function asClusterProperties({ Config }: Fields): Fields {
  const properties = capitalized(Config ?? null);
  return isFields(properties) ? properties : { ResourcesVpcConfig: Config };
}

function capitalized(value: Value): Value {
  if (isList(value)) return value.map(capitalized);
  if (!isFields(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => [
      key.charAt(0).toUpperCase() + key.slice(1),
      capitalized(field ?? null),
    ]),
  );
}
