export { Perimeter, PerimeterAcknowledgement } from './perimeter';
export { PerimeterCheck, PerimeterOptions } from './perimeter-check';
