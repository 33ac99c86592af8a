import { unique } from '../../../collections';
import { Data, leastLength, listOf, nameOf, Unknown, Written } from '../../../model/data';
import { Outside } from '../../../model/uncertainty';
import { Value, valueFrom } from '../../../model/value';
import { Cursor } from '../../cursor';
import { resourceOf } from '../template/resource';
import { TYPE } from '../types';

/** What decides the network interfaces of an instance. */
export interface LaunchSettings {
  readonly subnet: Written;
  readonly groups: readonly Data[];
  readonly publicIpv4?: Value<boolean>;
  readonly requestsIpv6: boolean;
  readonly userData: Written;
  /** An interface that exists before the instance does, and is attached to it. */
  readonly attachedInterface: Written;
}

/** Stands for the settings of something that the input names and does not create. */
export function outsideInput(what: Outside, id: Written): Unknown {
  if (id instanceof Unknown) return id;
  return new Unknown({ kind: 'outside-input', what, name: nameOf(id) }, `the groups of ${nameOf(id)}`);
}

/** The data of the launch template that a specification names. */
export function launchTemplateData(specification: Cursor): Cursor {
  if (!specification.isSet) return specification;
  const ids = ['LaunchTemplateId', 'LaunchTemplateName', 'Id', 'Name'].map((name) => specification.at(name));
  const id = ids.find(({ isSet }) => isSet)?.written;
  const data = resourceOf(id, TYPE.launchTemplate)?.at('LaunchTemplateData');
  return data?.isSet ? data : specification.holding(outsideInput('launch-template', id));
}

/** Instances, launch templates and launch configurations spell these settings almost alike. */
export function launchSettings(data: Cursor): LaunchSettings {
  const interfaces = data.at('NetworkInterfaces').items();
  const primary =
    interfaces.find((each) => each.at('DeviceIndex').text().value === '0') ??
    interfaces[0] ??
    data.at('NetworkInterfaces', 0);
  const attachedId = primary.at('NetworkInterfaceId');
  const network = attachedId.isSet ? attachedInterface(attachedId) : primary;

  const groupLists = [
    data.at('SecurityGroupIds'),
    data.at('SecurityGroups'),
    network.at('GroupSet'),
    primary.at('Groups'),
  ];
  const associatesAddress = primary.at('AssociatePublicIpAddress').or(data.at('AssociatePublicIpAddress'));
  const hasIpv6Setting = (each: Cursor) =>
    Boolean(each.at('Ipv6AddressCount').number().value || leastLength(each.at('Ipv6Addresses').written));
  const stated = associatesAddress.isSet ? associatesAddress.boolean() : undefined;
  return {
    subnet: network.at('SubnetId').or(data.at('SubnetId')).written,
    groups: unique(groupLists.flatMap(({ written }) => listOf(written))),
    publicIpv4: attachedId.isSet ? valueFrom(attachedId, false) : stated,
    requestsIpv6: [data, network].some(hasIpv6Setting),
    userData: data.at('UserData').written,
    attachedInterface: attachedId.written,
  };
}

function attachedInterface(id: Cursor): Cursor {
  return (
    resourceOf(id.written, TYPE.networkInterface)?.at() ?? id.holding(outsideInput('network-interface', id.written))
  );
}
