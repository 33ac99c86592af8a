import { RuleOn } from '../../../rule';
import { UnitTemplates } from '../adapters';

/** A rule about what CloudFormation or AWS refuses in a template. */
export type TemplateRule = RuleOn<UnitTemplates>;
