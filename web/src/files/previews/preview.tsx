import { FileText } from 'lucide-react';
import { lazy, Suspense, useCallback, useState } from 'react';
import { query } from '../../api/client.ts';
import {
  type FileFragment,
  FilePreviewDocument,
  type FilePreviewQuery,
} from '../../generated/graphql.ts';
import { useLoad } from '../../live/use-load.ts';
import { Button } from '../../ui/button.tsx';
import { EmptyState, Loaded, Skeleton } from '../../ui/states.tsx';
import { t } from '../strings.ts';
import { NoPreview } from './no-preview.tsx';
import { Sheets } from './sheets.tsx';

const Pdf = lazy(async () => ({ default: (await import('./pdf.tsx')).Pdf }));
const Code = lazy(async () => ({ default: (await import('./code.tsx')).Code }));
const Markdown = lazy(async () => ({ default: (await import('../../ui/markdown.tsx')).Markdown }));

const HAS_TWO_VIEWS = /pdf$|markdown|csv|tab-separated|html|wordprocessingml/;
/** Paper, in either theme. A link has no target that the sandbox lets it open. */
const PAPER = `<!doctype html><base target="_blank"><style>
  body { max-width: 46rem; margin: 2.5rem auto; padding: 0 1.5rem; font: 15px/1.6 system-ui, sans-serif; color: #222; overflow-wrap: anywhere }
  html { background: white } img { max-width: 100% } table { border-collapse: collapse }
  td, th { border: 1px solid #ccc; padding: 0.25rem 0.6rem } td > p { margin: 0 }
</style>`;

interface Props {
  file: FileFragment;
}

const srcOf = ({ id, versionCount }: FileFragment) => `/files/${id}?version=${versionCount}`;

/** An SVG in an `img` runs no script and loads nothing. */
function Media({ file }: Props) {
  const [isBroken, setBroken] = useState(false);
  if (isBroken) return <NoPreview id={file.id} why="cannotShow" />;
  const { mediaType, name } = file;
  const src = mediaType === 'image/tiff' ? `/files/${file.id}/thumbnail` : srcOf(file);
  const shared = { src, onError: () => setBroken(true), className: 'max-h-full max-w-full' };
  const Player = mediaType.startsWith('audio/') ? 'audio' : 'video';
  return (
    <div className="flex min-h-0 flex-1 items-center justify-center bg-sunken p-4">
      {mediaType.startsWith('image/') ? (
        <img alt={name} {...shared} />
      ) : (
        <Player controls preload="metadata" aria-label={name} {...shared} />
      )}
    </div>
  );
}

function Content({
  file,
  asText,
  preview,
}: Props & { asText: boolean; preview: FilePreviewQuery['filePreview'] }) {
  const { problem, text, truncated, html, sheets } = preview;
  if (problem) return <NoPreview id={file.id} why={problem} />;
  if (!asText && html)
    return <iframe sandbox="" title={file.name} srcDoc={PAPER + html} className="min-h-0 flex-1" />;
  if (!text.trim()) return <EmptyState icon={FileText} title={t('emptyFile')} />;
  if (!asText && sheets.length > 0) return <Sheets sheets={sheets} />;
  return (
    <div
      role="document"
      aria-label={file.name}
      tabIndex={0}
      className="min-h-0 flex-1 overflow-auto p-5"
    >
      {!asText && file.mediaType === 'text/markdown' ? (
        <div className="mx-auto max-w-3xl text-base">
          <Markdown text={text} />
        </div>
      ) : (
        <Code text={text} name={html ? '' : file.name} />
      )}
      {truncated && <p className="mt-4 text-muted">{t('truncated')}</p>}
    </div>
  );
}

function Extracted({ file, asText }: Props & { asText: boolean }) {
  const { id } = file;
  const load = useCallback(
    async () => (await query(FilePreviewDocument, { id })).filePreview,
    [id],
  );
  const result = useLoad(`preview/${id}`, load);
  return (
    <Loaded result={result}>
      {(preview) => <Content file={file} asText={asText} preview={preview} />}
    </Loaded>
  );
}

export function Preview({ file }: Props) {
  const [asText, setAsText] = useState(false);
  if (/^(image|audio|video)\//.test(file.mediaType)) return <Media file={file} />;
  return (
    <>
      {HAS_TWO_VIEWS.test(file.mediaType) && (
        <div className="flex h-10 shrink-0 items-center gap-1 border-b px-2">
          {[false, true].map((isText) => (
            <Button
              key={String(isText)}
              variant="ghost"
              aria-pressed={asText === isText}
              onClick={() => setAsText(isText)}
            >
              {t(isText ? 'text' : 'preview')}
            </Button>
          ))}
        </div>
      )}
      <Suspense fallback={<Skeleton />}>
        {file.mediaType === 'application/pdf' && !asText ? (
          <Pdf id={file.id} url={srcOf(file)} />
        ) : (
          <Extracted file={file} asText={asText} />
        )}
      </Suspense>
    </>
  );
}
