import { describeDriver } from './driver-suite.ts';

describeDriver('bubblewrap');
