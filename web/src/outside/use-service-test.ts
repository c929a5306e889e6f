import { mutate } from '../api/client.ts';
import { type OutsideServiceInput, TestOutsideServiceDocument } from '../generated/graphql.ts';
import { useConnectionTest } from '../models/use-model-test.ts';
import { t } from './strings.ts';

export function useServiceTest() {
  return useConnectionTest(async (input: OutsideServiceInput) => ({
    ...(await mutate(TestOutsideServiceDocument, { input })).testOutsideService,
    failure: t('failed'),
  }));
}
