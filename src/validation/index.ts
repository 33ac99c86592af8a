export type { PerimeterAssertionOptions } from './assertions';
export { Perimeter } from './perimeter';
export type { PerimeterAcknowledgement } from './perimeter';
export { PerimeterCheck } from './perimeter-check';
export type { PerimeterOptions } from './perimeter-check';
