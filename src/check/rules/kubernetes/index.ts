import { annotationIgnored } from './annotation-ignored';
import { annotationNotString } from './annotation-not-string';
import { appliedTwice } from './applied-twice';
import { awsAuthCannotMatch } from './aws-auth-cannot-match';
import { awsAuthOverwritten } from './aws-auth-overwritten';
import { bindingCannotWork } from './binding-cannot-work';
import { dnsAnnotationIgnored } from './dns-annotation-ignored';
import { hairpinFails } from './hairpin-fails';
import { ingressGroupConflict } from './ingress-group-conflict';
import { internalSettingIgnored } from './internal-setting-ignored';
import { internalWithoutRanges } from './internal-without-ranges';
import { invalidControllerSetting } from './invalid-controller-setting';
import { invalidSourceRange } from './invalid-source-range';
import { noController } from './no-controller';
import { plaintextToPods } from './plaintext-to-pods';
import { proxyProtocolMismatch } from './proxy-protocol-mismatch';
import { routeCannotWork } from './route-cannot-work';
import { schemeNotStated } from './scheme-not-stated';
import { serviceOwnerUncertain } from './service-owner-uncertain';
import { settingHasNoEffect } from './setting-has-no-effect';
import { settingMisspelt } from './setting-misspelt';
import { signInNotEnforced } from './sign-in-not-enforced';
import { sourceRangeQuota } from './source-range-quota';
import { sourceRangesIgnored } from './source-ranges-ignored';
import { sourceRangesShared } from './source-ranges-shared';
import { tlsNotTerminated } from './tls-not-terminated';
import { tlsPolicyNotStated } from './tls-policy-not-stated';
import { unsupportedService } from './unsupported-service';
import { Rule } from '../../analysis';

/** The rules about Services, Ingresses, Gateways, TargetGroupBindings and `aws-auth`. */
export const KUBERNETES_RULES: readonly Rule[] = [
  annotationIgnored,
  annotationNotString,
  appliedTwice,
  awsAuthCannotMatch,
  awsAuthOverwritten,
  bindingCannotWork,
  dnsAnnotationIgnored,
  hairpinFails,
  ingressGroupConflict,
  internalSettingIgnored,
  internalWithoutRanges,
  invalidControllerSetting,
  invalidSourceRange,
  noController,
  tlsNotTerminated,
  plaintextToPods,
  proxyProtocolMismatch,
  routeCannotWork,
  schemeNotStated,
  serviceOwnerUncertain,
  settingHasNoEffect,
  settingMisspelt,
  signInNotEnforced,
  sourceRangeQuota,
  sourceRangesIgnored,
  sourceRangesShared,
  tlsPolicyNotStated,
  unsupportedService,
];
