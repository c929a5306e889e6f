import { useState } from 'react';
import { mutate } from '../api/client.ts';
import {
  type CalendarFragment,
  CreateCalendarDocument,
  CreateCalendarFeedDocument,
  RevokeCalendarFeedDocument,
  UpdateCalendarDocument,
} from '../generated/graphql.ts';
import { Button } from '../ui/button.tsx';
import { Dialog, FormDialog } from '../ui/dialog.tsx';
import { FieldGrid, optionsOf, SelectField, TextField } from '../ui/fields.tsx';
import type { FormValues } from '../ui/form.tsx';
import { common } from '../ui/strings.ts';
import { attempt, copyText } from '../ui/toasts.tsx';
import { saved } from './calendar-data.ts';
import { t } from './strings.ts';

const COLORS = ['BLUE', 'GREEN', 'AMBER', 'RED', 'TEAL', 'GREY'] as const;
const VISIBILITIES = ['PRIVATE', 'TEAM'] as const;

export function CalendarDialog({
  calendar,
  onClose,
}: {
  calendar?: CalendarFragment;
  onClose: () => void;
}) {
  const submit = (values: FormValues): Promise<unknown> => {
    const input = {
      name: values.text('name'),
      color: COLORS.find((color) => color === values.text('color')),
      visibility: VISIBILITIES.find((visibility) => visibility === values.text('visibility')),
    };
    return calendar
      ? saved(mutate(UpdateCalendarDocument, { input: { ...input, id: calendar.id } }))
      : saved(mutate(CreateCalendarDocument, { input }));
  };
  return (
    <FormDialog
      title={t(calendar ? 'editCalendar' : 'newCalendar')}
      submitLabel={common('save')}
      onSubmit={submit}
      onClose={onClose}
    >
      <TextField
        label={common('name')}
        name="name"
        required
        maxLength={200}
        defaultValue={calendar?.name}
      />
      <FieldGrid>
        <SelectField
          label={t('visibility')}
          name="visibility"
          defaultValue={calendar?.visibility}
          options={optionsOf(VISIBILITIES, t)}
        />
        <SelectField
          label={t('color')}
          name="color"
          defaultValue={calendar?.color}
          options={optionsOf(COLORS, t)}
        />
      </FieldGrid>
    </FormDialog>
  );
}

export function FeedDialog({
  calendar,
  onClose,
}: {
  calendar: CalendarFragment;
  onClose: () => void;
}) {
  const [link, setLink] = useState<string | null>(null);
  const calendarId = calendar.id;
  const make = async () => {
    const { createCalendarFeed } = await saved(mutate(CreateCalendarFeedDocument, { calendarId }));
    setLink(location.origin + createCalendarFeed.path);
  };
  const revoke = () =>
    saved(mutate(RevokeCalendarFeedDocument, { calendarId })).then(() => setLink(null));
  return (
    <Dialog title={calendar.name} description={t('feedHint')} onClose={onClose}>
      {link && (
        <TextField
          label={t('feed')}
          readOnly
          value={link}
          onFocus={({ target }) => target.select()}
        />
      )}
      <div className="mt-4 flex flex-wrap justify-end gap-2">
        <Button size="medium" variant="ghost" onClick={onClose}>
          {common('close')}
        </Button>
        {calendar.hasFeed && (
          <Button size="medium" onClick={() => attempt(revoke())}>
            {t('revokeFeed')}
          </Button>
        )}
        <Button
          size="medium"
          variant="primary"
          onClick={() => (link ? copyText(link) : attempt(make()))}
        >
          {link ? common('copy') : t(calendar.hasFeed ? 'replaceFeed' : 'makeFeed')}
        </Button>
      </div>
    </Dialog>
  );
}
