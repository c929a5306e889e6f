import { Fragment } from 'react';
import { formatDay, formatInstant } from '../i18n/format.ts';
import { common } from '../ui/strings.ts';
import { isId, useItem } from './item-data.ts';
import { nameOf } from './kinds.ts';
import { t } from './strings.ts';
import { useNames } from './use-names.ts';

function NameOfId({ id }: { id: string }) {
  const item = useItem(id).data;
  const names = useNames();
  return item?.label ?? names?.get(id) ?? (item === null && names ? t('hidden') : '…');
}

function textOf(value: string): string {
  if (/^[A-Z]+$/.test(value)) return nameOf(value);
  if (Number.isNaN(Date.parse(value))) return value;
  if (/^\d{4}-\d\d-\d\d$/.test(value)) return formatDay(value);
  return /^\d{4}-\d\d-\d\dT[\d:.]+Z$/.test(value) ? formatInstant(value) : value;
}

/** A logged value of any kind's field, as a person would say it. */
export function FieldValue({ value }: { value: unknown }) {
  if (isId(value)) return <NameOfId id={value} />;
  if (typeof value === 'boolean') return t(value ? 'yes' : 'no');
  if (typeof value === 'number') return value;
  if (typeof value === 'string') return value ? textOf(value) : common('none');
  if (typeof value !== 'object' || value === null) return common('none');
  if ('text' in value) return `${'done' in value && value.done ? '☑ ' : ''}${String(value.text)}`;
  const parts: [string, unknown][] = Object.entries(value);
  if (parts.length === 0) return common('none');
  return parts.map(([key, part], at) => (
    <Fragment key={key}>
      {at > 0 && ', '}
      <FieldValue value={part} />
    </Fragment>
  ));
}
