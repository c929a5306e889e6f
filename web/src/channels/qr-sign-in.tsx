import { QRCodeSVG } from 'qrcode.react';
import { useEffect, useEffectEvent, useState } from 'react';
import { mutate } from '../api/client.ts';
import { describeError } from '../api/errors.ts';
import {
  BeginChannelSignInDocument,
  CheckChannelSignInDocument,
  type BeginChannelSignInInput,
  type ChannelSignInFragment,
} from '../generated/graphql.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { TextField } from '../ui/fields.tsx';
import { Form } from '../ui/form.tsx';
import { Spinner } from '../ui/marks.tsx';
import { Notice } from '../ui/notice.tsx';
import { common } from '../ui/strings.ts';
import { attempt } from '../ui/toasts.tsx';
import { kindName } from './platform-names.ts';
import { t } from './strings.ts';

/** A check can be answered at once, as it is between the scan and the confirmation. */
const PAUSE_MS = 500;

export type BegunSignIn = { input: BeginChannelSignInInput; first: ChannelSignInFragment };

export async function beginSignIn(input: BeginChannelSignInInput): Promise<BegunSignIn> {
  return { input, first: (await mutate(BeginChannelSignInDocument, { input })).beginChannelSignIn };
}

async function check({ ticket }: ChannelSignInFragment, verifyCode?: string) {
  const input = { ticket, verifyCode };
  return (await mutate(CheckChannelSignInDocument, { input })).checkChannelSignIn;
}

interface QrSignInProps extends BegunSignIn {
  onSignedIn: (channelId: string) => void;
  onClose: () => void;
}

export function QrSignIn({ input, first, onSignedIn, onClose }: QrSignInProps) {
  const [{ signIn, error }, setState] = useState<{ signIn: typeof first; error?: unknown }>({
    signIn: first,
  });
  const finish = useEffectEvent(onSignedIn);
  useEffect(() => {
    if (signIn.channel) finish(signIn.channel.id);
    if (signIn.status !== 'WAITING' && signIn.status !== 'SCANNED') return undefined;
    const left = new AbortController();
    const poll = () =>
      check(signIn)
        .then((next) => ({ signIn: next }))
        .catch((cause: unknown) => ({ signIn, error: cause }))
        .then((next) => left.signal.aborted || setState(next));
    const timer = setTimeout(() => void poll(), PAUSE_MS);
    return () => {
      left.abort();
      clearTimeout(timer);
    };
  }, [signIn]);
  const restart = async () => setState({ signIn: (await beginSignIn(input)).first });
  const { status } = signIn;
  const problem = error ? describeError(error) : status === 'EXPIRED' && { title: t(status) };
  return (
    <Dialog title={t('scanTitle', { name: kindName(input.kind) })} onClose={onClose} holdsInput>
      <div className="flex flex-col gap-4">
        {problem ? (
          <Notice tone="warning" {...problem}>
            <Button onClick={() => attempt(restart())}>{t('newCode')}</Button>
          </Notice>
        ) : status === 'NEEDS_CODE' ? (
          <Form
            submitLabel={t('continue')}
            onSubmit={async ({ text }) => setState({ signIn: await check(signIn, text('code')) })}
          >
            <TextField label={t(status)} name="code" inputMode="numeric" required />
          </Form>
        ) : (
          <QrCode {...signIn} />
        )}
        <Button size="medium" variant="ghost" className="self-end" onClick={onClose}>
          {common('cancel')}
        </Button>
      </div>
    </Dialog>
  );
}

function QrCode({ qrContent, status }: ChannelSignInFragment) {
  return (
    <div className="flex flex-col items-center gap-3">
      <QRCodeSVG
        value={qrContent}
        size={224}
        marginSize={4}
        title={t('qrCode')}
        className="size-56 rounded-lg border"
      />
      <p role="status" className="flex items-center gap-2 text-muted">
        <Spinner />
        {t(status)}
      </p>
    </div>
  );
}
